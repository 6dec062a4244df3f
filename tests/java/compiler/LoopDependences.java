// Array loops keep the order of accesses that depend on each other, at every distance, length and alignment, and
// floating-point sums keep their order.
import java.util.Arrays;

public class LoopDependences {
    static void shift(int[] a, int[] b, int n, int d) { for (int i = 16; i < n; i++) a[i + d] = b[i] * 3 + 1; }
    static void fixed(int[] a, int[] b, int n, int d) { for (int i = 16; i < n; i++) a[i] = b[i - 1] + b[i + 2] - b[i - 7]; }
    static void down(int[] a, int[] b, int n, int d) { for (int i = n; i > 16; i--) a[i + d] += b[i]; }
    static void two(int[] a, int[] b, int n, int d) { for (int i = 16; i < n; i++) { a[i] = i; b[i + d] += a[i + 1]; } }
    static void carried(int[] a, int[] b, int n, int d) { int last = d; for (int i = 16; i < n; i++) { int next = b[i]; a[i] = last; last = next; } }
    static void invariant(int[] a, int[] b, int n, int d) { for (int i = 16; i < n; i++) a[i] += b[30 + d]; }

    interface Loop { void run(int[] a, int[] b, int n, int d); }

    static int digest(Loop loop, boolean isAliased) {
        int digest = 0;
        for (int n = 14; n < 90; n += 5)
            for (int d = -16; d <= 16; d++) {
                int[] a = new int[110];
                Arrays.setAll(a, i -> i * i);
                int[] b = isAliased ? a : a.clone();
                loop.run(a, b, n, d);
                digest = digest * 31 + Arrays.hashCode(a) + 7 * Arrays.hashCode(b);
            }
        return digest;
    }

    static void show(String name, Loop loop) { System.out.println(name + " " + digest(loop, false) + " " + digest(loop, true)); }

    static float sum(float[] a) { float sum = 0; for (float x : a) sum += x; return sum; }
    static long widening(int[] a) { long sum = 0; for (int x : a) sum += x * x; return sum; }
    static byte[] narrow(byte[] a) { for (int i = 0; i < a.length; i++) a[i] = (byte) ((a[i] >>> 3) + (a[i] + a[i] >> 1)); return a; }

    public static void main(String[] args) {
        show("shift", LoopDependences::shift);
        show("fixed", LoopDependences::fixed);
        show("down", LoopDependences::down);
        show("two", LoopDependences::two);
        show("carried", LoopDependences::carried);
        show("invariant", LoopDependences::invariant);
        float[] floats = new float[67];
        byte[] bytes = new byte[67];
        int[] ints = new int[67];
        for (int i = 0; i < 67; i++) {
            floats[i] = i % 3 == 0 ? 1e8f : i % 3 == 1 ? 3 : -1e8f;
            bytes[i] = (byte) (ints[i] = i * 0x1234567);
        }
        Hot.show("reductions", () -> sum(floats), () -> widening(ints), () -> Arrays.hashCode(narrow(bytes.clone())));
    }
}
