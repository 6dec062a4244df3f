// A deleted local reference lets go of its object and gives its slot back, whichever frame it is of; and a thread may
// hold millions.
// flags: -Xmx32m
// needs: tracing
// native: local_references.c
import java.lang.ref.WeakReference;

public class LocalReferences {
    static WeakReference<Object> watcher;

    static native int slotsUsedDeletingFromInnerFrames(int times);
    static native boolean popLetsGoAfterOuterDelete();
    static native boolean deleteLetsGoOfArgument(Object argument);
    synchronized native void deleteReceiver();
    static native int intactAmong(int count, Object first, Object second);

    static Object watched() { Object object = new Object(); watcher = new WeakReference<>(object); return object; }
    static boolean isCollected() { System.gc(); return watcher.get() == null; }
    // Concatenation keeps its floats in handles, which now lie beyond the millions.
    static void collect(double number) { System.gc(); System.out.println("floats " + number + " " + (float) (number * 2)); }

    public static void main(String[] args) {
        System.loadLibrary("local_references");
        System.out.println("slots are reused " + (slotsUsedDeletingFromInnerFrames(100_000) < 100));
        System.out.println("popped " + popLetsGoAfterOuterDelete());
        System.out.println("argument " + deleteLetsGoOfArgument(watched()));
        LocalReferences receiver = new LocalReferences();
        receiver.deleteReceiver();
        System.out.println("still locked " + Thread.holdsLock(receiver));
        System.out.println("intact " + intactAmong(4_500_000, new Object(), new Object()));
        System.out.println("intact " + intactAmong(100_000, new Object(), new Object()));
    }
}
