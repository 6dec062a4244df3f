// Threads stop in every way at random depths, with values of each kind, locks and bindings in their frames. Meanwhile
// their compiled code is invalidated, their objects are moved and their stacks are looked at.
import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

public class RandomSwitches {
    record Values(long whole, double real, int[] array) {}

    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 0));
    static final MethodHandle ZERO = SITE.dynamicInvoker();
    static final ScopedValue<long[]> BOUND = ScopedValue.newInstance();
    static final int[][] counters = new int[3][1];
    static final AtomicInteger increments = new AtomicInteger(), descents = new AtomicInteger();
    static volatile Object sink;

    static void pause(SplittableRandom random) throws InterruptedException {
        int[] counter = counters[random.nextInt(counters.length)];
        switch (random.nextInt(12)) {
            case 0, 1, 2, 3, 4 -> Thread.yield();
            case 5 -> LockSupport.parkNanos(1000);
            case 6 -> { synchronized (counter) { int old = counter[0]; Thread.yield(); counter[0] = old + 1; } increments.incrementAndGet(); }
            case 7 -> { synchronized (counter) { counter.notifyAll(); if (random.nextInt(30) == 0) counter.wait(1); } }
            case 8 -> sink = new Throwable().getStackTrace();
            default -> sink = new byte[500];
        }
    }

    static int zero() {
        try { return (int) ZERO.invokeExact(); } catch (Throwable e) { throw new AssertionError(e); }
    }

    // Returns `x`. An exception from the bottom is caught at a depth that 9 divides.
    static long descend(int depth, long x, SplittableRandom random) throws Exception {
        if (depth == 0) {
            pause(random);
            if (random.nextInt(20) == 0) throw new ArithmeticException();
            return x + zero();
        }
        Values values = new Values(x, x * 0.5, new int[] {depth});
        float single = depth * 1.5f;
        long result;
        try {
            if (depth % 7 == 0) {
                long[] binding = {x};
                result = ScopedValue.where(BOUND, binding).call(() -> descend(depth - 1, x, random) + (BOUND.get() == binding ? 0 : 1));
            } else if (depth % 20 == 0) {
                synchronized (new Object()) { result = descend(depth - 1, x, random); }
            } else {
                result = descend(depth - 1, x, random);
            }
        } catch (ArithmeticException e) {
            if (depth % 9 != 0) throw e;
            result = x;
        }
        if (random.nextInt(4) == 0) pause(random);
        Virtual.check(values.whole == x && values.real == x * 0.5 && values.array[0] == depth && single == depth * 1.5f, "a frame's values");
        return result + zero();
    }

    public static void main(String[] args) throws Exception {
        AtomicInteger seeds = new AtomicInteger();
        List<Thread> threads = Virtual.start(30, () -> {
            SplittableRandom random = new SplittableRandom(seeds.incrementAndGet());
            for (int i = 0; i < 100; i++) {
                long x = random.nextLong();
                if (descend(9 * (1 + random.nextInt(5)), x, random) == x) descents.incrementAndGet();
            }
        });
        for (int round = 1; round <= 5; round++) {
            while (descents.get() < 500 * round && threads.stream().anyMatch(Thread::isAlive)) Thread.sleep(1);
            SITE.setTarget(MethodHandles.constant(int.class, 0));
            System.gc();
            if (round > 2) threads.forEach(thread -> sink = thread.getStackTrace());
        }
        Virtual.join(threads);
        System.out.println(descents + " descents, lost " + (increments.get() - counters[0][0] - counters[1][0] - counters[2][0]));
    }
}
