// Rotations and shifts by a whole word, and divisions by constants, which the compiler turns into other operations.
public class IntegerEdges {
    static final long[] EDGES = {0x12345678, -1, -7, Integer.MAX_VALUE, Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE, 0x8123456789abcdefL};

    static int[] rotations(int x, int k) {
        return new int[] {x << 32 | x >>> 0, x << 0 | x >>> 32, x << 32 ^ x >>> 32, (x << 0) + (x >>> 0), x << 37 | x >>> -5,
                          x << 5 | x >> 27, x << k | x >>> 32 - k, x << k ^ x >>> -k, Integer.rotateRight(x, k), Integer.rotateLeft(x, 32)};
    }

    static long[] rotations(long x, int k) {
        return new long[] {x << 64 | x >>> 0, x << 32 | x >>> 32, x << 5 | x >>> 27, x << k | x >>> 64 - k, x << k | x >>> 32 - k,
                           Long.rotateLeft(x, k), Long.rotateRight(x, 64), x << 33 << 33, x >>> 40 >>> 40};
    }

    static int[] quotients(int x) {
        return new int[] {x / -1, x % -1, x / 2, x % 2, x / -8, x % -8, x / 3, x / 7, x % 7, x / -7, x / 641, x / Integer.MAX_VALUE,
                          x / Integer.MIN_VALUE, x % Integer.MIN_VALUE, (x >>> 1) / 10, x * 6 / 6, x << 24 >> 24, Math.abs(x) >> 31};
    }

    static long[] quotients(long x) {
        return new long[] {x / -1, x % -1, x / 4, x % 4, x / 7, x % 10, x / -3, x / (1L << 32), x % (1L << 32), x / Long.MIN_VALUE,
                           x / Long.MAX_VALUE, x & 0xffffffffL, x & 0x80000000L, x + 0x80000000L, x - Integer.MIN_VALUE, Math.multiplyHigh(x, -3)};
    }

    static int[] bits(long x) {
        return new int[] {Long.numberOfLeadingZeros(x), Long.numberOfTrailingZeros(x), Long.bitCount(x), Integer.numberOfLeadingZeros((int) x),
                          Integer.numberOfTrailingZeros((int) x), Integer.reverseBytes((int) x), Short.reverseBytes((short) x)};
    }

    public static void main(String[] args) {
        for (int k : new int[] {3, 0, 32, 64, -1})
            Hot.show("by " + k, () -> rotations((int) EDGES[7], k), () -> rotations(EDGES[7], k));
        for (long x : EDGES)
            Hot.show("of " + x, () -> quotients((int) x), () -> quotients(x), () -> bits(x));
    }
}
