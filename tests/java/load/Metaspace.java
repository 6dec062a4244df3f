// Dropped classes make room under a metaspace limit, soft ones too, and kept ones run into it.
// flags: -XX:MaxMetaspaceSize=12m
// needs: tracing
import java.lang.ref.SoftReference;
import java.util.*;

public class Metaspace {
    public static class Payload {
        static int a, b, c, d;
        int one() { return a; } int two() { return b; } int three() { return c; } int four() { return d; }
    }
    static final int MORE_THAN_FIT = 20_000;
    static final byte[] code = ClassFiles.read("Metaspace$Payload");

    static String fill() {
        List<Class<?>> kept = new ArrayList<>();
        try {
            for (int i = 0; i < MORE_THAN_FIT; i++) kept.add(new OneShotLoader().define(code));
            return "no limit";
        } catch (OutOfMemoryError e) {
            kept.clear();
            return e.toString();
        }
    }

    public static void main(String[] args) {
        System.out.println(fill());
        for (int i = 0; i < MORE_THAN_FIT; i++) new OneShotLoader().define(code);
        System.out.println("dropped classes fit");
        List<SoftReference<Class<?>>> soft = new ArrayList<>();
        for (int i = 0; i < MORE_THAN_FIT; i++) soft.add(new SoftReference<>(new OneShotLoader().define(code)));
        System.out.println("soft classes fit, first cleared " + soft.get(0).refersTo(null));
    }
}
