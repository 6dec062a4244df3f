import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;

/** Four objects, each held by a reference of another strength, and one that its finalizer rescues. */
public class References {
    static class Thing {
        final String name;

        Thing(String name) {
            this.name = name;
        }
    }

    static class Phoenix {
        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            rescued = this;
        }
    }

    static volatile Phoenix rescued;

    public static void main(String[] args) throws InterruptedException {
        Thing strong = new Thing("Strong");
        var soft = new SoftReference<>(new Thing("Soft"));
        var weak = new WeakReference<>(new Thing("Weak"));
        var phantom = new PhantomReference<>(new Thing("Phantom"), (ReferenceQueue<Thing>) null);
        new Phoenix();
        System.gc();
        while (rescued == null)
            Thread.sleep(1);

        Thread.sleep(50); // The finalizer returns.
        rescued = null;
        System.gc();

        try {
            byte[] tooLarge = new byte[1 << 30];
        } catch (OutOfMemoryError expected) {
            // Soft references are cleared before this is thrown.
        }
    }
}
