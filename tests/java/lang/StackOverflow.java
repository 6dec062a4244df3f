// StackOverflowError is recoverable: plain, with monitors held, through reflection and in other threads.
import java.lang.reflect.*;

public class StackOverflow {
    static int entered, left;
    static final Object lock = new Object();
    static Method self;

    static void plain() { entered++; try { plain(); } finally { left++; } }
    static synchronized void locked() { synchronized (lock) { locked(); } }
    static long wide(long a, double b, long c, double d, Object e) { return wide(a + 1, b, c, d, new int[1]) + a + c; }
    public static void reflective() throws Throwable {
        try { self.invoke(null); } catch (InvocationTargetException e) { throw e.getCause(); }
    }
    static int sum(int n) { return n == 0 ? 0 : n + sum(n - 1); }
    static class Bottomless { static int value = sum(-1); }

    static void rounds(String where) {
        for (int round = 0; round < 3; round++) {
            entered = left = 0;
            try { plain(); } catch (StackOverflowError e) {
                System.out.println(where + " balanced " + (entered == left) + " deep " + (entered > 1000) + " trace " + e.getStackTrace().length + " " + e.getStackTrace()[5].getMethodName());
            }
        }
        try { locked(); } catch (StackOverflowError e) { System.out.println("locks " + Thread.holdsLock(lock) + " " + Thread.holdsLock(StackOverflow.class)); }
        try { wide(0, 0, 0, 0, null); } catch (StackOverflowError e) { System.out.println("wide " + e.getMessage()); }
        System.out.println("still works " + sum(3000));
    }

    public static void main(String[] args) throws Exception {
        rounds("main");
        Thread other = new Thread(() -> rounds("other"));
        other.start(); other.join();
        self = StackOverflow.class.getMethod("reflective");
        try { reflective(); } catch (Throwable t) {
            while (t.getCause() != null) t = t.getCause();
            System.out.println("reflective " + t.getClass().getName());
        }
        for (int i = 0; i < 2; i++) {
            try { System.out.println(Bottomless.value); } catch (Error e) { System.out.println("initializer " + e.getClass().getName()); }
        }
    }
}
