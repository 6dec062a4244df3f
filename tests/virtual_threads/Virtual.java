// Starts virtual threads and watches them.
import java.util.*;

class Virtual {
    // Before the first virtual thread starts.
    static void useCarriers(int count) {
        System.setProperty("jdk.virtualThreadScheduler.parallelism", "" + count);
        System.setProperty("jdk.virtualThreadScheduler.maxPoolSize", "" + count);
    }

    // What the body throws is printed, and so becomes part of the test's output.
    static Thread start(Threads.Body body) {
        return Thread.startVirtualThread(() -> { try { body.run(); } catch (Throwable e) { e.printStackTrace(System.out); } });
    }

    static List<Thread> start(int count, Threads.Body body) {
        List<Thread> threads = new ArrayList<>();
        while (threads.size() < count) threads.add(start(body));
        return threads;
    }

    static void await(List<Thread> threads, Thread.State state) { for (Thread thread : threads) Threads.await(thread, state); }

    static void join(List<Thread> threads) throws InterruptedException { for (Thread thread : threads) thread.join(); }

    // The methods of that class, but for lambdas.
    static List<String> methods(Class<?> owner, StackTraceElement[] trace) {
        return Arrays.stream(trace).filter(frame -> frame.getClassName().equals(owner.getName()))
                .map(StackTraceElement::getMethodName).filter(name -> !name.startsWith("lambda$")).toList();
    }

    static void check(boolean holds, String what) { if (!holds) throw new AssertionError(what); }
}
