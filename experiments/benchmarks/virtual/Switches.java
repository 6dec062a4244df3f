import java.util.concurrent.locks.LockSupport;

/** Two virtual threads take a million turns, under that many frames. With "wait", they use a monitor and take 50,000. */
public class Switches {
    static final Thread[] pair = new Thread[2];
    static volatile Thread turn;

    static void byParking(Thread other) {
        for (int i = 0; i < 500_000; i++) {
            while (turn != Thread.currentThread()) {
                LockSupport.park();
            }
            LockSupport.unpark(turn = other);
        }
    }

    static synchronized void byWaiting(Thread other) {
        for (int i = 0; i < 25_000; i++) {
            while (turn != Thread.currentThread()) {
                try {
                    Switches.class.wait();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }
            turn = other;
            Switches.class.notify();
        }
    }

    static int descend(int depth, Runnable action) {
        if (depth > 0) {
            return descend(depth - 1, action) + 1;
        }
        action.run();
        return 0;
    }

    public static void main(String[] arguments) throws Exception {
        for (int i = 0; i < 2; i++) {
            int other = 1 - i;
            pair[i] = Thread.ofVirtual().unstarted(arguments[0].equals("wait") ? () -> byWaiting(pair[other])
                    : () -> descend(Integer.parseInt(arguments[0]), () -> byParking(pair[other])));
        }
        turn = pair[0];
        for (Thread thread : pair) {
            thread.start();
        }
        for (Thread thread : pair) {
            thread.join();
        }
        System.out.println(turn == pair[0]);
    }
}
