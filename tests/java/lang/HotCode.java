// What a program sees stays the same after its methods are translated again and inlined.
import java.lang.ref.WeakReference;
import java.util.*;

public class HotCode {
    static class Base { Base link; int size = 1; int size() { return size; } final int linked() { return link.size(); } }
    static class Late extends Base { @Override int size() { return 100; } }
    static class Lazy { static final int VALUE = announce(); }
    static class Finalized { static final java.util.concurrent.Semaphore done = new java.util.concurrent.Semaphore(0); @Override @SuppressWarnings("deprecation") protected void finalize() { done.release(); } }
    static volatile boolean spinning = true;

    static int announce() { System.out.println("initialised on first use"); return 7; }
    static int outer(Base base) { return base.linked() + 1; }
    static synchronized int divide(int a, int b) { return a / b; }
    static int guarded(int a, int b) { try { return divide(a, b); } catch (ArithmeticException e) { return -1; } }
    static boolean isCollected(Object object) {
        WeakReference<Object> weak = new WeakReference<>(object);
        object = null;
        System.gc();
        return weak.get() == null;
    }

    static void trace(Runnable action) {
        try {
            action.run();
        } catch (NullPointerException e) {
            System.out.println(e.getMessage() + " " + Arrays.stream(e.getStackTrace()).limit(2).map(f -> f.getMethodName() + ":" + f.getLineNumber()).toList());
        }
    }

    public static void main(String[] args) throws Exception {
        Base base = new Base();
        base.link = new Base();
        long sum = 0;
        for (int i = 0; i < 50_000; i++) {
            sum += outer(base) + guarded(i, i % 1000) + (i == 40_000 ? Lazy.VALUE : 0);
            if (i == 30_000) {
                System.out.println("before a subclass is loaded: " + sum);
                base.link = new Late();
            }
        }
        System.out.println(sum + " " + Thread.holdsLock(HotCode.class));
        trace(() -> outer(null));
        trace(() -> outer(new Base()));
        System.out.println("an argument is not kept by its caller: " + isCollected(new Object()));

        for (int i = 0; i < 2000; i++)
            new Finalized();
        System.gc();
        System.runFinalization();
        Finalized.done.acquire(2000);
        System.out.println("finalized " + (2000 + Finalized.done.availablePermits()));

        Thread spinner = new Thread(() -> { for (long i = 0; i >= 0 && spinning; i++) { } });
        spinner.start();
        for (int i = 0; i < 20; i++)
            System.gc();
        spinning = false;
        spinner.join();
    }
}
