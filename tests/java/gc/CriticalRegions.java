// zlib's natives hold arrays in critical regions, while another thread causes collections by allocating or by asking.
// flags: -Xmx32m
import java.util.*;
import java.util.zip.*;

public class CriticalRegions {
    static volatile boolean done;
    static volatile Object sink;

    static void roundTrips(String beside, int mostDisturbances, Runnable disturbance) throws Exception {
        done = false;
        Thread disturber = new Thread(() -> { for (int i = 0; i < mostDisturbances && !done; i++) disturbance.run(); });
        disturber.start();
        Random random = new Random(5);
        CRC32 crc = new CRC32();
        int intact = 0;
        for (int round = 0; round < 40; round++) {
            sink = new byte[round * 1000];
            byte[] plain = new byte[round % 2 == 0 ? 30000 : 60000], packed = new byte[70000], back = new byte[plain.length];
            for (int i = 0; i < plain.length; i += 31) plain[i] = (byte) random.nextInt();
            Deflater deflater = new Deflater(9);
            deflater.setInput(plain);
            deflater.finish();
            Inflater inflater = new Inflater();
            inflater.setInput(packed, 0, deflater.deflate(packed));
            inflater.inflate(back);
            deflater.end();
            inflater.end();
            crc.update(back);
            if (Arrays.equals(plain, back)) intact++;
        }
        done = true;
        disturber.join();
        System.out.println("beside " + beside + ": intact " + intact + " crc " + crc.getValue());
    }

    public static void main(String[] args) throws Exception {
        roundTrips("allocation", 200_000, () -> sink = new int[500]);
        roundTrips("full collections", 100, () -> { sink = new byte[50000]; System.gc(); });
    }
}
