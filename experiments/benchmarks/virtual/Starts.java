import java.util.concurrent.CountDownLatch;

/** A virtual thread starts a million others, a thousand at a time, and waits for each thousand to end. */
public class Starts {
    public static void main(String[] arguments) throws Exception {
        int[] ended = {0};
        Thread.startVirtualThread(() -> {
            for (; ended[0] < 1_000_000; ended[0] += 1000) {
                CountDownLatch done = new CountDownLatch(1000);
                for (int i = 0; i < 1000; i++) {
                    Thread.startVirtualThread(done::countDown);
                }
                try {
                    done.await();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }
        }).join();
        System.out.println(ended[0]);
    }
}
