// Exception tables, finally, VM-raised exceptions with their messages, and stack trace line numbers.
import java.util.*;

public class Exceptions {
    static final StringBuilder log = new StringBuilder();
    static Exceptions none;
    Exceptions next; int[] data; long size;

    record Resource(String name) implements AutoCloseable {
        public void close() { log.append(" close-").append(name); throw new IllegalStateException(name); }
    }
    static int overridden() { try { throw new Error(); } finally { return 2; } }
    static int saved() { int x = 1; try { return x; } finally { x = 5; log.append(x); } }
    static int loops() {
        int n = 0;
        outer: for (int i = 0; i < 4; i++) {
            try {
                try { if (i == 1) continue; if (i == 2) throw new ArithmeticException(); if (i == 3) break outer; n += 1; }
                catch (ArithmeticException e) { n += 10; throw new IllegalArgumentException(); }
                catch (IllegalArgumentException e) { n += 1000000; }
                finally { n += 100; }
            } catch (RuntimeException e) { n += 1000; }
        }
        return n;
    }
    static synchronized void throwLocked() { synchronized (log) { throw new IllegalStateException("locked"); } }
    static void depth(int n) {
        if (n == 0)
            throw new UnsupportedOperationException("deep");
        depth(n - 1);
    }
    static void attempt(Runnable r) {
        try { r.run(); System.out.println("no exception"); }
        catch (ArrayStoreException e) { System.out.println(e.getClass().getName()); }
        catch (RuntimeException e) { System.out.println(e + " @" + e.getStackTrace()[0].getMethodName().replaceAll("\\$.*", "")); }
    }

    public static void main(String[] args) {
        System.out.println(overridden() + " " + saved() + " " + loops());
        try (Resource a = new Resource("a"); Resource b = new Resource("b")) { throw new RuntimeException("body"); }
        catch (RuntimeException e) { System.out.println(e.getMessage() + Arrays.toString(e.getSuppressed()) + log); }
        try { throwLocked(); } catch (IllegalStateException e) { System.out.println(Thread.holdsLock(log) + " " + Thread.holdsLock(Exceptions.class)); }
        try { depth(2); } catch (RuntimeException e) { e.printStackTrace(System.out); }
        Exceptions x = new Exceptions();
        attempt(() -> none.size++);
        attempt(() -> x.next.size = 4);
        attempt(() -> x.data[0] = 1);
        attempt(() -> System.out.println(x.data.length));
        attempt(() -> x.next.toString());
        attempt(() -> { synchronized (none) { x.size++; } });
        attempt(() -> { throw null; });
        attempt(() -> { int n = new HashMap<String, Integer>().get("k"); });
        attempt(() -> { long[] a = new long[3]; a[3] = 1; });
        attempt(() -> { byte[] a = new byte[3]; a[Integer.MIN_VALUE]++; });
        attempt(() -> { Object[] a = new String[1]; a[0] = 1; });
        attempt(() -> { Object[][] a = new Number[1][]; a[0] = new Integer[0]; a[0] = new Object[0]; });
        attempt(() -> { Object a = new int[-2]; });
        attempt(() -> { Object a = new int[0][-3]; });
        attempt(() -> { Object o = "s"; Integer n = (Integer) o; });
        attempt(() -> x.size = 1 / (int) x.size);
        long[][][] cube = new long[2][3][];
        System.out.println(Arrays.deepToString(cube) + Arrays.deepToString(new char[2][0][5]) + cube.getClass().getName() + (cube[0] != cube[1]));
    }
}
