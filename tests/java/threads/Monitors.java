// Monitors, wait/notify, interrupts, park and the identity hash of locked objects, with collections in between.
import java.util.*;
import java.util.concurrent.locks.LockSupport;

public class Monitors {
    static void await(Thread t, Thread.State state) {
        Threads.await(t, state);
        System.out.println(t.getState());
    }
    static void expect(String what, Threads.Body body) {
        try { body.run(); System.out.println(what + " returned"); }
        catch (Exception e) { System.out.println(what + " " + e.getClass().getSimpleName() + " interrupted=" + Thread.interrupted()); }
    }
    static void nest(Object lock, int depth, Threads.Body body) throws Exception { synchronized (lock) { if (depth == 0) body.run(); else nest(lock, depth - 1, body); } }
    static int counter, turn;
    static volatile boolean go;

    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        expect("unowned wait", lock::wait);
        expect("unowned notify", lock::notify);
        expect("negative wait", () -> { synchronized (lock) { lock.wait(-1); } });
        expect("early interrupt", () -> { Thread.currentThread().interrupt(); Thread.sleep(60000); });
        int hash; Thread blocked;
        synchronized (lock) {
            hash = lock.hashCode();
            blocked = Threads.start(() -> { synchronized (lock) { counter++; } });
            await(blocked, Thread.State.BLOCKED);
            System.gc();
            System.out.println("excluded " + counter + " hash " + (hash == lock.hashCode()));
        }
        blocked.join();
        Thread waiter = Threads.start(() -> nest(lock, 600, () -> { while (!go) lock.wait(); System.out.println("woke holding " + Thread.holdsLock(lock)); }));
        await(waiter, Thread.State.WAITING);
        System.gc();
        synchronized (lock) { go = true; lock.notify(); }
        waiter.join();
        Thread sleeper = Threads.start(() -> { synchronized (lock) { expect("timed wait", () -> { for (;;) lock.wait(60000); }); System.out.println(Thread.holdsLock(lock)); } });
        await(sleeper, Thread.State.TIMED_WAITING);
        sleeper.interrupt(); sleeper.join();
        LockSupport.unpark(Thread.currentThread()); LockSupport.park();
        Thread parked = Threads.start(() -> { while (!Thread.currentThread().isInterrupted()) LockSupport.park(lock); });
        await(parked, Thread.State.WAITING);
        parked.interrupt(); parked.join();
        System.out.println(parked.getState() + " " + parked.isAlive());
        expect("restart", parked::start);

        List<Thread> threads = new ArrayList<>();
        StringBuilder order = new StringBuilder();
        for (int t = 0; t < 4; t++) {
            int id = t;
            threads.add(Threads.start(() -> {
                for (int i = 0; i < 40000; i++) synchronized (lock) { counter += new byte[400].length / 400; }
                for (int i = 0; i < 300; i++) synchronized (order) { while (turn % 4 != id) order.wait(); order.append(id); turn++; order.notifyAll(); }
            }));
        }
        for (Thread t : threads) t.join();
        System.out.println(counter + " " + order.toString().equals("0123".repeat(300)) + " hash " + (hash == lock.hashCode()));
    }
}
