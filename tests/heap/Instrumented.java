// The program that test_instruments.py measures. The first argument picks what it does.
import java.lang.management.ManagementFactory;

public class Instrumented {
    static final class Node {
        Node next;
        final long number;
        final double[] half = {0.5};
        Node(Node next, long number) { this.next = next; this.number = number; }
    }

    static volatile Object sink;
    static Node kept;

    static void churn(long count) {
        for (long i = 0; i < count; i++) sink = new byte[1000];
    }

    /** Keeps 5 MB alive, and goes on replacing it. */
    static void replace(long count) {
        Object[] ring = new Object[5000];
        for (int i = 0; i < count; i++) ring[i % ring.length] = new byte[1000];
    }

    static void keep(int count) {
        for (int i = 0; i < count; i++) kept = new Node(kept, i);
    }

    static void inThreads(int threadCount, long total) throws InterruptedException {
        Thread[] threads = new Thread[threadCount];
        for (int i = 0; i < threadCount; i++) {
            threads[i] = new Thread() { @Override public void run() { churn(total / threadCount); } };
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
    }

    static void measureAllocation(long count) {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        churn(1);
        threads.getCurrentThreadAllocatedBytes();
        long before = threads.getCurrentThreadAllocatedBytes();
        churn(count);
        System.out.println(threads.getCurrentThreadAllocatedBytes() - before);
    }

    static void exhaust() {
        for (Object[] local = null; ; ) local = new Object[] {local, new int[1000]};
    }

    /** Fills 12 MB with small objects, drops every other one, and asks for an array of 5 MB. */
    static void askAmongHoles(long tries) {
        Object[] small = new Object[12 << 10];
        for (int i = 0; i < small.length; i++) small[i] = new byte[1000];
        for (int i = 0; i < small.length; i += 2) small[i] = null;
        int failures = 0;
        for (int i = 0; i < tries; i++) {
            try { sink = new byte[5 << 20]; } catch (OutOfMemoryError e) { failures++; }
        }
        sink = small;
        System.out.printf("failed %d times%n", failures);
    }

    /** Three arrays of 2 MB, and one of 3 MB that does not fit beside them in an Eden of 8 MB. */
    static void overflowEden() {
        sink = new byte[][] {new byte[2 << 20], new byte[2 << 20], new byte[2 << 20], new byte[3 << 20]};
    }

    public static void main(String[] args) throws Exception {
        long count = Long.parseLong(args[1]);
        switch (args[0]) {
            case "churn" -> churn(count);
            case "explicit" -> { keep(5000); churn(count); System.gc(); churn(count); }
            case "exit" -> { churn(count); System.exit(3); }
            case "threads" -> inThreads((int) count, 40000);
            case "allocated" -> measureAllocation(count);
            case "exhaust" -> { keep((int) count); exhaust(); }
            case "holes" -> askAmongHoles(count);
            case "eden" -> overflowEden();
            case "replace" -> { replace(count); System.gc(); }
            case "cycles" -> { for (;;) { Node node = new Node(null, 0); node.next = new Node(node, 1); } }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
