// While one thread stays in a JNI critical region, the others can be inspected and stopped, and they keep running even
// when a collection is waiting for the region. If any of that waited too, the test would hang. The VM then exits from
// inside a second region.
// flags: -Xms64m -Xmx64m
// native: long_critical_region.c
import java.lang.management.*;

public class LongCriticalRegion {
    static volatile long beats;

    // Adds one to each element, in a region that lasts until `letGo`.
    static native void incrementSlowly(int[] array);
    static native void awaitInside();
    static native void letGo();

    static boolean isIn(Thread thread, String method) {
        StackTraceElement[] stack = thread.getStackTrace();
        return stack.length > 0 && stack[0].getMethodName().equals(method);
    }

    static void inspect(ThreadMXBean bean, Thread thread) {
        thread.getStackTrace();
        Thread.getAllStackTraces();
        bean.getThreadInfo(thread.getId(), 10);
        bean.findDeadlockedThreads();
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("long_critical_region");
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        Thread beat = new Thread(() -> { for (;;) { beats++; Thread.yield(); } });
        beat.setDaemon(true);
        beat.start();
        inspect(bean, beat);
        System.gc(); // So that nothing below has to collect in order to allocate.

        int[] array = new int[1000];
        Thread holder = Threads.start(() -> incrementSlowly(array));
        awaitInside();
        inspect(bean, beat);
        bean.dumpAllThreads(true, true);
        System.out.println("the holder is in its region " + isIn(holder, "incrementSlowly"));

        Thread collector = Threads.start(System::gc);
        while (collector.isAlive() && !isIn(collector, "gc")) Thread.yield();
        for (int i = 0; i < 10; i++) {
            for (long seen = beats; beats == seen; ) Thread.yield();
            inspect(bean, beat);
        }
        System.out.println("the others ran on");
        letGo();
        holder.join();
        collector.join();
        System.out.println("sum " + java.util.Arrays.stream(array).sum());

        Threads.start(() -> incrementSlowly(array));
        awaitInside();
        System.exit(7);
    }
}
