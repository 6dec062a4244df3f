// If there is no room to rebuild removed objects, the method throws OutOfMemoryError and leaves no lock held.
// flags: -Xmx16m
public class RebuiltInFullHeap {
    static final Object LOCK = new Object();
    static Object escaped;

    static long work(long x, boolean rare) {
        long[] a = {x, x, x, x, x, x, x, x}, b = {x, x, x, x, x, x, x, x};
        Object[] both = {a, b};
        synchronized (LOCK) {
            synchronized (a) {
                if (rare) for (;;) escaped = new Object[] {escaped, both};
            }
        }
        return a[1] + b[2];
    }

    public static void main(String[] args) {
        System.out.println(Hot.repeat(() -> work(4, false)));
        boolean ranOut = false;
        FullHeap.fill(0);
        try {
            work(4, true);
        } catch (OutOfMemoryError e) {
            ranOut = true;
        }
        escaped = FullHeap.chain = null;
        System.out.println(ranOut + " " + Thread.holdsLock(LOCK) + " " + Hot.repeat(() -> work(5, false)));
    }
}
