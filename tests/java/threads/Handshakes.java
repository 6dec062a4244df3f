// One thread is looked at while the others run: its stack, and who owns the lock that it wants. Looking in a loop does
// not starve it, and it may start or end at any moment.
import java.lang.management.*;

public class Handshakes {
    static final Object wanted = new Object(), first = new Object(), second = new Object();
    static volatile boolean done;
    static volatile long turns;

    static void churnLocks() { while (!done) synchronized (first) { synchronized (second) { synchronized (first) { turns++; } } } }

    public static void main(String[] args) throws Exception {
        Thread owner = Threads.start(() -> { synchronized (wanted) { churnLocks(); } });
        while (turns == 0) Thread.yield();
        Thread blocked = Threads.start(() -> { synchronized (wanted) {} });
        Threads.await(blocked, Thread.State.BLOCKED);
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        int rightOwners = 0, rightStacks = 0;
        for (int i = 0; i < 1000; i++) if (bean.getThreadInfo(blocked.getId(), 5).getLockOwnerId() == owner.getId()) rightOwners++;
        for (int i = 0; i < 20; i++) {
            String top;
            long seen = turns;
            do top = owner.getStackTrace()[0].getMethodName(); while (turns == seen);
            if (top.equals("churnLocks")) rightStacks++;
        }
        done = true;
        blocked.join();
        System.out.println("owners " + rightOwners + ", stacks " + rightStacks);

        int emptyAfterwards = 0;
        for (int i = 0; i < 100; i++) {
            Thread brief = Threads.start(() -> {});
            while (brief.isAlive()) { brief.getStackTrace(); bean.getThreadInfo(brief.getId()); }
            if (brief.getStackTrace().length == 0 && bean.getThreadInfo(brief.getId()) == null) emptyAfterwards++;
        }
        System.out.println("ended " + emptyAfterwards);
    }
}
