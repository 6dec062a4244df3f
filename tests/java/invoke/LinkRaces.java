// Threads that link a call site at once agree on it, and what linking made goes away with the class's loader.
// needs: tracing
import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.*;

public class LinkRaces {
    static final int THREADS = 4, ROUNDS = 20;

    /** Defined afresh for each round. */
    public record Sites(int number) implements Callable<List<Object>> {
        static int twice(int x) { return 2 * x; }

        public List<Object> call() {
            Runnable stateless = () -> {};
            try {
                MethodHandle twice = MethodHandles.lookup().findStatic(Sites.class, "twice", MethodType.methodType(int.class, int.class));
                return List.of(stateless, "n" + number, hashCode(), (int) twice.invokeExact(number));
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        }
    }

    static WeakReference<OneShotLoader> race(byte[] bytes, int round) throws Exception {
        OneShotLoader loader = new OneShotLoader();
        Callable<?> sites = (Callable<?>) loader.define(bytes).getConstructor(int.class).newInstance(round);
        CyclicBarrier start = new CyclicBarrier(THREADS);
        List<FutureTask<List<?>>> tasks = new ArrayList<>();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) {
            tasks.add(new FutureTask<>(() -> { start.await(); return (List<?>) sites.call(); }));
            threads.add(new Thread(tasks.get(i)));
            threads.get(i).start();
        }
        for (Thread thread : threads)
            thread.join();
        for (FutureTask<List<?>> task : tasks)
            if (!task.get().equals(List.of(tasks.get(0).get().get(0), "n" + round, round, 2 * round)))
                System.out.println("round " + round + " gave " + task.get());
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws Exception {
        List<WeakReference<OneShotLoader>> loaders = new ArrayList<>();
        byte[] bytes = ClassFiles.read("LinkRaces$Sites");
        for (int round = 0; round < ROUNDS; round++) {
            loaders.add(race(bytes, round));
            System.gc();
        }
        System.gc();
        System.out.println("loaders left: " + loaders.stream().filter(loader -> loader.get() != null).count());
    }
}
