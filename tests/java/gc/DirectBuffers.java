// flags: -Xmx32m -XX:MaxDirectMemorySize=32m
// Every dropped direct buffer gives its memory back, even when pauses fall in the middle of other threads' constructors.
import java.lang.management.*;
import java.lang.ref.*;
import java.nio.ByteBuffer;

public class DirectBuffers {
    static volatile Object sink;

    static long buffersLeft() {
        for (BufferPoolMXBean pool : ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class))
            if (pool.getName().equals("direct")) return pool.getCount();
        throw new AssertionError();
    }

    // A buffer is cleaned by the reference handler, which has finished one collection's references before it takes the next's.
    static void collectAndAwaitHandler() throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<Object> reference = new PhantomReference<>(new Object(), queue);
        System.gc();
        queue.remove();
        Reference.reachabilityFence(reference);
    }

    public static void main(String[] args) throws Exception {
        long before = buffersLeft();
        Thread[] threads = new Thread[4];
        for (int t = 0; t < threads.length; t++) {
            threads[t] = new Thread(() -> {
                for (int i = 0; i < 5000; i++) {
                    sink = ByteBuffer.allocateDirect(1000).position(8).slice();
                    sink = new byte[2000];
                }
            });
            threads[t].start();
        }
        for (Thread thread : threads) thread.join();
        collectAndAwaitHandler();
        collectAndAwaitHandler();
        System.out.println("buffers left " + (buffersLeft() - before));
    }
}
