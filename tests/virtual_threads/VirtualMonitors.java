// Monitors among virtual threads, pinned ones and platform threads. From 25 on, neither holding nor wanting one pins.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.LockSupport;
import jdk.internal.vm.Continuation;

public class VirtualMonitors {
    static final Object lock = new Object();
    static int counter, tokens;
    static volatile boolean released;

    static void pinned(Threads.Body body) throws Exception {
        Continuation.pin();
        try { body.run(); } finally { Continuation.unpin(); }
    }

    static synchronized void increment() {
        int seen = counter;
        if (seen % 16 == 0) Thread.yield();
        counter = seen + 1;
    }

    static void exclusion() throws Exception {
        Threads.Body body = () -> { for (int i = 0; i < 500; i++) increment(); };
        List<Thread> threads = Virtual.start(20, body);
        threads.add(Threads.start(body));
        threads.add(Threads.start(body));
        Virtual.join(threads);
        System.out.println("counted " + counter);
    }

    static final class Account {
        long balance;

        synchronized long add(long amount, boolean yields) {
            if (yields) Thread.yield();
            return balance += amount;
        }
    }

    // Compiled code meets contention in an inlined method and in a block, with values of each kind alive around them.
    static double transfer(Account[] accounts, int i) {
        double half = i * 0.5;
        int[] box = {i};
        accounts[i % 2].add(1L << 32, i > 20_000 && i % 64 == 0);
        synchronized (accounts[1 - i % 2]) { accounts[1 - i % 2].balance += box[0]; }
        return half + box[0];
    }

    static void contentionInHotCode() throws Exception {
        Account[] accounts = {new Account(), new Account()};
        Virtual.join(Virtual.start(6, () -> {
            double total = 0;
            for (int i = 0; i < 40_000; i++) total += transfer(accounts, i);
            Virtual.check(total == 1.5 * 40_000 * 39_999 / 2, "a value across a lock");
        }));
        System.out.println("balances add up: " + (accounts[0].balance + accounts[1].balance == 6 * ((40_000L << 32) + 40_000L * 39_999 / 2)));
    }

    // A custom scheduler may run a virtual thread while its carrier holds locks.
    static void carrierHoldsLock() throws Exception {
        var constructor = Class.forName("java.lang.ThreadBuilders$VirtualThreadBuilder").getDeclaredConstructor(Executor.class);
        constructor.setAccessible(true);
        Executor scheduler = task -> { synchronized (lock) { task.run(); Virtual.check(Thread.holdsLock(lock), "the carrier's lock"); } };
        Thread thread = ((Thread.Builder) constructor.newInstance(scheduler)).start(() -> {
            LockSupport.park();
            System.out.println("holds its carrier's lock: " + Thread.holdsLock(lock));
        });
        LockSupport.unpark(thread);
        thread.join();
    }

    static void nest(Object[] locks, int depth) throws Exception {
        synchronized (locks[depth * 5 % locks.length]) {
            if (depth < 30) nest(locks, depth + 1);
            else locks[0].wait(1);
            Thread.yield();
            Virtual.check(Thread.holdsLock(locks[depth * 5 % locks.length]), "a lock at depth " + depth);
        }
    }

    static void manyLocks() throws Exception {
        Virtual.join(Virtual.start(50, () -> {
            Object[] locks = new Object[12];
            Arrays.setAll(locks, i -> new Object());
            nest(locks, 0);
            for (Object each : locks) Virtual.check(!Thread.holdsLock(each), "a lock is left");
        }));
        System.out.println("more locks than the lock stack holds");
    }

    // The first in line needs a carrier, and the later ones have taken them all.
    static void pinnedBehindUnmounted() throws Exception {
        List<Thread> threads;
        synchronized (VirtualMonitors.class) {
            counter = 1;
            threads = Virtual.start(3, VirtualMonitors::increment);
            Virtual.await(threads, Thread.State.BLOCKED);
            threads.addAll(Virtual.start(2, () -> pinned(VirtualMonitors::increment)));
            Virtual.await(threads, Thread.State.BLOCKED);
        }
        Virtual.join(threads);
        System.out.println("entered " + (counter - 1));
    }

    static void eachWaitsOnItsOwn() throws Exception {
        Queue<Object> monitors = new ConcurrentLinkedQueue<>();
        List<Thread> threads = Virtual.start(10_000, () -> {
            Object own = new Object();
            synchronized (own) {
                monitors.add(own);
                while (!released) own.wait();
            }
        });
        Virtual.await(threads, Thread.State.WAITING);
        System.gc();
        released = true;
        for (Object monitor : monitors) synchronized (monitor) { monitor.notify(); }
        Virtual.join(threads);
        System.out.println("notified " + monitors.size());
    }

    // An interrupt or a stack trace that races with `notify` must not lose the notification: a token would be left.
    static void notificationsRace() throws Exception {
        AtomicInteger taken = new AtomicInteger();
        Threads.Body consumer = () -> {
            for (int i = 0; i < 100; taken.incrementAndGet(), i++)
                synchronized (lock) {
                    while (tokens == 0)
                        try { lock.wait(i % 3 == 0 ? 1 : 0); } catch (InterruptedException e) { Virtual.check(Thread.holdsLock(lock), "owner"); }
                    tokens--;
                }
        };
        List<Thread> threads = Virtual.start(18, consumer);
        threads.add(Threads.start(consumer));
        threads.add(Virtual.start(() -> pinned(consumer)));
        Random random = new Random(1);
        for (int i = 1; i <= 2000; i++) {
            synchronized (lock) { tokens++; lock.notify(); }
            threads.get(random.nextInt(20)).interrupt();
            threads.get(random.nextInt(20)).getStackTrace();
            while (taken.get() < i - 2) Thread.yield();
        }
        Virtual.join(threads);
        System.out.println("taken " + taken + ", left " + tokens);
    }

    static void interrupts() throws Exception {
        Thread thread = Virtual.start(() -> {
            try { lock.wait(); } catch (IllegalMonitorStateException e) { System.out.println("not the owner"); }
            synchronized (lock) {
                Thread.currentThread().interrupt();
                for (String when : List.of("before", "during"))
                    try {
                        lock.wait(3_600_000);
                    } catch (InterruptedException e) {
                        System.out.println("interrupted " + when + " " + e.getStackTrace()[0].getMethodName() + ", still " + Thread.interrupted());
                    }
            }
        });
        Threads.await(thread, Thread.State.TIMED_WAITING);
        synchronized (lock) {
            thread.interrupt();
            Threads.await(thread, Thread.State.BLOCKED);
        }
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        Virtual.useCarriers(2);
        exclusion();
        contentionInHotCode();
        interrupts();
        if (Runtime.version().feature() < 25) return;
        carrierHoldsLock();
        manyLocks();
        pinnedBehindUnmounted();
        eachWaitsOnItsOwn();
        notificationsRace();
    }
}
