// Compiled frames overflow the stack as cleanly as interpreted ones, and can be deoptimised when it is nearly full.
public class DeepStacks {
    static final Object LOCK = new Object();
    static int entered, left, surprises;
    static class Base { int one() { return 1; } }
    static class Sub extends Base { @Override int one() { return 2; } }
    static Base base = new Base();

    static void counted(int n) { entered++; try { if (n != 0) counted(n - 1); } finally { left++; } }
    static synchronized void locked(int n) { synchronized (LOCK) { if (n != 0) locked(n - 1); } }

    // The interpreter needs far more room for these frames than the compiler, which inlines them and drops the locals.
    static long wide(int n, long a, long b, long c, long d, long e, long f) { long g = a, h = b, i = c, j = d; return wider(n, g, h, i, j) + 1; }
    static long wider(int n, long a, long b, long c, long d) { long e = a, f = b, g = c, h = d; return climb(n - 1) + e + f + g + h; }
    static long climb(int n) {
        if (n == 0) return 0;
        try {
            return wide(n, 0, 0, 0, 0, 0, 0);
        } catch (StackOverflowError e) {
            surprises++;
            return 0;
        }
    }

    static int invalidated(int n, boolean loads) throws Exception {
        if (n == 0 && loads) base = (Base) Class.forName("DeepStacks$Sub").getDeclaredConstructor().newInstance();
        return n == 0 ? 0 : invalidated(n - 1, loads) + base.one();
    }

    public static void main(String[] args) throws Exception {
        Hot.repeat(() -> { counted(5); locked(5); return climb(5) + invalidated(5, false); });
        for (int round = 0; round < 3; round++) {
            try { counted(-1); } catch (StackOverflowError e) { System.out.println((entered == left) + " " + e.getStackTrace().length + " " + e.getStackTrace()[9]); }
            try { locked(-1); } catch (StackOverflowError e) { System.out.println(Thread.holdsLock(LOCK) + " " + Thread.holdsLock(DeepStacks.class)); }
            System.out.println((climb(-1) > 500) + " " + surprises);
        }
        System.out.println(invalidated(3000, true));
    }
}
