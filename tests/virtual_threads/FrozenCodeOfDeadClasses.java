// The search for frozen frames frees the replaced code of classes that a concurrent trace is just finding dead.
import java.io.InputStream;
import java.lang.invoke.*;

public class FrozenCodeOfDeadClasses {
    public static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 0));
    public static final MethodHandle CURRENT = SITE.dynamicInvoker();
    public static long sum;
    public static volatile Object sink;

    public static class Step implements Runnable {
        static final Object CONSTANT = new Object();

        public void run() {
            try {
                sink = CONSTANT;
                Thread.yield();
                sum += (int) CURRENT.invokeExact();
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        }
    }

    public static void main(String[] args) throws Throwable {
        byte[] code;
        try (InputStream in = ClassLoader.getSystemResourceAsStream("FrozenCodeOfDeadClasses$Step.class")) {
            code = in.readAllBytes();
        }
        for (int round = 1; round <= 400; round++) {
            Runnable step = (Runnable) new OneShotLoader().define(code).getConstructor().newInstance();
            Virtual.start(() -> { for (int i = 0; i < 10; i++) step.run(); }).join();
            SITE.setTarget(MethodHandles.constant(int.class, round));
            for (int i = 0; i < 300; i++) sink = new byte[1000];
        }
        System.out.println(sum);
    }
}
