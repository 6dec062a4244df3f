// No notification is lost to an interrupt or a timeout, and the state that each kind of waiting shows.
import java.util.*;
import java.util.concurrent.locks.LockSupport;

public class WaitSets {
    static int woken, items, taken;

    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        Thread waiter = Threads.start(() -> { synchronized (lock) { lock.wait(); System.out.println("notified, interrupted " + Thread.interrupted()); } });
        Threads.await(waiter, Thread.State.WAITING);
        synchronized (lock) {
            lock.notify();
            System.out.println("after notify " + waiter.getState());
            waiter.interrupt();
        }
        waiter.join();

        List<Thread> waiters = new ArrayList<>();
        for (int i = 0; i < 5; i++) waiters.add(Threads.start(() -> { synchronized (lock) { lock.wait(); woken++; } }));
        for (Thread thread : waiters) Threads.await(thread, Thread.State.WAITING);
        synchronized (lock) {
            lock.notify();
            System.out.println("still waiting " + waiters.stream().filter(t -> t.getState() == Thread.State.WAITING).count());
            lock.notifyAll();
        }
        for (Thread thread : waiters) thread.join();
        System.out.println("woken " + woken);

        for (Threads.Body body : new Threads.Body[] {() -> Thread.sleep(Long.MAX_VALUE), () -> { synchronized (lock) { lock.wait(Long.MAX_VALUE); } },
                                     () -> LockSupport.parkNanos(Long.MAX_VALUE), () -> LockSupport.parkUntil(Long.MAX_VALUE)}) {
            Thread thread = Threads.start(body);
            Threads.await(thread, Thread.State.TIMED_WAITING);
            thread.interrupt();
            thread.join();
        }

        LockSupport.unpark(Thread.currentThread());
        long before = System.nanoTime();
        Thread.sleep(15);
        synchronized (lock) { lock.wait(15); }
        System.out.println("an unpark cut neither short " + (System.nanoTime() - before >= 30_000_000));
        LockSupport.park();
        LockSupport.parkUntil(1);

        List<Thread> consumers = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            long timeout = i % 2;
            consumers.add(Threads.start(() -> {
                synchronized (lock) {
                    for (int mine = 0; mine < 2000; mine++, items--, taken++)
                        while (items == 0) try { lock.wait(timeout); } catch (InterruptedException expected) { }
                }
            }));
        }
        for (int i = 0; i < 8000; i++) {
            synchronized (lock) { items++; lock.notify(); }
            if (i % 3 == 0) consumers.get(i % 4).interrupt();
            if (i % 16 == 0) Thread.yield();
        }
        for (Thread thread : consumers) thread.join();
        System.out.println("taken " + taken + " left " + items);
    }
}
