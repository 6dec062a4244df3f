// Thread.stop, suspend and resume, other threads' stack traces, and stack sizes.
// releases: 17
import java.util.*;

@SuppressWarnings({"deprecation", "removal"})
public class StopAndSuspend {
    static volatile long progress;
    static volatile boolean begun;
    static final Object lock = new Object();

    static void spin() { for (begun = true;;) progress++; }
    static void nap() { begun = true; try { Thread.sleep(600_000); } catch (InterruptedException e) { } }

    static Thread start(Runnable body) {
        begun = false;
        Thread thread = new Thread(() -> {
            try { synchronized (lock) { body.run(); } } catch (ThreadDeath e) { System.out.println("stopped, holds " + Thread.holdsLock(lock)); }
        });
        thread.start();
        while (!begun) Thread.yield();
        return thread;
    }

    static int depth;
    static void descend() { depth++; descend(); }

    static int depthWith(long stackBytes) throws InterruptedException {
        depth = 0;
        Thread thread = new Thread(null, () -> { try { descend(); } catch (StackOverflowError expected) { } }, "deep", stackBytes);
        thread.start();
        thread.join();
        return depth;
    }

    public static void main(String[] args) throws Exception {
        Thread spinner = start(StopAndSuspend::spin);
        spinner.suspend();
        long seen = progress;
        System.gc();
        Thread.sleep(10);
        System.out.println("suspended " + (progress == seen) + " in " + spinner.getStackTrace()[0].getMethodName());
        spinner.resume();
        while (progress == seen) Thread.yield();
        spinner.stop();
        spinner.join();

        Thread sleeper = start(StopAndSuspend::nap);
        Threads.await(sleeper, Thread.State.TIMED_WAITING);
        StackTraceElement[] trace = Thread.getAllStackTraces().get(sleeper);
        System.out.println(trace[0].getMethodName() + " " + trace[0].isNativeMethod() + " " + trace[0].getModuleName() + " " + trace[1].getFileName() + ":" + trace[1].getLineNumber());
        sleeper.stop();
        sleeper.join();
        System.out.println("frames when dead " + sleeper.getStackTrace().length);

        Thread stillborn = new Thread(() -> System.out.println("ran"));
        stillborn.stop();
        stillborn.start();
        stillborn.join();

        Set<String> names = new TreeSet<>();
        for (Thread thread : Thread.getAllStackTraces().keySet()) names.add(thread.getThreadGroup().getName() + "/" + thread.getName());
        System.out.println(names.containsAll(List.of("main/main", "system/Finalizer", "system/Reference Handler", "system/Signal Dispatcher")));
        System.out.println("default is deep " + (depthWith(0) > 9000) + ", a larger is deeper " + (depthWith(16 << 20) > 100_000) + ", a tiny one works " + (depthWith(1) > 100));
    }
}
