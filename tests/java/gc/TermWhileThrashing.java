// SIGTERM runs the shutdown hooks and ends the VM while sixteen threads fight over the last of the heap.
// flags: -Xmx16m -XX:-UseGCOverheadLimit
// collectors: markcompact immix
import java.util.concurrent.CountDownLatch;
import sun.misc.Signal;

public class TermWhileThrashing {
    public static void main(String[] args) throws Exception {
        Signal term = new Signal("TERM");
        System.out.println("started");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        CountDownLatch full = new CountDownLatch(1), running = new CountDownLatch(16);
        for (int i = 0; i < 16; i++) {
            Threads.start(() -> {
                full.await();
                running.countDown();
                FullHeap.makeGarbage();
            });
        }
        FullHeap.fill(200 * 1024);
        full.countDown();
        running.await();
        Signal.raise(term);
    }
}
