// Frozen frames keep their objects and classes alive, and are themselves alive only through their thread.
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.LockSupport;

public class FrozenFrames {
    record Node(int value, Node next) {}

    static volatile int released;
    static volatile Object sink;
    static final AtomicInteger arrivals = new AtomicInteger(), intact = new AtomicInteger();

    static void hold(int depth, int round) {
        Node node = new Node(depth, new Node(round, null));
        if (depth > 0) {
            hold(depth - 1, round);
        } else {
            arrivals.incrementAndGet();
            while (released < round) LockSupport.park();
        }
        if (node.value == depth && node.next.value == round) intact.incrementAndGet();
    }

    // Later rounds put young objects into frames that were frozen into old arrays.
    static void objectsSurvive() throws Exception {
        AtomicInteger ids = new AtomicInteger();
        List<Thread> threads = Virtual.start(1000, () -> {
            int id = ids.getAndIncrement();
            for (int round = 1; round <= 3; round++) hold(id % 100 == 0 ? 400 : (id + round) % 4, round);
        });
        for (int round = 1; round <= 3; round++) {
            while (arrivals.get() < round * threads.size()) Thread.yield();
            for (int i = 0; i < 20_000; i++) sink = new byte[2000];
            if (round != 2) System.gc();
            released = round;
            threads.forEach(LockSupport::unpark);
        }
        Virtual.join(threads);
        System.out.println("intact " + intact);
    }

    static boolean dies(Reference<?> reference) {
        for (int i = 0; i < 4 && !reference.refersTo(null); i++) System.gc();
        return reference.refersTo(null);
    }

    static volatile Reference<?> watched;

    static void parkWithObject() {
        Object object = new Object();
        watched = new WeakReference<>(object);
        while (released == 0) LockSupport.park();
        Reference.reachabilityFence(object);
    }

    // The carrier then no longer refers to the thread that it ran before.
    static void runAnother() throws Exception { Virtual.start(() -> {}).join(); }

    static void unreachableThreadsDie() throws Exception {
        released = 0;
        Thread thread = Virtual.start(() -> { if (Runtime.version().feature() < 25) parkWithObject(); else synchronized (new Object()) { parkWithObject(); } });
        Threads.await(thread, Thread.State.WAITING);
        runAnother();
        System.out.println("dies with a reachable thread: " + dies(watched));
        Reference.reachabilityFence(thread);
        thread = null;
        System.out.println("dies with an unreachable thread: " + dies(watched));
    }

    static void thawedFramesLetGo() throws Exception {
        Thread thread = Virtual.start(() -> {
            parkWithObject();
            System.out.println("dies once its frame has returned: " + dies(watched));
        });
        Threads.await(thread, Thread.State.WAITING);
        released = 1;
        LockSupport.unpark(thread);
        thread.join();
    }

    public static class Guest {
        static volatile int count;

        public static void park() { LockSupport.park(); count++; }
    }

    static void callGuest() throws Exception {
        byte[] bytes = FrozenFrames.class.getResourceAsStream("FrozenFrames$Guest.class").readAllBytes();
        Class<?> guest = new OneShotLoader().define(bytes);
        watched = new WeakReference<>(guest);
        guest.getMethod("park").invoke(null);
    }

    static void classesStayLoaded() throws Exception {
        Thread thread = Virtual.start(FrozenFrames::callGuest);
        Threads.await(thread, Thread.State.WAITING);
        System.out.println("a frozen frame's class dies: " + dies(watched));
        LockSupport.unpark(thread);
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        System.setProperty("jdk.trackAllThreads", "false");
        Virtual.useCarriers(1);
        objectsSurvive();
        unreachableThreadsDie();
        thawedFramesLetGo();
        classesStayLoaded();
    }
}
