// A loader which is not parallel capable, and waits on itself, is still asked for each name once.
import java.util.*;
import java.util.concurrent.*;

public class YieldingLoader extends ClassLoader {
    static class Wanted {}
    final CountDownLatch entered = new CountDownLatch(1);
    int requests;

    @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
        if (!name.endsWith("$Wanted")) return super.loadClass(name);
        try {
            if (requests++ == 0) {
                entered.countDown();
                wait(); // The VM notifies when a second thread wants the name.
            }
            byte[] bytes = ClassFiles.read(name);
            return defineClass(name, bytes, 0, bytes.length);
        } catch (InterruptedException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    static void race(int followers, boolean interrupted) throws Exception {
        YieldingLoader loader = new YieldingLoader();
        Callable<Class<?>> load = () -> Class.forName("YieldingLoader$Wanted", false, loader);
        ExecutorService pool = Executors.newCachedThreadPool();
        Future<Class<?>> first = pool.submit(load);
        loader.entered.await();
        Callable<String> follow = () -> {
            if (interrupted) Thread.currentThread().interrupt();
            Class<?> found = load.call();
            return "interrupted " + Thread.interrupted() + ", same class " + (found == first.get());
        };
        for (Future<String> result : pool.invokeAll(Collections.nCopies(followers, follow)))
            System.out.println(result.get());
        System.out.println("requests " + loader.requests);
        pool.shutdown();
    }

    public static void main(String[] args) throws Exception {
        race(1, false);
        race(3, false);
        race(1, true);
    }
}
