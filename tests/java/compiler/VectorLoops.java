// A loop that runs in vectors gives what it gives one turn at a time: for every type and conversion, at lengths around
// a vector's and a batch's, at every alignment, with the edge values of each type, and across dependences.
import java.util.*;

public class VectorLoops {
    static final int SIZE = 17000;
    static final int[] LENGTHS = {0, 1, 7, 8, 9, 15, 16, 17, 31, 33, 63, 64, 65, 129, 300, 1100, 8191, 8193, 16500};
    static final long[] EDGES = {0, -1, 127, -128, 32767, 65535, Integer.MAX_VALUE, Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE};
    static final double[] REAL_EDGES = {0, -0.0, -0.5, 0x1p31, -0x1p31 - 1, 0x1p63, -1e300, Double.NaN, Double.POSITIVE_INFINITY};

    static class Data {
        byte[] b = new byte[SIZE]; short[] s = new short[SIZE]; char[] c = new char[SIZE]; int[] i = new int[SIZE];
        long[] l = new long[SIZE]; float[] f = new float[SIZE]; double[] d = new double[SIZE];

        Data(int seed) {
            Random random = new Random(seed);
            for (int k = 0; k < SIZE; k++) {
                l[k] = k % 5 == 0 ? EDGES[random.nextInt(EDGES.length)] : random.nextLong() >> random.nextInt(64);
                d[k] = k % 5 == 1 ? REAL_EDGES[random.nextInt(REAL_EDGES.length)] : l[k] / 16.0;
                b[k] = (byte) l[k]; s[k] = (short) l[k]; c[k] = (char) l[k]; i[k] = (int) l[k]; f[k] = (float) d[k];
            }
        }

        void take(Data from, int n) {
            System.arraycopy(from.b, 0, b, 0, n); System.arraycopy(from.s, 0, s, 0, n); System.arraycopy(from.c, 0, c, 0, n);
            System.arraycopy(from.i, 0, i, 0, n); System.arraycopy(from.l, 0, l, 0, n); System.arraycopy(from.f, 0, f, 0, n);
            System.arraycopy(from.d, 0, d, 0, n);
        }

        long digest(int n) {
            long digest = 0;
            for (int k = 0; k < n; k++)
                digest = (digest ^ digest >>> 29) * 1000003 + b[k] + 3 * s[k] + 5 * c[k] + 7L * i[k] + 11 * l[k]
                    + 13L * Float.floatToIntBits(f[k]) + 17 * Double.doubleToLongBits(d[k]);
            return digest;
        }
    }

    interface Loop { long run(Data x, Data y, int from, int to, int k); }

    static final Data FIRST = new Data(1), SECOND = new Data(2), X = new Data(0);

    /** The digest goes past the loop's end, so a lane too many would show. */
    static void show(String name, Loop loop) {
        long digest = 0;
        for (int turn = 0; turn < 130; turn++) loop.run(X, SECOND, 70, 120, 1);
        for (int n : LENGTHS)
            for (int k : n > 2000 ? new int[] {-1, 66} : new int[] {-64, -16, -7, -1, 0, 1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 63, 64})
                for (Data y : new Data[] {SECOND, X}) {
                    int from = 70 + (n + k & 15), end = from + n + 140;
                    X.take(FIRST, end);
                    digest = digest * 31 + loop.run(X, y, from, from + n, k);
                    digest = digest * 31 + X.digest(end);
                }
        System.out.println(name + " " + digest);
    }

