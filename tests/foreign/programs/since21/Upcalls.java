// Upcalls that nest, collect, come from threads that the VM does not know, and find C's state unlike Java's.
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.*;

public class Upcalls {
    static final Arena ARENA = Arena.global();
    static MemorySegment nested;
    static volatile double tiny = 1e-300;

    static int nest(int depth) {
        int[] kept = {depth};
        if (depth > 0) return C.apply(nested, depth - 1) + kept[0];
        System.gc();
        Thread.yield();
        return StackWalker.getInstance().walk(frames -> frames.filter(frame -> frame.getMethodName().equals("nest")).toList()).size() * 10_000;
    }

    static void fromNewThreads(int leavesThroughJni) throws Throwable {
        Set<Thread> seen = ConcurrentHashMap.newKeySet();
        ThreadLocal<List<Integer>> calls = ThreadLocal.withInitial(ArrayList::new);
        MemorySegment function = C.pointerTo(i -> {
            seen.add(Thread.currentThread());
            calls.get().add(i);
            if (i == 500) System.gc();
            return calls.get().size();
        }, ARENA);
        Object sum = C.function("sum_on_new_threads", FunctionDescriptor.of(JAVA_LONG, ADDRESS, JAVA_INT, JAVA_INT, JAVA_INT))
                .invoke(function, 3, 1000, leavesThroughJni);
        System.out.println("new threads " + seen.size() + ", sum " + sum + ", daemons " + seen.stream().allMatch(Thread::isDaemon)
                + ", alive " + seen.stream().anyMatch(Thread::isAlive));
    }

    static WeakReference<Object> useManyStubs() throws Throwable {
        int[] captured = {7};
        try (Arena arena = Arena.ofConfined()) {
            List<MemorySegment> stubs = new ArrayList<>();
            for (int i = 0; i < 600; i++) {
                int own = i;
                stubs.add(C.pointerTo(argument -> argument * own + captured[0], arena));
            }
            System.gc();
            System.out.println("many stubs " + stubs.stream().mapToInt(stub -> C.apply(stub, 2)).sum());
        }
        return new WeakReference<>(captured);
    }

    public static void main(String[] args) throws Throwable {
        nested = C.pointerTo(Upcalls::nest, ARENA);
        System.out.println("nested " + C.apply(nested, 50));
        FutureTask<Integer> virtual = new FutureTask<>(() -> C.apply(nested, 20));
        Thread.startVirtualThread(virtual);
        System.out.println("nested on a virtual thread " + virtual.get());
        fromNewThreads(0);
        fromNewThreads(1);

        WeakReference<Object> captured = useManyStubs();
        System.gc();
        System.out.println("a freed stub keeps its target: " + !captured.refersTo(null));

        System.out.println("rounds to nearest " + C.function("apply_rounding_up", FunctionDescriptor.of(JAVA_INT, ADDRESS))
                .invoke(C.pointerTo(unused -> 1 + tiny == 1 ? 1 : 0, ARENA)));
    }
}
