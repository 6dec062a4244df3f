// Many short threads, executors, uncaught exceptions, daemon threads, shutdown hooks and the exit code.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

public class Lifecycle {
    static final ThreadLocal<byte[]> scratch = ThreadLocal.withInitial(() -> new byte[64 * 1024]);

    public static void main(String[] args) throws Exception {
        AtomicLong sum = new AtomicLong();
        for (int batch = 0; batch < 100; batch++) {
            Thread[] threads = new Thread[20];
            for (int i = 0; i < threads.length; i++) { int n = batch * 20 + i; (threads[i] = new Thread(() -> sum.addAndGet(n + scratch.get().length))).start(); }
            for (Thread t : threads) t.join();
        }
        System.out.println("short threads " + sum);
        ExecutorService pool = Executors.newFixedThreadPool(4);
        ConcurrentHashMap<Integer, LongAdder> counts = new ConcurrentHashMap<>();
        List<Callable<Integer>> jobs = new ArrayList<>();
        for (int j = 0; j < 16; j++) jobs.add(() -> { for (int i = 0; i < 3000; i++) counts.computeIfAbsent(i % 1000, k -> new LongAdder()).increment(); return 1; });
        pool.invokeAll(jobs);
        System.out.println(counts.size() + " " + counts.values().stream().allMatch(a -> a.sum() == 48) + " " + CompletableFuture.supplyAsync(() -> 6, pool).thenApplyAsync(n -> n * 7, pool).get());

        Thread failing = new Thread(() -> { throw new IllegalStateException("boom"); }, "failing");
        failing.setUncaughtExceptionHandler((t, e) -> { System.out.println(t.getName() + " " + e + " " + t.isAlive()); throw new Error("ignored"); });
        failing.start(); failing.join();
        Thread daemon = new Thread(() -> { try { for (;;) scratch.set(new byte[1000]); } finally { System.out.println("daemon unwound"); } });
        daemon.setDaemon(true); daemon.start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> { System.gc(); System.out.println("hook, daemon alive " + daemon.isAlive()); }));
        Thread main = Thread.currentThread();
        new Thread(() -> {
            try { main.join(); System.out.println("main is " + main.getState()); System.exit(42); }
            catch (InterruptedException e) { throw new Error(e); }
            finally { System.out.println("exit returned"); }
        }).start();
        System.out.println("main ends");
    }
}
