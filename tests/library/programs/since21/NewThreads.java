// Virtual threads, scoped values, sleeping for less than a millisecond, and another thread's stack.
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.IntStream;

public class NewThreads {
    static final ScopedValue<Integer> DEPTH = ScopedValue.newInstance();

    static void descend(int depth) { ScopedValue.where(DEPTH, depth).run(() -> descend(DEPTH.get() + 1)); }

    public static void main(String[] args) throws Exception {
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            int sum = 0;
            for (Future<Integer> result : executor.invokeAll(IntStream.range(0, 50).<Callable<Integer>>mapToObj(i -> () -> {
                Thread.sleep(Duration.ofNanos(1000));
                return Thread.currentThread().isVirtual() ? ScopedValue.where(DEPTH, i).call(DEPTH::get) : 0;
            }).toList()))
                sum += result.get();
            System.out.println("sum " + sum);
        }
        ScopedValue.where(DEPTH, -1).run(() -> {
            try {
                descend(0);
            } catch (StackOverflowError e) {
                System.out.println("after an overflow " + DEPTH.get());
            }
        });
        System.out.println("bound " + DEPTH.isBound());

        Semaphore gate = new Semaphore(0);
        Thread waiter = Thread.ofPlatform().daemon().priority(3).start(gate::acquireUninterruptibly);
        while (waiter.getState() != Thread.State.WAITING) Thread.yield();
        System.out.println(Arrays.stream(waiter.getStackTrace()).map(StackTraceElement::getMethodName).toList());
        gate.release();
        waiter.join();
        System.out.println(waiter.getState() + " " + waiter.isDaemon() + " " + waiter.getPriority() + " " + waiter.getStackTrace().length);
    }
}
