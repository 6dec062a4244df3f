// Another thread sees a compiled thread's inlined frames, and each monitor in the frame that locked it.
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.locks.LockSupport;

public class ThreadDumps {
    static class Outer {}
    static class Local {}
    static class Contended {}
    static final Object OUTER = new Outer(), CONTENDED = new Contended();
    static final ThreadDumps SELF = new ThreadDumps();
    static volatile boolean goesOn, isWarm;
    static volatile int spins;

    static void spin() { while (!goesOn) spins++; }
    static void block() { synchronized (CONTENDED) { spins++; } }
    static void park() { LockSupport.unpark(isWarm ? null : Thread.currentThread()); do LockSupport.park(); while (!goesOn); }

    synchronized void inner(Runnable stop) { stop.run(); }
    static void middle(Runnable stop) { synchronized (new Local()) { SELF.inner(stop); } }
    static void outer(Runnable stop) { synchronized (OUTER) { middle(stop); } }

    static void show(Runnable stop, Thread.State state) throws Exception {
        goesOn = true;
        isWarm = false;
        for (int i = 0; i < Hot.TIMES; i++) outer(stop);
        goesOn = false;
        isWarm = true;
        spins = 0;
        Thread thread = new Thread(() -> outer(stop));
        ThreadInfo info;
        synchronized (CONTENDED) {
            thread.start();
            while (thread.getState() != state || state == Thread.State.RUNNABLE && spins < 100_000) Thread.yield();
            info = ManagementFactory.getThreadMXBean().getThreadInfo(new long[] {thread.getId()}, true, false)[0];
            goesOn = true;
        }
        LockSupport.unpark(thread);
        thread.join();
        System.out.println(state + " on " + (info.getLockInfo() == null ? null : info.getLockInfo().getClassName()));
        for (StackTraceElement frame : info.getStackTrace())
            if (frame.getClassName().equals("ThreadDumps")) System.out.println("    " + frame);
        for (MonitorInfo monitor : info.getLockedMonitors())
            if (!monitor.getClassName().endsWith("Local")) // As in HotSpot, an object that was removed is not listed.
                System.out.println("    " + monitor.getClassName() + " locked in " + monitor.getLockedStackFrame().getMethodName());
    }

    public static void main(String[] args) throws Exception {
        show(ThreadDumps::spin, Thread.State.RUNNABLE);
        show(ThreadDumps::block, Thread.State.BLOCKED);
        show(ThreadDumps::park, Thread.State.WAITING);
    }
}
