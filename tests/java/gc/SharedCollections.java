// Threads that call System.gc() together may share a collection, but never one that began before the call.
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.*;

public class SharedCollections {
    static int countMissed() {
        int missed = 0;
        for (int i = 0; i < 20; i++) {
            WeakReference<Object> weak = new WeakReference<>(new Object());
            System.gc();
            if (!weak.refersTo(null)) missed++;
        }
        return missed;
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newCachedThreadPool();
        int missed = 0;
        for (Future<Integer> count : pool.invokeAll(Collections.<Callable<Integer>>nCopies(8, SharedCollections::countMissed)))
            missed += count.get();
        pool.shutdown();
        System.out.println("missed " + missed);
    }
}
