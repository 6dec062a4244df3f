// The intrinsics that copy, fill, compare, hash and sum arrays, at each length round a vector's, with overlaps and with
// wrong arguments. The expected output is what the library's own Java code gives.
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.zip.Adler32;

public class ArrayIntrinsics {
    static final Digests digests = new Digests();
    static final Random random = new Random(1);

    static void copy(Object from, int fromIndex, Object to, int toIndex, int count) {
        digests.note("copy", () -> { System.arraycopy(from, fromIndex, to, toIndex, count); return "done"; });
        digests.note("copy", () -> to);
    }

    static void ofLength(int length) {
        byte[] bytes = new byte[length];
        char[] chars = new char[length];
        short[] shorts = new short[length];
        int[] ints = new int[length];
        long[] longs = new long[length];
        Object[] objects = new Object[length];
        for (int i = 0; i < length; i++) {
            ints[i] = (int) (longs[i] = random.nextLong());
            chars[i] = (char) (shorts[i] = (short) ints[i]);
            bytes[i] = (byte) ints[i];
            objects[i] = i == 40 ? i : i % 7 == 0 ? null : "s" + i;
        }
        int at = random.nextInt(length + 1);
        digests.note("hash", () -> Digests.all(Arrays.hashCode(bytes), Arrays.hashCode(chars), Arrays.hashCode(shorts), Arrays.hashCode(ints),
            new String(chars).hashCode(), new String(bytes, 0).hashCode(), ByteBuffer.wrap(bytes).position(at).hashCode()));
        digests.note("equal", () -> {
            byte[] otherBytes = bytes.clone();
            char[] otherChars = chars.clone();
            Object same = Digests.all(Arrays.equals(bytes, otherBytes), Arrays.equals(chars, otherChars), Arrays.mismatch(bytes, otherBytes));
            otherBytes[at] ^= 0x80;
            otherChars[at] ^= 0x100;
            return Digests.all(same, Arrays.equals(bytes, otherBytes), Arrays.equals(chars, otherChars), Arrays.mismatch(bytes, otherBytes),
                Arrays.mismatch(chars, otherChars), Arrays.equals(bytes, Arrays.copyOf(bytes, length + 1)));
        });
        digests.note("direct", () -> {
            ByteBuffer direct = ByteBuffer.allocateDirect(length + 2).put(1, bytes);
            Adler32 sum = new Adler32();
            sum.update(bytes, at, length - at);
            sum.update(direct.position(at));
            byte[] back = new byte[length + 2];
            direct.put(at & 2, direct, 1, length).get(0, back);
            return Digests.all(sum.getValue(), back, direct.clear().mismatch(ByteBuffer.wrap(back)));
        });
        for (Class<? extends Object[]> type : Arrays.asList(Object[].class, String[].class, null))
            for (int end : new int[] {-1, at / 2, length, length + 3}) {
                digests.note("copyOf", () -> Digests.all(Arrays.copyOf(objects, end, type), Arrays.copyOf(new String[] {"a"}, end, type).getClass()));
                digests.note("copyOf", () -> Arrays.copyOfRange(objects, at - 1, end, type));
                digests.note("copyOf", () -> Arrays.copyOfRange(objects, at + 1, end, type).clone());
            }
        copy(objects, 0, new String[length], 0, length);
        copy(objects, 0, new Comparable<?>[length + 1], 1, length);
        for (Object array : Digests.all(bytes, chars, ints, longs, objects)) {
            copy(array, 0, array, 1, length - 1);
            copy(array, 3, array, 0, length - 3);
            copy(array, at, array, length / 3, length / 2);
            digests.note("length", () -> Array.getLength(array));
        }
        for (long value : new long[] {0x0123456789abcdefL, -1})
            digests.note("fill", () -> {
                Arrays.fill(bytes, at / 2, at, (byte) value);
                Arrays.fill(chars, 1, at, (char) value);
                Arrays.fill(ints, at, length - 1, (int) value);
                Arrays.fill(longs, at / 4, length, value);
                Arrays.fill(objects, at / 4, length, value < 0 ? null : "v" + at);
                return Digests.all(bytes, chars, ints, longs, objects);
            });
    }

    public static void main(String[] args) {
        for (int length = 0; length < 20000; length += length < 140 ? 1 : length)
            ofLength(length);
        Object[] kinds = {null, "no array", new int[2], new char[2], new Object[2], new String[2]};
        for (Object from : kinds) {
            digests.note("length", () -> Array.getLength(from));
            digests.note("fill", () -> { Arrays.fill((Object[]) from, 1); return from; });
            for (Object to : kinds)
                for (int n : new int[] {Integer.MIN_VALUE, -1, 0, 1, 3, Integer.MAX_VALUE}) {
                    copy(from, n, to, 0, 1);
                    copy(from, 0, to, n, 0);
                    copy(from, 1, to, 1, n);
                    copy(from, n, to, n, n);
                }
        }
        digests.note("null", () -> Digests.all(Arrays.hashCode((byte[]) null), Arrays.hashCode((int[]) null), Arrays.equals((byte[]) null, null), Arrays.equals(null, new char[0])));
        digests.print();
    }
}
