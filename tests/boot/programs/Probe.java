import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** Does what its first argument names, and prints what it sees. */
public class Probe {
    static class Other {
        long wide;
        Object reference;
        boolean flag;
    }

    static int depth;

    static void descend() { depth++; descend(); }

    static synchronized void thread() {
        Thread self = Thread.currentThread();
        System.out.println(self.getName() + " " + self.getThreadGroup().getName() + " " + self.isDaemon());
    }

    static void outlive() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        new Thread(() -> { System.gc(); System.out.println("last thread"); }).start();
    }

    static void deadlock() throws InterruptedException {
        Other monitor = new Other();
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch bothHold = new CountDownLatch(2);
        Runnable meet = () -> { for (bothHold.countDown(); bothHold.getCount() > 0;) Thread.yield(); };
        Thread left = new Thread(() -> { synchronized (monitor) { meet.run(); lock.lock(); } }, "left");
        Thread right = new Thread(() -> { lock.lock(); meet.run(); synchronized (monitor) { depth++; } }, "right");
        Thread waiter = new Thread(() -> { synchronized (meet) { try { meet.wait(); } catch (InterruptedException e) { depth++; } } }, "waiter");
        for (waiter.start(); waiter.getState() != Thread.State.WAITING;) Thread.yield();
        left.start();
        right.start();
        while (!lock.hasQueuedThreads() || left.getState() != Thread.State.WAITING || right.getState() != Thread.State.BLOCKED) Thread.yield();
        System.out.println("stuck");
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
        case "property" -> System.out.println(System.getProperty(args[1]));
        case "environment" -> System.out.println(System.getenv().keySet());
        case "echo" -> System.out.println(String.join("|", args));
        case "arguments" -> System.out.println(ManagementFactory.getRuntimeMXBean().getInputArguments());
        case "maps" -> System.out.println(Files.readString(Path.of("/proc/self/maps")));
        case "assertions" -> System.out.println(Probe.class.desiredAssertionStatus() + " " + Other.class.desiredAssertionStatus() + " " + java.util.List.class.desiredAssertionStatus());
        case "open" -> System.out.println(String.class.getDeclaredField("value").trySetAccessible());
        case "direct" -> System.out.println(ByteBuffer.allocateDirect(2 << 20).capacity());
        case "depth" -> { try { descend(); } catch (StackOverflowError e) { System.out.println(depth); } }
        case "exhaust" -> { try { System.out.println(new byte[1 << 30].length); } catch (OutOfMemoryError e) { System.out.println("caught"); } }
        case "collect" -> System.gc();
        case "wait" -> { Other lock = new Other(); synchronized (lock) { lock.wait(1); } }
        case "huge-stack" -> {
            Thread thread = new Thread(null, Probe::thread, "huge", Long.MAX_VALUE);
            try { thread.start(); } catch (OutOfMemoryError e) { System.out.println(thread.getState() + " " + e.getMessage()); }
        }
        case "deadlock" -> deadlock();
        default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
