// Compiled code keeps no class loaded, whether it is the class's own or has inlined it, and its space is used again:
// the cache is too small for all of it. A class whose inlined method is running stays loaded.
// needs: tracing
// flags: -XX:ReservedCodeCacheSize=2m
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.function.*;

public class UnloadedCode {
    public static class Payload implements ToIntFunction<Runnable> {
        static final int[] TABLE = {1, 2, 3};
        public int applyAsInt(Runnable during) { during.run(); return TABLE[1] + "constant".length() + new Payload[3].length; }
    }
    // Only a guard names this class, as it inherits the method. The classes that take over its index must fail that guard.
    public static class Lasting implements ToIntFunction<Runnable> { public int applyAsInt(Runnable during) { return 1; } }
    public static class Heir extends Lasting {}
    static final List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
    static ToIntFunction<Runnable> current;
    static final Runnable IDLE = () -> {}, COLLECT = () -> { current = null; System.gc(); };

    static int call(Runnable during) { return current.applyAsInt(during); }
    static int callElsewhere() { return current.applyAsInt(IDLE); }

    @SuppressWarnings("unchecked")
    static void load(String name) throws Exception {
        OneShotLoader loader = new OneShotLoader();
        loaders.add(new WeakReference<>(loader));
        current = (ToIntFunction<Runnable>) loader.define(ClassFiles.read("UnloadedCode$" + name)).getConstructor().newInstance();
    }

    public static void main(String[] args) throws Exception {
        long sum = 0;
        load("Heir");
        for (int i = 0; i < Hot.TIMES; i++) sum += callElsewhere();
        COLLECT.run();
        for (int round = 0; round < 300; round++) {
            load("Payload");
            sum += callElsewhere();
            for (int i = 0; i < Hot.TIMES; i++) sum += call(IDLE);
            if (round % 10 == 0) sum += call(COLLECT);
        }
        COLLECT.run();
        System.out.println(sum + ", still loaded: " + loaders.stream().filter(loader -> !loader.refersTo(null)).count());
    }
}
