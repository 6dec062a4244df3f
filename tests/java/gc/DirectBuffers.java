// Every dropped direct buffer gives its memory back: on demand, and when pauses fall inside other threads' constructors.
// flags: -Xmx32m -XX:MaxDirectMemorySize=16m
import java.lang.management.*;
import java.nio.ByteBuffer;

public class DirectBuffers {
    static volatile Object sink;

    static long bufferCount() {
        for (BufferPoolMXBean pool : ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class))
            if (pool.getName().equals("direct")) return pool.getCount();
        throw new AssertionError();
    }

    public static void main(String[] args) throws Exception {
        long before = bufferCount();
        Thread[] threads = new Thread[4];
        for (int t = 0; t < threads.length; t++) {
            threads[t] = new Thread(() -> {
                for (int i = 0; i < 5000; i++) {
                    sink = ByteBuffer.allocateDirect(500).position(8).slice();
                    sink = new byte[2000];
                }
            });
            threads[t].start();
        }
        for (Thread thread : threads) thread.join();
        ReferenceHandling.collectAndAwait();
        System.out.println("buffers left " + (bufferCount() - before));

        long sum = 0;
        for (int i = 0; i < 100; i++) sum += ByteBuffer.allocateDirect(1 << 20).putLong(8, i).getLong(8);
        System.out.println("several times the limit " + sum);
    }
}
