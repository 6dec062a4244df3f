// Compiled code that is replaced again and again lasts while a frozen frame needs it, and no longer.
import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

public class FrozenCode {
    interface Step { long take(CountDownLatch gate) throws Throwable; }

    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 0));
    static final MethodHandle CURRENT = SITE.dynamicInvoker();
    static final List<Step> STEPS = List.of(gate -> step(gate, 1), gate -> step(gate, 2), gate -> step(gate, 3),
            gate -> step(gate, 4), gate -> step(gate, 5), gate -> step(gate, 6), gate -> step(gate, 7), gate -> step(gate, 8));
    static final AtomicLong sum = new AtomicLong();

    static void pause(CountDownLatch gate) throws InterruptedException {
        Thread.yield();
        gate.await();
    }

    static void pause4(CountDownLatch gate) throws InterruptedException { pause(gate); pause(gate); pause(gate); pause(gate); }

    static long step(CountDownLatch gate, int kept) throws Throwable {
        long before = (int) CURRENT.invokeExact();
        pause4(gate); pause4(gate); pause4(gate); pause4(gate); pause4(gate); pause4(gate); // for the code's size
        return 1000 * before + (int) CURRENT.invokeExact() + kept;
    }

    static void take(Step step, int times, CountDownLatch gate) {
        try {
            for (int i = 0; i < times; i++) sum.addAndGet(step.take(gate));
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Throwable {
        CountDownLatch end = new CountDownLatch(1);
        List<Thread> sleepers = new ArrayList<>();
        for (int round = 1; round <= 8; round++) {
            SITE.setTarget(MethodHandles.constant(int.class, round));
            for (Step step : STEPS) Virtual.start(() -> take(step, 300, new CountDownLatch(0))).join();
            if (round % 4 == 1) sleepers.add(Virtual.start(() -> take(STEPS.get(0), 1, end)));
            Virtual.await(sleepers, Thread.State.WAITING);
        }
        end.countDown();
        Virtual.join(sleepers);
        System.out.println(sum);
    }
}
