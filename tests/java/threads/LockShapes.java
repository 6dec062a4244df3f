// Locks that are taken again out of order, nested past the lock stack, and inflated by others while held.
import java.util.*;

public class LockShapes {
    static final class Guarded { int holders; long entries; }
    static volatile boolean broken;

    static void nest(Guarded[] locks, int[] order, int depth, Runnable innermost) {
        if (depth == order.length) { innermost.run(); return; }
        Guarded lock = locks[order[depth]];
        boolean first = !Thread.holdsLock(lock);
        synchronized (lock) {
            if (first && ++lock.holders != 1) broken = true;
            lock.entries++;
            nest(locks, order, depth + 1, innermost);
            if (!Thread.holdsLock(lock)) broken = true;
            if (first) lock.holders--;
        }
        if (Thread.holdsLock(lock) == first) broken = true;
    }

    // New locks rise, so there is no deadlock; any lock that is held may come again.
    static int[] order(Random random, int lockCount) {
        int[] order = new int[1 + random.nextInt(24)];
        int highest = order[0] = random.nextInt(lockCount);
        for (int i = 1; i < order.length; i++)
            order[i] = highest + 1 < lockCount && random.nextInt(3) > 0 ? ++highest : order[random.nextInt(i)];
        return order;
    }

    public static void main(String[] args) throws Exception {
        Guarded[] locks = new Guarded[16];
        Arrays.setAll(locks, i -> new Guarded());
        Thread[] threads = new Thread[6];
        for (int t = 0; t < threads.length; t++) {
            Random random = new Random(t);
            threads[t] = new Thread(() -> {
                for (int i = 0; i < 3000; i++) {
                    int round = i;
                    nest(locks, order(random, locks.length), 0, () -> {
                        if (round % 1000 == 0) System.gc();
                        else if (round % 100 == 0) Thread.yield();
                    });
                }
            });
            threads[t].start();
        }
        for (Thread thread : threads) thread.join();
        System.out.println("entries " + Arrays.stream(locks).mapToLong(lock -> lock.entries).sum() + " broken " + broken);

        Guarded[] many = new Guarded[1000];
        Arrays.setAll(many, i -> new Guarded());
        int[] all = new int[many.length];
        Arrays.setAll(all, i -> i);
        nest(many, all, 0, () -> {
            System.gc();
            try { many[0].wait(1); many[999].wait(1); } catch (InterruptedException e) { broken = true; }
            System.out.println("holds " + Arrays.stream(many).filter(Thread::holdsLock).count());
        });
        System.out.println("holds " + Arrays.stream(many).filter(Thread::holdsLock).count() + " broken " + broken);
    }
}
