// A thread whose stack young collections have stopped scanning is scanned again once it has run.
// flags: -Xmx32m
import java.util.concurrent.Semaphore;

public class IdleStacks {
    static final Semaphore wake = new Semaphore(0), asleep = new Semaphore(0);
    static volatile Object sink;

    static int sleepOn(int depth) {
        int[] local = {depth};
        asleep.release();
        wake.acquireUninterruptibly();
        return (depth > 1 ? sleepOn(depth - 1) : 0) + local[0];
    }

    public static void main(String[] args) throws Exception {
        Thread sleeper = new Thread(() -> System.out.println("sum " + sleepOn(4)));
        sleeper.start();
        for (int round = 0; round < 4; round++) {
            asleep.acquire();
            // Long enough for everything on the stack to be promoted.
            for (int i = 0; i < 200_000; i++) sink = new int[250];
            if (round == 1) System.gc();
            wake.release();
        }
        sleeper.join();
    }
}
