// A loader constraint names the class of a loader that has been dropped. Another loader breaks it again and again, until
// a concurrent cycle has unloaded that class. No error's message may describe a loader that the cycle has found dead.
// collectors: shenandoah
// flags: -Xmx32m -XX:InitiatingHeapOccupancyPercent=0 -XX:ShenandoahGarbageThreshold=0
import java.util.concurrent.locks.LockSupport;

public class ConstraintOfDeadLoader {
    public static class Token {}
    public static class Shared { public static Token make() { return null; } }
    public static class Caller implements Runnable { public void run() { Shared.make(); } }

    static final String PREFIX = "ConstraintOfDeadLoader$";
    static final byte[] TOKEN = ClassFiles.read(PREFIX + "Token");

    static class Own extends ClassLoader {
        Own(ClassLoader parent) { super(parent); }
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }

        /** Binds this loader and its parent to agree on Token, which neither has loaded. */
        Own constrained() throws Exception {
            ((Runnable) define(ClassFiles.read(PREFIX + "Caller")).getConstructor().newInstance()).run();
            return this;
        }
    }

    static boolean definesToken(Own loader) {
        try {
            return loader.define(TOKEN) != null;
        } catch (LinkageError e) {
            if (e.getMessage().contains("previously loaded by 'bootstrap'")) throw e;
            return false;
        }
    }

    /** Stacks are scanned between the pause that finds a loader dead and its unloading, so deep ones widen that gap. */
    static void idleAtDepth(int depth) {
        if (depth > 0) idleAtDepth(depth - 1);
        while (true) LockSupport.park();
    }

    static volatile Own rival;

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 100; i++) {
            Thread idler = new Thread(() -> idleAtDepth(2000));
            idler.setDaemon(true);
            idler.start();
        }
        int refusedCount = 0;
        for (int round = 0; round < 10; round++) {
            Own hub = new Own(ConstraintOfDeadLoader.class.getClassLoader());
            hub.define(ClassFiles.read(PREFIX + "Shared"));
            Own late = new Own(hub).constrained();
            rival = new Own(hub).constrained();
            definesToken(rival);
            if (!definesToken(late)) refusedCount++;
            rival = null;
            while (!definesToken(late)) continue;
        }
        System.out.println(refusedCount + " refused while the rival lived, and then admitted");
    }
}
