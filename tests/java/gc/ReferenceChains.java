// References that only other references, or a resurrected object, lead to, across moving collections.
// flags: -Xmx32m
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;

public class ReferenceChains {
    static volatile Object sink;
    static final BlockingQueue<Phoenix> risen = new LinkedBlockingQueue<>();

    static final class Phoenix {
        final WeakReference<int[]> weak;
        final SoftReference<int[]> soft = new SoftReference<>(new int[] {22});
        Phoenix(int[] target) { weak = new WeakReference<>(target); }
        @Override @SuppressWarnings("deprecation") protected void finalize() { risen.add(this); }
    }

    static void shake() {
        for (int round = 0; round < 3; round++) {
            for (int i = 0; i < 12000; i++) sink = new byte[1000];
            System.gc();
        }
    }

    static Object chain(int depth) {
        return depth == 0 ? new int[] {11} : new SoftReference<>(chain(depth - 1));
    }

    static void softChain() {
        Object link = chain(50);
        shake();
        int depth = 0;
        for (; link instanceof SoftReference<?> soft; depth++) link = soft.get();
        System.out.println("soft chain " + depth + " " + Arrays.toString((int[]) link));
    }

    static void resurrection() throws InterruptedException {
        int[] target = {33};
        sink = new Phoenix(target);
        shake();
        Phoenix phoenix = risen.take();
        shake();
        System.out.println("inside the resurrected " + (phoenix.weak.get() == target) + " " + Arrays.toString(phoenix.soft.get()));
    }

    static void enqueuedOnce() throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Object[] targets = new Object[3000];
        Map<Reference<?>, Integer> counts = new IdentityHashMap<>();
        for (int i = 0; i < targets.length; i++) {
            targets[i] = new int[] {i};
            counts.put(i % 2 == 0 ? new WeakReference<>(targets[i], queue) : new PhantomReference<>(targets[i], queue), 0);
        }
        for (int round = 0; round < 20; round++) {
            for (int i = round; i < targets.length; i += 30) targets[i] = null;
            for (int i = 0; i < 4000; i++) sink = new byte[1000];
        }
        shake();
        for (int i = 0; i < 2000; i++) counts.merge(queue.remove(), 1, Integer::sum);
        shake();
        System.out.println("once " + Collections.frequency(counts.values(), 1) + " never " + Collections.frequency(counts.values(), 0)
                + " more " + queue.remove(20));
        Reference.reachabilityFence(targets);
    }

    public static void main(String[] args) throws Exception {
        softChain();
        resurrection();
        enqueuedOnce();
    }
}
