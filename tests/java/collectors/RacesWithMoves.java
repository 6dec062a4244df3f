// Locks, hashes, compare-and-set, copies, weak references, interning, call sites, class unloading and stack traces all
// race with a collector that runs its cycles back to back, in code that is compiled meanwhile.
// collectors: shenandoah lxr
// flags: -Xmx32m -XX:InitiatingHeapOccupancyPercent=0 -XX:RetranslateThreshold=10 -XX:CompileThreshold=100
import java.lang.invoke.*;
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.IntSupplier;

public class RacesWithMoves {
    static final int CELLS = 500, LOCKERS = 3, LOCKINGS = 100_000;

    public static class Guest implements IntSupplier {
        static final int[] TABLE = {1, 2, 3};
        public int getAsInt() { return TABLE[1] + "constant".length(); }
    }

    static class Cell { int count, hash; }

    static final AtomicReferenceArray<Cell> cells = new AtomicReferenceArray<>(CELLS);
    static final AtomicReferenceArray<Reference<String>> names = new AtomicReferenceArray<>(CELLS);
    static final MutableCallSite site = new MutableCallSite(MethodHandles.constant(String.class, "target"));
    static final MethodHandle invoker = site.dynamicInvoker();
    static volatile Object garbage;
    static volatile boolean isOver;

    static void check(boolean holds, String what) {
        if (!holds) throw new AssertionError(what);
    }

    static void lock(Random random) throws InterruptedException {
        int i = random.nextInt(CELLS);
        Cell cell = cells.get(i);
        synchronized (cell) {
            cell.count++;
            check(cell.hash == 0 || cell.hash == System.identityHashCode(cell), "hash");
            cell.hash = System.identityHashCode(cell);
            garbage = new byte[200];
            if (random.nextInt(1000) == 0) cell.wait(1);
            check(cells.compareAndSet(i, cell, cell) && Thread.holdsLock(cell), "identity");
        }
    }

    static void load(Random random) throws Exception {
        Class<?> guest = new OneShotLoader().define(ClassFiles.read("RacesWithMoves$Guest"));
        IntSupplier instance = (IntSupplier) guest.getConstructor().newInstance();
        for (int i = 0; i < 400; i++) check(instance.getAsInt() == 10, "guest");
    }

    static void readWeakly(Random random) {
        int i = random.nextInt(CELLS);
        check(("name" + i).intern() == ("name" + i).intern(), "intern");
        String name = names.get(i) == null ? null : names.get(i).get();
        check(name == null || name.equals("name" + i), "referent");
        if (name == null) names.set(i, new WeakReference<>("name" + i));
    }

    static void copy(Random random) throws Throwable {
        Object[] some = new Object[50];
        Arrays.setAll(some, i -> cells.get(random.nextInt(CELLS)));
        check(Arrays.equals(some, Arrays.copyOf(some.clone(), some.length, Cell[].class)), "copy");
        check(((String) invoker.invokeExact()).startsWith("target"), "call site");
        if (random.nextInt(3000) == 0) site.setTarget(MethodHandles.constant(String.class, "target" + random.nextInt()));
    }

    static void startThread(Random random) throws Exception {
        int[] given = {random.nextInt()};
        FutureTask<Integer> task = new FutureTask<>(() -> given[0]);
        new Thread(task).start();
        Thread.getAllStackTraces();
        check(task.get() == given[0], "thread");
    }

    interface Step { void take(Random random) throws Throwable; }

    static Thread repeat(Step step, int times) {
        Thread thread = new Thread(() -> {
            Random random = new Random(1);
            try {
                for (int i = 0; i < times && !isOver; i++) step.take(random);
            } catch (Throwable e) {
                e.printStackTrace(System.out);
            }
        });
        thread.start();
        return thread;
    }

    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i < CELLS; i++) {
            cells.set(i, new Cell());
            garbage = new byte[1000];
        }
        List<Thread> others = new ArrayList<>(), lockers = new ArrayList<>();
        for (Step step : List.<Step>of(RacesWithMoves::load, RacesWithMoves::readWeakly, RacesWithMoves::copy,
                RacesWithMoves::startThread)) others.add(repeat(step, Integer.MAX_VALUE));
        for (int i = 0; i < LOCKERS; i++) lockers.add(repeat(RacesWithMoves::lock, LOCKINGS));
        for (Thread thread : lockers) thread.join();
        isOver = true;
        for (Thread thread : others) thread.join();
        int total = 0;
        for (int i = 0; i < CELLS; i++) total += cells.get(i).count;
        System.out.println(total);
    }
}
