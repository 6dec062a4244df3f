// Threads that race to load, define and initialize the same classes.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;

public class LoadRaces {
    public static final AtomicInteger initializations = new AtomicInteger();
    public interface Named { default String name() { return "a constant"; } }
    public static class Base { static { initializations.incrementAndGet(); } }
    public static class Leaf extends Base implements Named, Supplier<Object> {
        static final Object SHARED = new Leaf[0][0];
        public Object get() { return List.of(SHARED, name(), SHARED.getClass()); }
    }
    static final int THREADS = 4;
    static final ExecutorService pool = Executors.newFixedThreadPool(THREADS);

    // Takes no lock of its own, and so relies on the VM's.
    static class Serial extends ClassLoader {
        @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (!name.startsWith("LoadRaces$")) return super.loadClass(name);
            if (!Thread.holdsLock(this)) throw new AssertionError("unlocked");
            byte[] b = ClassFiles.read(name);
            return defineClass(name, b, 0, b.length);
        }
    }
    // Lets definitions race, and takes the winner's.
    static class Racing extends ClassLoader {
        static { registerAsParallelCapable(); }
        final AtomicInteger defined = new AtomicInteger();
        @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (!name.startsWith("LoadRaces$")) return super.loadClass(name);
            if (Thread.holdsLock(this)) throw new AssertionError("locked");
            byte[] b = ClassFiles.read(name);
            try { Class<?> c = defineClass(name, b, 0, b.length); defined.incrementAndGet(); return c; }
            catch (LinkageError e) { return findLoadedClass(name); }
        }
    }

    static int distinctResults(Callable<Object> task) throws Exception {
        CyclicBarrier start = new CyclicBarrier(THREADS);
        Set<Object> results = new HashSet<>();
        for (Future<Object> result : pool.invokeAll(Collections.<Callable<Object>>nCopies(THREADS, () -> { start.await(); return task.call(); })))
            results.add(result.get());
        return results.size();
    }
    static int race(ClassLoader loader) throws Exception {
        return distinctResults(() -> ((Supplier<?>) Class.forName("LoadRaces$Leaf", true, loader).getConstructor().newInstance()).get());
    }

    public static void main(String[] args) throws Exception {
        int results = 0, defined = 0;
        for (int i = 0; i < 100; i++) {
            Racing racing = new Racing();
            results += race(new Serial()) + race(racing);
            defined += racing.defined.get();
            if (i % 25 == 0) System.gc();
        }
        System.out.println("results " + results + ", defined " + defined + ", initialized " + initializations);
        for (String name : List.of("java.util.concurrent.ConcurrentSkipListSet", "java.time.chrono.HijrahDate", "[[Ljava.util.Scanner;", "java.sql.Timestamp"))
            System.out.println(name + " " + distinctResults(() -> Class.forName(name, false, LoadRaces.class.getClassLoader())));
        pool.shutdown();
    }
}
