import java.util.concurrent.locks.LockSupport;

/** Parks that many virtual threads, collects fully, makes that many short-lived objects, and prints how many wait. */
public class Parked {
    static final long[][] recent = new long[20_000][];

    public static void main(String[] arguments) throws Exception {
        Thread[] threads = new Thread[Integer.parseInt(arguments[0])];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = Thread.startVirtualThread(LockSupport::park);
        }
        for (Thread thread : threads) {
            while (thread.getState() != Thread.State.WAITING) {
                Thread.sleep(1);
            }
        }
        System.gc();
        for (int i = Integer.parseInt(arguments[1]); i > 0; i--) {
            recent[i % recent.length] = new long[2];
        }
        System.out.println(threads.length);
    }
}
