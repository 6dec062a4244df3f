// Loads and stores of different widths, plain and through Unsafe, see each other, and none is merged with a wrong one.
// flags: --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
import jdk.internal.misc.Unsafe;

public class MixedWidths {
    static final Unsafe U = Unsafe.getUnsafe();
    static final long BYTES = Unsafe.ARRAY_BYTE_BASE_OFFSET, INTS = Unsafe.ARRAY_INT_BASE_OFFSET;
    static final long WORD = U.objectFieldOffset(Fields.class, "word"), ADDRESS = U.allocateMemory(16);

    static class Fields { int word; byte small; char letter; short half; boolean flag; }

    static long[] widths(byte[] a) { return new long[] {a[0], a[0] & 255, U.getShort(a, BYTES), U.getChar(a, BYTES), U.getInt(a, BYTES), U.getLong(a, BYTES)}; }
    static long[] narrowed(Fields f, int x) { f.small = (byte) x; f.letter = (char) x; f.half = (short) x; return new long[] {f.small, f.letter, f.half, (char) f.half, (short) f.letter}; }
    static int[] partOfField(Fields f, int x) { f.word = x; U.putByte(f, WORD + 1, (byte) 1); int seen = f.word; f.word = ~x; return new int[] {seen, U.getShort(f, WORD + 2)}; }
    static long overElements(int[] a, long x) { a[0] = a[1] = 1; U.putLongUnaligned(a, INTS + 2, x); return a[0] * 31L + a[1]; }
    static float asFloat(int[] a, int bits) { a[0] = bits; return U.getFloat(a, INTS); }
    static long offHeap(long other, int x) { U.putLong(ADDRESS, -1); U.putInt(other, x); U.putByte(ADDRESS + 1, (byte) 0); return U.getLong(ADDRESS); }
    static int eitherPlace(Object base, long offset, Fields f) { f.word = 1; U.putInt(base, offset, 2); return f.word; }
    static int inFreshObject(int x) { Fields f = new Fields(); U.putInt(f, WORD, x); U.putShort(f, WORD, (short) 0); return f.word; }
    static int inFreshArray(int x) { byte[] a = new byte[8]; a[3] = 1; U.putShort(a, BYTES, (short) x); return U.getInt(a, BYTES) + a[1]; }

    // The offsets look adjacent, but the int wraps before it is widened.
    static byte[] wrapped(long base, int i) {
        byte[] a = new byte[8];
        U.putByte(a, base + (long) i, (byte) 1);
        U.putByte(a, base + (long) (i + 1) + (i == Integer.MAX_VALUE ? (1L << 32) + 4 : 0), (byte) 2);
        return a;
    }

    static byte[] pieces(int at, int x) {
        byte[] a = new byte[6];
        try { a[at] = (byte) x; a[at + 1] = (byte) (x >> 8); a[at + 2] = (byte) (x >> 16); a[at + 3] = (byte) (x >> 24); }
        catch (ArrayIndexOutOfBoundsException e) { a[0] = -1; }
        return a;
    }

    public static void main(String[] args) {
        Fields f = new Fields();
        Hot.show("widths", () -> widths(new byte[] {1, 2, 3, 4, 5, 6, 7, 8}), () -> widths(new byte[] {-1, -2, -3, -4, 0, 0, 0, 0}));
        Hot.show("narrowed", () -> narrowed(f, 5), () -> narrowed(f, 0x1238580));
        Hot.show("part of a field", () -> partOfField(f, 0x7f00ff00));
        Hot.show("over elements", () -> overElements(new int[3], 0x0102030405060708L));
        Hot.show("as a float", () -> asFloat(new int[1], 0x40490000));
        Hot.show("off the heap", () -> offHeap(ADDRESS + 8, 5), () -> offHeap(ADDRESS + 4, 5), () -> offHeap(ADDRESS, 0x505));
        Hot.show("either place", () -> eitherPlace(null, ADDRESS, f), () -> eitherPlace(f, WORD, f));
        Hot.show("fresh", () -> inFreshObject(0x12345678), () -> inFreshArray(0x1234));
        Hot.show("wrapped", () -> wrapped(BYTES, 1), () -> wrapped(BYTES - Integer.MAX_VALUE, Integer.MAX_VALUE));
        Hot.show("pieces", () -> pieces(1, 0x01020304), () -> pieces(4, 0x01020304));
    }
}
