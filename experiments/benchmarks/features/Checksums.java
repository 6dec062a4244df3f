import java.nio.ByteBuffer;
import java.util.Random;
import java.util.zip.CRC32;

/** CRC32 of large arrays and direct buffers, for which HotSpot's template interpreter has assembly. */
public class Checksums {
    public static void main(String[] args) {
        byte[] bytes = new byte[1 << 18];
        new Random(1).nextBytes(bytes);
        ByteBuffer direct = ByteBuffer.allocateDirect(bytes.length).put(bytes);
        CRC32 crc = new CRC32();
        for (int i = 0; i < 20_000; i++) {
            crc.update(bytes, i % 64, bytes.length - 64);
            crc.update(direct.position(i % 64));
        }
        System.out.println(crc.getValue());
    }
}
