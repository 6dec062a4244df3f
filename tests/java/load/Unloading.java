// Thousands of throw-away loaders are unloaded with their statics, while those still in use survive.
// needs: tracing
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.function.IntSupplier;

public class Unloading {
    public static class Payload implements IntSupplier {
        static final int[] ballast = new int[16 * 1024];
        public int getAsInt() { return ++ballast[ballast.length - 1]; }
    }
    static final byte[] code = ClassFiles.read("Unloading$Payload");
    static final List<WeakReference<ClassLoader>> dropped = new ArrayList<>();
    static final List<IntSupplier> kept = new ArrayList<>();

    static int once(int i) throws Exception {
        OneShotLoader loader = new OneShotLoader();
        IntSupplier payload = (IntSupplier) loader.define(code).getConstructor().newInstance();
        if (i % 100 == 0) kept.add(payload); else dropped.add(new WeakReference<>(loader));
        return payload.getAsInt();
    }
    static int survivors() { int n = 0; for (WeakReference<ClassLoader> r : dropped) if (!r.refersTo(null)) n++; return n; }

    public static void main(String[] args) throws Exception {
        int total = 0;
        for (int i = 0; i < 3000; i++) total += once(i);
        System.gc();
        System.out.println("first calls " + total + ", dropped " + dropped.size() + ", still loaded " + survivors());
        total = 0;
        for (IntSupplier payload : kept) total += payload.getAsInt();
        System.out.println("second calls " + total + " " + kept.get(3).getClass().getClassLoader().getClass().getName());
    }
}
