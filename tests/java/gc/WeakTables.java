// Interned strings, weak JNI handles and monitors keep nothing alive: each holds several heaps' worth.
// flags: -Xmx16m
// native: weak_handles.c
public class WeakTables {
    static native long newWeakHandle(Object object);
    static native Object readWeakHandle(long handle);

    public static void main(String[] args) throws Exception {
        System.loadLibrary("weak_handles");
        String padding = "x".repeat(1000), kept = padding.concat("kept").intern();
        for (int i = 0; i < 40000; i++) padding.concat(Integer.toString(i)).intern();
        System.out.println("interned " + (padding.concat("kept").intern() == kept));

        long live = newWeakHandle(kept);
        long[] handles = new long[4000];
        for (int i = 0; i < handles.length; i++) handles[i] = newWeakHandle(new byte[10000]);
        System.gc();
        int cleared = 0;
        for (long handle : handles) if (readWeakHandle(handle) == null) cleared++;
        System.out.println("handles cleared " + cleared + " live " + (readWeakHandle(live) == kept));

        for (int i = 0; i < 100; i++) {
            byte[] lock = new byte[400_000];
            synchronized (lock) { lock.wait(1); }
        }
        System.out.println("monitors let go");
    }
}
