// Threads hand back their buffers, idle or ended, and each of them can run out of memory and go on.
// flags: -Xmx24m
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;

public class ThreadBuffers {
    static volatile Object sink;

    static void touchEverySize() {
        for (int length = 0; length < 1200; length += 8) sink = new byte[length];
    }

    static int hold(int kilobytes) {
        byte[][] blocks = new byte[kilobytes][];
        for (int i = 0; i < kilobytes; i++) blocks[i] = new byte[1000];
        return blocks.length;
    }

    static boolean exhaust() {
        try {
            for (Object[] chain = null; ; ) chain = new Object[] {chain, new byte[5000]};
        } catch (OutOfMemoryError e) {
            return true;
        }
    }

    public static void main(String[] args) throws Exception {
        CountDownLatch ready = new CountDownLatch(200), release = new CountDownLatch(1);
        Thread[] threads = new Thread[200];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> {
                touchEverySize();
                ready.countDown();
                try { release.await(); } catch (InterruptedException e) { throw new AssertionError(e); }
            });
            threads[i].start();
        }
        ready.await();
        System.out.println("beside idle threads " + hold(8000));
        release.countDown();
        for (Thread thread : threads) thread.join();

        for (int i = 0; i < 300; i++) {
            Thread thread = new Thread(ThreadBuffers::touchEverySize);
            thread.start();
            thread.join();
        }
        System.out.println("after ended threads " + hold(8000));

        // Nothing but exhaust() allocates once the gate opens, since any allocation may then fail.
        int[] caught = new int[3];
        Object gate = new Object();
        Thread[] hogs = new Thread[caught.length];
        for (int i = 0; i < hogs.length; i++) {
            int number = i;
            hogs[i] = new Thread(() -> {
                synchronized (gate) { caught[number] = 0; }
                while (caught[number] < 3 && exhaust()) caught[number]++;
            });
        }
        exhaust();
        synchronized (gate) { for (Thread hog : hogs) hog.start(); }
        for (Thread hog : hogs) hog.join();
        System.out.println("errors caught " + Arrays.toString(caught) + ", then " + hold(8000));
    }
}
