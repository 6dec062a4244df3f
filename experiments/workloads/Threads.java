import java.util.concurrent.atomic.AtomicReferenceArray;

/** Many threads allocate lists at once, keep a few each, and swap some with the others through a shared array. */
public class Threads extends Thread {
    static final int THREADS = 32, LISTS = 4_000, LENGTH = 32, KEPT = 200, SHARE_ONE_IN = 16;

    record Cell(Cell next, int value) {}

    static final AtomicReferenceArray<Cell> shared = new AtomicReferenceArray<>(256);

    final int number, lists;
    long sum;

    Threads(int number, int lists) {
        this.number = number;
        this.lists = lists;
    }

    static long total(Cell list) {
        long total = 0;
        for (; list != null; list = list.next) total += list.value;
        return total;
    }

    /** Every list is added up exactly once, by whichever thread drops it, so the grand total is fixed. */
    @Override
    public void run() {
        Cell[] kept = new Cell[KEPT];
        for (int n = 0; n < lists; n++) {
            Cell list = null;
            for (int i = 0; i < LENGTH; i++) list = new Cell(list, number + n + i);
            if (n % SHARE_ONE_IN == 0) list = shared.getAndSet((number * 8 + n / SHARE_ONE_IN) % shared.length(), list);
            sum += total(kept[n % KEPT]);
            kept[n % KEPT] = list;
        }
        for (Cell list : kept) sum += total(list);
    }

    public static void main(String[] args) throws InterruptedException {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        Threads[] threads = new Threads[THREADS];
        for (int number = 0; number < THREADS; number++) threads[number] = new Threads(number, LISTS * scale);
        for (Threads thread : threads) thread.start();
        long sum = 0;
        for (Threads thread : threads) {
            thread.join();
            sum += thread.sum;
        }
        for (int slot = 0; slot < shared.length(); slot++) sum += total(shared.getAndSet(slot, null));
        System.out.println(sum);
    }
}
