// Operations that work in blocks, at lengths on both sides of a block's end.
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

public class BulkOperations {
    static void checksums(Checksum checksum) {
        byte[] bytes = new byte[20_000];
        new Random(1).nextBytes(bytes);
        ByteBuffer direct = ByteBuffer.allocateDirect(bytes.length).put(bytes);
        for (int length = 0; length < bytes.length - 64; length += 1 + length / 300) {
            checksum.update(bytes, length % 64, length);
            checksum.update(length);
            checksum.update(direct.clear().position(length % 7).limit(length % 7 + length));
        }
        System.out.println(checksum.getClass().getSimpleName() + " " + checksum.getValue());
    }

    static void checkedCopy(int misfit) {
        Object[] from = new Object[1000];
        Arrays.setAll(from, i -> i == misfit ? "no number" : i % 5 == 0 ? null : i % 3 == 0 ? (Object) (long) i : (Object) i);
        Number[] to = new Number[1001];
        Arrays.fill(to, -1);
        String outcome = "copied";
        try {
            System.arraycopy(from, 1, to, 2, 999);
        } catch (ArrayStoreException e) {
            outcome = "stopped";
        }
        System.gc();
        System.out.println(misfit + " " + outcome + " " + Arrays.hashCode(to));
    }

    public static void main(String[] args) {
        checksums(new CRC32());
        checksums(new CRC32C());
        for (int misfit : new int[] {0, 1, 2, 256, 257, 258, 513, 999})
            checkedCopy(misfit);
    }
}
