// Thread counts, meters, ThreadInfo, held locks and deadlocks.
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

public class ThreadBeans {
    static final com.sun.management.ThreadMXBean bean = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    static class First {}
    static class Second {}
    static volatile Object sink;

    static Thread start(String name, Runnable body) { Thread thread = new Thread(body, name); thread.setDaemon(true); thread.start(); return thread; }
    static void meet(CountDownLatch latch) { latch.countDown(); while (latch.getCount() > 0) Thread.yield(); }
    static List<String> classes(LockInfo[] locks) { return Arrays.stream(locks).map(LockInfo::getClassName).toList(); }

    static void describe(long[] ids) {
        Arrays.sort(ids);
        for (ThreadInfo info : bean.getThreadInfo(ids, true, true))
            System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName() + " of " + info.getLockOwnerName()
                + ", holds " + classes(info.getLockedMonitors()) + classes(info.getLockedSynchronizers()) + ", counted " + (info.getBlockedCount() + info.getWaitedCount() > 0));
    }

    static void meters() throws Exception {
        long id = Thread.currentThread().getId(), allocated = bean.getCurrentThreadAllocatedBytes(), total = bean.getTotalThreadAllocatedBytes();
        for (int i = 0; i < 1000; i++) sink = new byte[984];
        long grown = bean.getThreadAllocatedBytes(id) - allocated;
        System.out.println("allocated " + (grown >= 1_000_000 && grown < 1_100_000) + " " + (bean.getTotalThreadAllocatedBytes() - total >= 1_000_000));
        long user = bean.getThreadUserTime(id), cpu = bean.getCurrentThreadCpuTime();
        System.out.println("cpu " + (user >= 0 && cpu > 0 && bean.getThreadCpuTime(new long[] {id})[0] >= cpu));
        Thread ended = start("ended", () -> {});
        ended.join();
        System.out.println("ended " + bean.getThreadInfo(ended.getId()) + " " + bean.getThreadCpuTime(ended.getId()) + " " + bean.getThreadAllocatedBytes(new long[] {ended.getId(), id})[0]);
    }

    static void waiting() throws Exception {
        bean.setThreadContentionMonitoringEnabled(true);
        First lock = new First();
        Thread waiter = start("waiter", () -> { synchronized (lock) { try { lock.wait(); } catch (InterruptedException e) { return; } } });
        Threads.await(waiter, Thread.State.WAITING);
        Thread.sleep(30);
        ThreadInfo info = bean.getThreadInfo(waiter.getId(), 1);
        System.out.println(info.getThreadState() + " " + info.getLockInfo().getClassName() + " " + info.getLockOwnerId() + " " + info.getWaitedCount() + " " + (info.getWaitedTime() >= 20)
            + " " + info.getStackTrace().length + " " + info.getStackTrace()[0].getMethodName() + " " + bean.getThreadInfo(waiter.getId()).getStackTrace().length);
        waiter.interrupt();
        waiter.join();
    }

    static synchronized void lockClass(Object first, Object second) { synchronized (first) { new ThreadBeans().lockThis(second); } }
    synchronized void lockThis(Object second) { passThrough(second); }
    void passThrough(Object second) { lockLast(second); sink = this; }
    void lockLast(Object second) {
        synchronized (second) {
            for (MonitorInfo monitor : bean.getThreadInfo(new long[] {Thread.currentThread().getId()}, true, false)[0].getLockedMonitors())
                frames.add(monitor.getClassName() + " in " + monitor.getLockedStackFrame().getMethodName());
        }
        sink = this;
    }
    static final Set<String> frames = new TreeSet<>();

    public static void main(String[] args) throws Exception {
        meters();
        waiting();
        lockClass(new First(), new Second());
        System.out.println(frames);
        System.out.println("deadlocks " + bean.findDeadlockedThreads() + " " + bean.findMonitorDeadlockedThreads());
        long started = bean.getTotalStartedThreadCount();
        Object first = new First(), second = new Second(), third = new Second();
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch latch = new CountDownLatch(4);
        Thread a = start("a", () -> { synchronized (first) { meet(latch); synchronized (second) { sink = second; } } });
        Thread b = start("b", () -> { synchronized (second) { meet(latch); synchronized (first) { sink = first; } } });
        Thread c = start("c", () -> { lock.lock(); meet(latch); synchronized (third) { sink = third; } });
        Thread d = start("d", () -> { synchronized (third) { meet(latch); lock.lock(); } });
        for (long[] ids; (ids = bean.findDeadlockedThreads()) == null || ids.length < 4;) Thread.yield();
        describe(bean.findDeadlockedThreads());
        System.out.println("on monitors alone " + bean.findMonitorDeadlockedThreads().length);
        bean.resetPeakThreadCount();
        System.out.println("counts " + (bean.getTotalStartedThreadCount() - started) + " " + (bean.getThreadCount() == bean.getAllThreadIds().length) + " " + (bean.getThreadCount() - bean.getDaemonThreadCount())
            + " " + (bean.getPeakThreadCount() == bean.getThreadCount()) + " " + (bean.dumpAllThreads(false, false).length == bean.getThreadCount()));
    }
}
