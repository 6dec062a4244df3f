// Collects, and waits until the reference handler has enqueued or cleaned what the collection found.
import java.lang.ref.*;

class ReferenceHandling {
    // The handler finishes one collection's references before it takes the next one's.
    static void collectAndAwait() throws InterruptedException {
        for (int i = 0; i < 2; i++) {
            ReferenceQueue<Object> queue = new ReferenceQueue<>();
            Reference<Object> marker = new PhantomReference<>(new Object(), queue);
            System.gc();
            queue.remove();
            Reference.reachabilityFence(marker);
        }
    }
}
