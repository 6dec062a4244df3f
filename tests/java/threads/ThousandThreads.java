// A thousand threads, blocked in every way, keep their references through collections.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;

public class ThousandThreads {
    static boolean open;

    public static void main(String[] args) throws Exception {
        int count = 1000;
        Object waited = new Object(), held = new Object();
        CountDownLatch started = new CountDownLatch(count), gate = new CountDownLatch(1);
        AtomicLong sum = new AtomicLong();
        List<Thread> threads = new ArrayList<>();
        synchronized (held) {
            for (int i = 0; i < count; i++) {
                int id = i;
                Thread thread = new Thread(() -> {
                    int[] mine = {id};
                    started.countDown();
                    try {
                        if (id % 3 == 0) gate.await();
                        else if (id % 3 == 1) synchronized (waited) { while (!open) waited.wait(); }
                        else synchronized (held) { mine = mine.clone(); }
                    } catch (InterruptedException e) { throw new AssertionError(e); }
                    sum.addAndGet(mine[0]);
                });
                thread.start();
                threads.add(thread);
            }
            started.await();
            for (int i = 0; i < 3; i++) System.gc();
            System.out.println("listed " + Thread.getAllStackTraces().keySet().containsAll(threads) + " sum " + sum);
        }
        gate.countDown();
        synchronized (waited) { open = true; waited.notifyAll(); }
        for (Thread thread : threads) thread.join();
        System.out.println("sum " + sum);
    }
}
