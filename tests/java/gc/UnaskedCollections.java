// With no System.gc() to stop a concurrent cycle, old objects which threads take back from weak references
// and finalizers stay whole, and old class loaders and their classes go.
// flags: -Xmx24m
// needs: tracing
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.IntSupplier;

public class UnaskedCollections {
    static final int THREADS = 3, SLOTS = 1500, ROUNDS = 40_000;
    static final AtomicInteger broken = new AtomicInteger(), revived = new AtomicInteger(), cleared = new AtomicInteger();
    static final BlockingQueue<Parcel> finalized = new ArrayBlockingQueue<>(64);
    static final ReferenceQueue<Object> unloaded = new ReferenceQueue<>();
    static final Queue<Reference<?>> loaders = new ConcurrentLinkedQueue<>();

    public static class Guest implements IntSupplier {
        static final int[] answer = {42};
        public int getAsInt() { return answer[0]; }
    }

    static class Loader extends OneShotLoader {
        IntSupplier guest(byte[] code) throws Exception {
            loaders.add(new PhantomReference<>(this, unloaded));
            return (IntSupplier) define(code).getConstructor().newInstance();
        }
    }

    static class Parcel {
        final int number;
        final int[] contents = new int[150];
        IntSupplier guest;
        Parcel(int number) { Arrays.fill(contents, this.number = number); }
        void check() {
            if (contents[0] != number || contents[149] != number || guest != null && guest.getAsInt() != 42) broken.incrementAndGet();
        }
    }

    static class Phoenix extends Parcel {
        Phoenix(int number) { super(number); }
        @Override @SuppressWarnings("deprecation") protected void finalize() { finalized.offer(this); }
    }

    static Void churn(int seed, byte[] code) throws Exception {
        Random random = new Random(seed);
        Parcel[] strong = new Parcel[SLOTS];
        List<Reference<Parcel>> weak = new ArrayList<>(Collections.nCopies(SLOTS, null));
        for (int round = 0; round < ROUNDS; round++) {
            int here = random.nextInt(SLOTS), there = random.nextInt(SLOTS);
            if (strong[here] != null) {
                strong[here].check();
                weak.set(here, round % 16 == 0 ? new SoftReference<>(strong[here]) : new WeakReference<>(strong[here]));
            }
            Parcel parcel = round % 4 == 0 && weak.get(there) != null ? weak.get(there).get() : round % 4 == 1 ? finalized.poll() : null;
            if (parcel != null) revived.incrementAndGet();
            else {
                if (round % 4 == 0 && weak.get(there) != null) cleared.incrementAndGet();
                parcel = round % 50 == 2 ? new Phoenix(round) : new Parcel(round);
                if (round % 200 == 3) parcel.guest = new Loader().guest(code);
            }
            strong[here] = parcel;
        }
        return null;
    }

    public static void main(String[] arguments) throws Exception {
        byte[] code = ClassFiles.read("UnaskedCollections$Guest");
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        List<Callable<Void>> jobs = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) { int seed = i; jobs.add(() -> churn(seed, code)); }
        do for (Future<Void> done : pool.invokeAll(jobs)) done.get();
        while (unloaded.poll() == null);
        pool.shutdown();
        System.out.println("a loader went; broken " + broken + ", some revived " + (revived.get() > 0) + ", some cleared " + (cleared.get() > 0));
    }
}
