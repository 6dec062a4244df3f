// An unrolled loop leaves, throws and deoptimises on the very turn that the plain one would, and a collector may move
// the arrays that a running loop holds the addresses of.
// flags: -Xmx16m
import java.nio.ByteBuffer;
import java.util.Arrays;

public class UnrolledLoops {
    interface Loop { int run(int[] a, int[] b, int at); }

    static class Box { int value; }

    /** Each loop is trained where nothing happens, and then meets a zero at each place. */
    static void show(String name, Loop loop) {
        long digest = 0;
        for (int turn = -150; turn < 2 * 70; turn++) {
            int[] a = new int[70];
            Arrays.setAll(a, i -> i * 7 % 61 + 1);
            if (turn >= 0) a[turn / 2] = 0;
            int[] b = turn % 2 == 0 ? a : a.clone();
            try {
                digest = digest * 31 + loop.run(a, b, turn < 0 ? 70 : turn / 2);
            } catch (RuntimeException e) {
                digest = digest * 31 + e.getMessage().hashCode();
            }
            digest = digest * 31 + Arrays.hashCode(a) + 3 * Arrays.hashCode(b);
        }
        System.out.println(name + " " + digest);
    }

    static int position;
    static volatile boolean isDone;
    static Object garbage;

    static int chase(int[] next, long[][] rows, int turns) {
        int at = 0;
        for (int i = 0; i < turns; i++) rows[at & 1][at = next[at]]++;
        return at;
    }

    static void collectWhileLooping() throws InterruptedException {
        Thread collector = new Thread(() -> { while (!isDone) garbage = new byte[4000]; });
        collector.start();
        long digest = 0;
        for (int round = 0; round < 200; round++) {
            int[] next = new int[64];
            Arrays.setAll(next, i -> (i * 5 + 1) % 64);
            long[][] rows = new long[2][64];
            digest = digest * 31 + chase(next, rows, 100_000 + round) + Arrays.deepHashCode(rows);
        }
        isDone = true;
        System.out.println("moved " + digest);
    }

    public static void main(String[] args) throws InterruptedException {
        show("search", (a, b, at) -> { for (int i = 0; i < a.length; i++) { if (a[i] % 61 == 0) return i; b[i]++; } return -1; });
        show("store, then leave", (a, b, at) -> { int i = 0; while (i < a.length && ++b[i] % 61 != 1) i++; return i; });
        show("insertion", (a, b, at) -> { int j = 68; while (j >= 0 && a[j] > 1) b[j + 1] = a[j--]; return j; });
        show("division", (a, b, at) -> { for (int i = 0; i < a.length; i++) { b[i] += i & 64; b[i] = 99 / a[i]; } return 0; });
        show("index", (a, b, at) -> { for (int i = 0; i < a.length; i++) b[a[i] - 1] |= i & 4; return 0; });
        show("removed object", (a, b, at) -> { Box box = new Box(); for (int i = 0; i < 70; i++) { box.value += a[i]; if (a[i] == 0) b[0] = box.value; } return box.value; });
        show("carried", (a, b, at) -> { for (int i = 1; i < at; i++) { a[i] += a[i - 1]; b[i] ^= 1; } return 0; });
        show("swapped", (a, b, at) -> { int x = 1, y = 2; for (int i = 0; i <= at; i += 3) { int old = x; x = y; y = old + i; } return x * 3 + y; });
        show("bubble", (a, b, at) -> { for (int i = 0; i < at - 1; i++) if (a[i] > b[i + 1]) { int t = a[i]; a[i] = b[i + 1]; b[i + 1] = t; } return 0; });
        show("pairs", (a, b, at) -> { int sum = 0; for (int i = at & 1; i < a.length; i += 2) sum += a[i] * b[i + 1]; return sum; });
        show("column", (a, b, at) -> { int sum = 0, stride = at == 70 ? 3 : at % 9 - 4; for (int i = 0; i < 20; i++) b[10 + i * stride] = sum += a[i]; return sum; });
        show("masked", (a, b, at) -> { for (int i = 0; i < 70; i++) b[a[i] * 3 & (at == 70 ? 63 : at * 2 - 9)]++; return 0; });
        show("constant", (a, b, at) -> {
            int sum = 0, i;
            for (i = 2; i >= -2; i -= 2) for (int j = 0; j != 3; j++) if (i != j) b[at % 70 + 2 + i + j] = sum += 99 / a[(at + j) % 70];
            return sum + i;
        });
        show("invariant test", (a, b, at) -> {
            int i, end = at - 1;
            for (i = 0; i <= end; i++) if (a == b) a[i] += 2; else if (a[i] == 0) break; else b[i] *= 3;
            for (int j = 0; j < end; j++) if ((a[1] & 1) == 0 ^ a == b) i += j; else i ^= j;
            for (int j = end; j >= 0; j--) if (a != b) b[j] -= j; else b[j] ^= 5;
            return i;
        });
        show("bounded", (a, b, at) -> {
            int sum = 0, low = at == 70 ? -9 : at - 30, big = at % 3 == 2 ? at << 25 : 0;
            for (int i = 0; i < 30; i++) {
                if (i > at) sum += 1;
                if (low >= 20 - i) sum += 100;
                if (big + i * 0x1000000 < 0) sum += 10000;
                if (-big - i * 0x1000000 > 5) sum += 1000000;
            }
            return sum;
        });
        show("kept in memory", (a, b, at) -> {
            byte[] small = new byte[at + 1];
            for (int i = 0; i < 70; i++) { b[at % 70] += 99 / a[i] + small[at]; small[at] += 77; }
            for (int i = 0; i < 70; i++) { b[1] += i; a[i] ^= 1; }
            for (int i = 0; i < 70; i++) { position++; if (a[i] > 30) b[2] += 3; }
            for (position = 0; position < at; position++) b[position + 70 - at] += position;
            return small[at] + position;
        });
        show("random numbers", (a, b, at) -> {
            int x = at; long y = at;
            for (int i = 0; i < at; i++) b[i] = (x = x * 1103515245 + 12345) ^ (int) ((y = y * 6364136223846793005L - 7) >> 40);
            return x + (int) y;
        });
        show("buffer", (a, b, at) -> {
            byte[] bytes = new byte[300];
            ByteBuffer buffer = ByteBuffer.wrap(bytes);
            int sum = 0;
            for (int i = 0; i < 70; i++) { sum = sum * 3 + bytes[at]; buffer.putInt(i + 1, a[i] * 0x1010101); }
            return sum;
        });
        show("tested last", (a, b, at) -> { int i = 70 - at; do b[i]++; while (++i < at); return i; });
        collectWhileLooping();
    }
}