    public static void main(String[] args) {
        show("bytes", (x, y, from, to, k) -> { for (int i = from; i < to; i++) x.b[i + k] = (byte) (-y.b[i] + k ^ 77); return 0; });
        show("shorts", (x, y, from, to, k) -> { for (int i = from; i <= to; i++) x.s[i] += y.s[i + k] * y.c[i] << 3; return 0; });
        show("high bits", (x, y, from, to, k) -> {
            for (int i = from; i < to; i++) { x.b[i] = (byte) (y.b[i + k] >>> 25); x.c[i] = (char) (y.s[i] >> k ^ (byte) y.c[i] >> 4); }
            return 0;
        });
        show("longs", (x, y, from, to, k) -> { for (int i = from; i != to; i++) x.l[i + k] = (y.l[i] >> y.i[i]) * k + (y.l[i] >>> 7) + i; return 0; });
        show("floats", (x, y, from, to, k) -> { for (int i = from; i < to; i++) x.f[i] = -y.f[i + k] * k / y.f[i] + y.i[i]; return 0; });
        show("doubles", (x, y, from, to, k) -> { for (int i = from; i < to; i++) x.d[i + k] = Math.sqrt(Math.abs(y.d[i])) - y.f[i] * y.s[i]; return 0; });
        show("truncation", (x, y, from, to, k) -> {
            for (int i = from; i < to; i++) { x.i[i] = (int) y.f[i] * 3 + (int) y.d[i]; x.l[i] = (long) y.f[i] * 3 + (long) y.d[i]; }
            return 0;
        });
        show("rounding", (x, y, from, to, k) -> { for (int i = from; i < to; i++) { x.f[i] = y.l[i] + (float) y.d[i]; x.d[i] = y.l[i]; } return 0; });
        show("extremes", (x, y, from, to, k) -> {
            for (int i = from; i < to; i++) { x.f[i] = Math.min(y.f[i], -y.f[i + k]); x.d[i] = Math.max(y.d[i], -y.d[i + 5]); }
            return 0;
        });
        show("greatest float", (x, y, from, to, k) -> {
            float most = -0f; double least = k;
            for (int i = from; i < to; i++) { most = Math.max(most, y.b[i] * 0f * k); least = Math.min(y.d[i], least); }
            return Float.floatToIntBits(most) + Double.doubleToLongBits(least);
        });
        show("whole numbers", (x, y, from, to, k) -> {
            for (int i = from; i < to; i++) { x.d[i] = Math.fma(Math.floor(y.d[i]), Math.ceil(y.f[i] / 4), Math.rint(y.d[i] / 8)); x.l[i] = Math.abs(y.l[i]); }
            return 0;
        });
        show("window", (x, y, from, to, k) -> {
            for (int i = from; i < to; i++) { float sum = 0; for (int j = 0; j < 3; j++) sum += y.f[i + j + k] * y.s[j]; x.f[i] = Math.abs(sum); }
            return 0;
        });
        show("bits", (x, y, from, to, k) -> {
            for (int i = from; i < to; i++)
                x.i[i] = Integer.rotateLeft(y.i[i], i) + Long.numberOfLeadingZeros(y.l[i]) + Integer.bitCount(y.s[i]) + y.i[i] % 7
                    + Integer.numberOfTrailingZeros(y.c[i]);
            return 0;
        });
        show("downwards", (x, y, from, to, k) -> { for (int i = to; i >= from; i--) x.i[i + k] += y.i[i] + i; return 0; });
        show("two stores", (x, y, from, to, k) -> { int[] a = x.i, b = y == x ? a : a.clone(); for (int i = from; i < to; i++) { a[i] = i; b[i + k] = -i; } return b[to]; });
        show("read later", (x, y, from, to, k) -> { long sum = 0; for (int i = from; i < to; i++) { x.i[i] = i; sum += y.i[i + k]; } return sum; });
        show("fixed element", (x, y, from, to, k) -> { for (int i = from; i < to; i++) x.d[i] += y.d[from + k]; return 0; });
        show("two indices", (x, y, from, to, k) -> { int p = from + k, q = from; for (int n = to - from; n > 0; n--) x.c[p++] = y.c[q++]; return p + 3L * q; });
        show("totals", (x, y, from, to, k) -> {
            int sum = k, product = 3; long all = ~k;
            for (int i = from; i < to; i++) { sum = sum - y.b[i] + y.c[i]; product *= y.i[i] | 1; all &= y.l[i] | 5; }
            return sum + 31L * product + all;
        });
        show("least and greatest", (x, y, from, to, k) -> {
            int least = k; long greatest = k;
            for (int i = from; i < to; i++) { least = Math.min(least, y.s[i] + i); greatest = Math.max(y.l[i] >> 9 ^ i, greatest); }
            return least + greatest;
        });
        show("choices", (x, y, from, to, k) -> {
            long count = 0;
            for (int i = from; i < to; i++) {
                float f = y.f[i]; double d = y.d[i + k];
                x.f[i] = f > k ? f : -0f;
                x.d[i] = !(d >= 0) ? -d : d * 3;
                if (f <= d) count++;
                x.i[i] = d < 0 ? i : k;
            }
            return count;
        });
        show("count", (x, y, from, to, k) -> { int count = 0; for (int i = from; i < to; i++) if (y.i[i] >= k) count++; return count; });
        show("running total", (x, y, from, to, k) -> { int sum = 0; for (int i = from; i < to; i++) x.i[i] = sum += y.i[i]; return sum; });
        show("alternating", (x, y, from, to, k) -> { int sum = 0; for (int i = from; i < to; i++) sum = y.i[i] - sum; return sum; });
        show("near the greatest", (x, y, from, to, k) -> { long sum = 0; for (int i = Integer.MAX_VALUE - (to - from); i < Integer.MAX_VALUE; i++) sum += i ^ k; return sum; });
        show("near the least", (x, y, from, to, k) -> { long sum = 0; for (long i = Long.MIN_VALUE, end = i + to - from; i < end; i++) sum ^= i * k; return sum; });
    }
}
