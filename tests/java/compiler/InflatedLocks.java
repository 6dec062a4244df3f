// Compiled code enters and leaves a monitor that a waiting thread keeps inflated: again and again, nested, and
// contended. The values in its registers survive that.
public class InflatedLocks {
    static final Object LOCK = new Object(), OTHER = new Object();
    static boolean isWaiting, isOver;
    static long count;

    static double work(int turns) {
        double sum = 0;
        for (int i = 0; i < turns; i++)
            synchronized (LOCK) {
                sum += i * 0.5;
                synchronized (OTHER) {
                    synchronized (LOCK) {
                        count++;
                    }
                }
                if (!Thread.holdsLock(LOCK)) throw new AssertionError("left too early");
            }
        if (Thread.holdsLock(LOCK)) throw new AssertionError("still held");
        return sum;
    }

    static void await() {
        synchronized (LOCK) {
            isWaiting = true;
            LOCK.notifyAll();
            try {
                while (!isOver) LOCK.wait();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread waiter = new Thread(InflatedLocks::await);
        waiter.start();
        synchronized (LOCK) {
            while (!isWaiting) LOCK.wait();
        }
        Thread[] workers = new Thread[3];
        for (int i = 0; i < workers.length; i++) (workers[i] = new Thread(() -> System.out.println(work(100_000)))).start();
        for (Thread worker : workers) worker.join();
        synchronized (LOCK) {
            isOver = true;
            LOCK.notifyAll();
        }
        waiter.join();
        System.out.println(count);
    }
}
