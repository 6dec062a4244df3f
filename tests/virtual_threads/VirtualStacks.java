// A virtual thread's stack, seen from inside and outside, and apart from its carrier's; scoped values; thread dumps.
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.locks.LockSupport;
import javax.management.ObjectName;

public class VirtualStacks {
    static final ScopedValue<Integer> VALUE = ScopedValue.newInstance();
    static final Object lock = new Object();
    static volatile boolean released, spins;

    static void show(String what, StackTraceElement[] trace) {
        System.out.println(what + ": " + Virtual.methods(VirtualStacks.class, trace) + ", the carrier's "
                + Arrays.toString(trace).contains("ForkJoinWorkerThread"));
    }

    static void inside() {
        Thread.yield();
        show("throwable", new Throwable().getStackTrace());
        show("walker", StackWalker.getInstance().walk(frames -> frames.map(StackWalker.StackFrame::toStackTraceElement).toArray(StackTraceElement[]::new)));
    }

    static int descend(int depth, Threads.Body body) throws Exception {
        if (depth > 0) return descend(depth - 1, body) + 1;
        body.run();
        return 0;
    }

    static Class<?> caller() {
        Thread.yield();
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass();
    }

    static int descents(StackTraceElement[] trace) { return Collections.frequency(Virtual.methods(VirtualStacks.class, trace), "descend"); }

    static void park() { while (!released) LockSupport.park(); }

    static void spin() { for (spins = true; !released;) Thread.onSpinWait(); }

    static void release(Thread... threads) throws Exception {
        released = true;
        for (Thread thread : threads) LockSupport.unpark(thread);
        Virtual.join(List.of(threads));
        released = spins = false;
    }

    static void deep() throws Exception {
        Thread thread = Virtual.start(() -> descend(700, () -> {
            Thread.yield();
            System.out.println("deep, inside: " + descents(new Throwable().getStackTrace()) + " called by " + caller().getName());
            park();
            released = false;
            spin();
        }));
        Threads.await(thread, Thread.State.WAITING);
        System.out.println("deep, parked: " + descents(thread.getStackTrace()) + " under " + thread.getStackTrace()[0].getMethodName());
        released = true;
        LockSupport.unpark(thread);
        while (!spins) Thread.yield();
        System.out.println("deep, running: " + descents(thread.getStackTrace()));
        release(thread);
    }

    static String command(String name, String... arguments) throws Exception {
        return (String) ManagementFactory.getPlatformMBeanServer().invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"),
                name, new Object[] {arguments}, new String[] {String[].class.getName()});
    }

    static void mounted() throws Exception {
        Thread thread = Virtual.start(() -> { synchronized (lock) { spin(); } });
        while (!spins) Thread.yield();
        show("mounted", thread.getStackTrace());
        Thread carrier = Thread.getAllStackTraces().keySet().stream().filter(each -> thread.toString().endsWith("@" + each.getName())).findAny().get();
        show("its carrier", carrier.getStackTrace());
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(new long[] {carrier.threadId()}, true, false)[0];
        System.out.println("which is " + info.getThreadState() + " for it: " + (info.getLockOwnerId() == thread.threadId()));
        String dump = command("threadPrint");
        System.out.println("Thread.print: " + dump.matches("(?s).*Carrying virtual thread #" + thread.threadId() + "\n.*runContinuation.*Mounted virtual thread #"
                + thread.threadId() + "\n.*VirtualStacks.spin.*- locked.*"));
        release(thread);
    }

    // It may be on a carrier, in the heap, or on its way, each time that we look.
    static void moving() throws Exception {
        Thread thread = Virtual.start(() -> descend(3, () -> { for (spins = true; !released;) Thread.yield(); }));
        while (!spins) Thread.yield();
        Set<Integer> depths = new HashSet<>();
        for (int i = 0; i < 300; i++) depths.add(descents(thread.getStackTrace()));
        System.out.println("moving: " + depths);
        release(thread);
    }

    static void holdAndPark() { synchronized (lock) { park(); } }

    static void enter() { synchronized (lock) { spins = true; } }

    static void await() throws InterruptedException { synchronized (VALUE) { VALUE.wait(); } }

    static void dump() throws Exception {
        Thread holder = Virtual.start(VirtualStacks::holdAndPark), waiter = Virtual.start(VirtualStacks::await);
        Virtual.await(List.of(holder, waiter), Thread.State.WAITING);
        Thread blocked = Virtual.start(VirtualStacks::enter), platform = Threads.start(VirtualStacks::enter);
        Virtual.await(List.of(blocked, platform), Thread.State.BLOCKED);
        System.out.println("deadlocked: " + ManagementFactory.getThreadMXBean().findDeadlockedThreads());
        Path file = Path.of("threads.txt").toAbsolutePath();
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        for (Thread thread : List.of(holder, waiter, blocked))
            Files.readAllLines(file).stream().dropWhile(line -> !line.startsWith("#" + thread.threadId() + " ")).takeWhile(line -> !line.isEmpty())
                    .filter(line -> line.matches("#.*| *- .*|.*VirtualStacks\\.[a-zA-Z]+\\(.*"))
                    .forEach(line -> System.out.println(line.strip().replaceAll("^#\\d+ |^at |@\\w+|\\(.*| \\d{4}-.*", "")));
        Virtual.check(command("threadDumpToFile", "-format=json", "threads.txt").contains("exists"), "an existing file");
        command("threadDumpToFile", "-format=json", "-overwrite", "threads.txt");
        Virtual.check(Files.readString(file).matches("(?s)\\{.*VirtualStacks.holdAndPark.*"), "a dump in JSON");
        if (Runtime.version().feature() >= 25)
            Virtual.check(command("threadVthreadScheduler").contains("parallelism = 4") && command("threadVthreadPollers").contains("Read"), "the scheduler");
        synchronized (VALUE) { VALUE.notify(); }
        release(holder, waiter, blocked, platform);
    }

    static void bindDeeper(int depth) {
        ScopedValue.where(VALUE, depth).run(() -> {
            if (depth % 64 == 0) Thread.yield();
            try { bindDeeper(depth + 1); } finally { if (depth < 100) Virtual.check(VALUE.get() == depth, "a binding"); }
        });
    }

    static void scopedValues() throws Exception {
        Virtual.join(Virtual.start(100, () -> {
            int id = (int) Thread.currentThread().threadId();
            Virtual.check(!VALUE.isBound(), "another thread's binding");
            ScopedValue.where(VALUE, id).run(() -> {
                for (int i = 0; i < 10; i++, Thread.yield()) Virtual.check(VALUE.get() == id, "its own binding");
            });
        }));
        Virtual.start(() -> ScopedValue.where(VALUE, -1).run(() -> {
            try { bindDeeper(0); } catch (StackOverflowError e) { System.out.println("after an overflow: " + VALUE.get()); }
        })).join();
    }

    public static void main(String[] args) throws Exception {
        Virtual.useCarriers(4);
        Virtual.start(VirtualStacks::inside).join();
        deep();
        mounted();
        moving();
        dump();
        scopedValues();
    }
}
