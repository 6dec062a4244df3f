// In interpreted code a local keeps its object until it is overwritten, as every textbook experiment assumes.
// needs: tracing
import java.lang.ref.WeakReference;

public class LocalsStayAlive {
    static volatile boolean constructing, finalizedEarly;
    static WeakReference<Object> watched;

    static Object watch() {
        Object object = new int[1];
        watched = new WeakReference<>(object);
        return object;
    }

    static void report(String when) {
        System.gc();
        System.out.println(when + ": " + (watched.get() != null ? "alive" : "cleared"));
    }

    static void neverReadAgain() {
        Object held = watch();
        report("in a local that is never read");
        held = null;
        report("after null is stored");
    }

    static void outOfScope() {
        {
            Object held = watch();
        }
        report("out of scope");
        int reuse = 0;
        report("after its slot is reused");
    }

    static void underWideValue() {
        {
            int first = 0;
            Object held = watch();
        }
        long reuse = 0;
        report("after a long covers its slot");
    }

    static void onOnePathOnly(boolean takes) {
        if (takes) {
            Object held = watch();
        }
        report("set on one of two paths");
    }

    static void argument(Object held) {
        report("in an unused argument");
        held = null;
        report("after the callee lets go");
    }

    static void acrossWarmLoop() {
        Object held = watch();
        for (int i = 0; i < 300_000; i++) {
            Thread.onSpinWait();
        }
        report("after a hot loop");
    }

    static class Finalizable {
        Finalizable() throws InterruptedException {
            constructing = true;
            System.gc();
            System.runFinalization();
            constructing = false;
        }

        @SuppressWarnings({"deprecation", "removal"})
        @Override
        protected void finalize() {
            finalizedEarly |= constructing;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        neverReadAgain();
        outOfScope();
        underWideValue();
        onOnePathOnly(true);
        argument(watch());
        acrossWarmLoop();
        new Finalizable();
        System.out.println("finalized during its constructor: " + finalizedEarly);
    }
}
