// Weak, soft and phantom references, WeakHashMap, Cleaner and finalizers on acyclic objects.
// flags: -Xmx32m
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;

public class References {
    static Object strong;
    static volatile Phoenix risen;
    static final AtomicInteger finalized = new AtomicInteger(), cleaned = new AtomicInteger();
    static final Semaphore finalizations = new Semaphore(0), cleanings = new Semaphore(0);
    static class Phoenix {
        final int[] feathers = {1, 2, 3};
        @Override @SuppressWarnings("deprecation") protected void finalize() { finalized.incrementAndGet(); risen = this; finalizations.release(); }
    }

    public static void main(String[] args) throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        strong = new int[] {7};
        WeakReference<Object> weak = new WeakReference<>(strong, queue);
        System.gc();
        System.out.println("held " + (weak.get() == strong) + " " + queue.poll());
        strong = null;
        System.gc();
        System.out.println("dropped " + (queue.remove() == weak) + " " + weak.get());

        strong = new Phoenix();
        WeakReference<Object> weakPhoenix = new WeakReference<>(strong);
        PhantomReference<Object> phantom = new PhantomReference<>(strong, queue);
        strong = null;
        System.gc();
        finalizations.acquire();
        System.out.println("risen " + (risen != null) + " " + Arrays.toString(risen.feathers) + " weak " + weakPhoenix.get());
        ReferenceHandling.collectAndAwait();
        System.out.println("phantom waits " + (queue.poll() == null) + " " + phantom.refersTo(risen));
        risen = null;
        do System.gc(); while (!phantom.refersTo(null)); // The finalizer's thread may not have let go yet.
        System.out.println("phantom " + (queue.remove() == phantom) + " " + phantom.refersTo(null) + " finalized " + finalized);

        Map<Object, Integer> map = new WeakHashMap<>();
        List<Object> keys = new ArrayList<>();
        Cleaner cleaner = Cleaner.create();
        for (int i = 0; i < 1000; i++) {
            strong = new Object();
            map.put(strong, i);
            cleaner.register(strong, () -> { cleaned.incrementAndGet(); cleanings.release(); });
            if (i % 10 == 0) keys.add(strong);
        }
        strong = null;
        ReferenceHandling.collectAndAwait();
        cleanings.acquire(900);
        int sum = 0;
        for (Object key : keys) sum += map.get(key);
        System.out.println("map " + map.size() + " " + sum + " cleaned " + cleaned);
        Reference.reachabilityFence(keys);

        strong = new byte[1000];
        SoftReference<Object> pinned = new SoftReference<>(strong);
        List<SoftReference<byte[]>> cache = new ArrayList<>();
        for (int i = 0; i < 600; i++) { byte[] b = new byte[200_000]; b[77] = (byte) i; cache.add(new SoftReference<>(b)); }
        int cleared = 0, wrong = 0;
        for (int i = 0; i < 600; i++) { byte[] b = cache.get(i).get(); if (b == null) cleared++; else if (b[77] != (byte) i) wrong++; }
        System.out.println("soft gave way " + (cleared > 400) + " wrong " + wrong + " pinned " + (pinned.get() == strong));
    }
}
