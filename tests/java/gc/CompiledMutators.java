// Compiled loops hold references, and walk arrays, while another thread collects. No address outlives a safepoint, and
// no barrier is split by one: a snapshot barrier that was would lose the objects that these loops move about.
// flags: -Xmx24m -Xbatch -XX:RetranslateThreshold=10 -XX:CompileThreshold=100
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReferenceArray;

public class CompiledMutators {
    static final int COUNT = 3000, ROUNDS = 150;
    static class Item { final int id; final int[] copy; Item(int id) { this.id = id; copy = new int[] {id}; } }
    static class Holder { Item item; }
    static volatile boolean isDone;
    static volatile Object sink;

    // Each item is held for a while by a register alone.
    static void rotate(Holder[] holders, Item[] items, AtomicReferenceArray<Item> atomic) {
        Item carried = items[0];
        for (int i = 1; i < COUNT; i++) {
            Item next = holders[i].item;
            holders[i].item = carried;
            carried = items[i];
            items[i] = i % 64 == 0 ? new WeakReference<>(next).get() : next;
            java.lang.ref.Reference.reachabilityFence(next);
            carried = atomic.getAndSet(i, i % 8 == 0 ? new Item(carried.id) : carried);
        }
        items[0] = carried;
    }

    static long walk(int round) {
        long[] longs = new long[COUNT];
        byte[] bytes = new byte[COUNT];
        for (int i = 0; i < COUNT; i++) { longs[i] = i + round; bytes[i] = (byte) i; if (i % 16 == 0) sink = new int[60]; }
        long sum = 0;
        for (int pass = 0; pass < 4; pass++) for (int i = 0; i < COUNT; i++) sum += longs[i] += bytes[i];
        return sum;
    }

    static long idOf(Item item) { return item.id == item.copy[0] ? item.id : Integer.MIN_VALUE; }

    public static void main(String[] args) throws Exception {
        Holder[] holders = new Holder[COUNT];
        Item[] items = new Item[COUNT];
        AtomicReferenceArray<Item> atomic = new AtomicReferenceArray<>(COUNT);
        for (int i = 0; i < COUNT; i++) {
            (holders[i] = new Holder()).item = new Item(i);
            items[i] = new Item(COUNT + i);
            atomic.set(i, new Item(2 * COUNT + i));
        }
        // Garbage that lives long enough to be promoted, so that concurrent collectors keep marking.
        Thread churner = Threads.start(() -> {
            Object[] ring = new Object[2000];
            for (int i = 0; !isDone; i++) ring[i % ring.length] = new byte[4000];
        });
        long sum = 0;
        for (int round = 0; round < ROUNDS; round++) { rotate(holders, items, atomic); sum += walk(round); }
        isDone = true;
        churner.join();
        System.gc();
        long digest = 0;
        for (int i = 0; i < COUNT; i++) digest = digest * 31 + idOf(holders[i].item) + 3 * idOf(items[i]) + 5 * idOf(atomic.get(i));
        System.out.println(sum + " " + digest);
    }
}
