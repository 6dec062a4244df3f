import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/**
 * A service under a fixed request rate. Each request reads a few long-lived sessions, replaces one, and builds a reply.
 * Other threads sit on deep stacks, as a server's blocked workers do. A latency runs from when its request was due, so
 * whatever holds up one request counts against those that wait behind it.
 *
 * <p>The arguments are the live megabytes, the idle threads, and the seconds of warm-up and of measurement. It prints a
 * checksum; the measurement's start and end by the wall clock, and the other threads' CPU time, in milliseconds; and
 * the median, 99th and 99.9th percentile and longest latency, in nanoseconds.
 * It spins between requests, as a sleep would overrun.
 */
public class Service {
    static final int REQUESTS_PER_SECOND = 10_000, READS = 4, ITEMS = 16, REPLY_PARTS = 80, STACK_DEPTH = 500;
    static final int SESSION_BYTES = 1400; // with its items and its entry in the map

    record Item(Item next, long price, byte[] name) {}

    record Session(int id, Item items) {}

    static final Map<Integer, Session> sessions = new HashMap<>();
    static int sessionCount, seed = 1;
    static volatile Object lastReply;

    static int anySession() {
        seed = seed * 1103515245 + 12345;
        return (seed >>> 4) % sessionCount;
    }

    static Session newSession(int id, int price) {
        Item items = null;
        for (int i = 0; i < ITEMS; i++) items = new Item(items, price + i, new byte[40]);
        return new Session(id, items);
    }

    static long serve(int request) {
        long total = 0;
        for (int i = 0; i < READS; i++)
            for (Item item = sessions.get(anySession()).items(); item != null; item = item.next()) total += item.price();
        int id = anySession();
        sessions.put(id, newSession(id, request));
        byte[][] reply = new byte[REPLY_PARTS][];
        for (int i = 0; i < REPLY_PARTS; i++) reply[i] = new byte[64 + 2 * i];
        lastReply = reply;
        return total;
    }

    static int idleAtDepth(int depth, CountDownLatch arrived) {
        int[] local = {depth};
        if (depth > 0) return idleAtDepth(depth - 1, arrived) + Arrays.hashCode(local);
        arrived.countDown();
        while (true) LockSupport.park();
    }

    static void startIdleThreads(int count) throws InterruptedException {
        CountDownLatch arrived = new CountDownLatch(count);
        for (int i = 0; i < count; i++) {
            Thread thread = new Thread(() -> idleAtDepth(STACK_DEPTH, arrived));
            thread.setDaemon(true);
            thread.start();
        }
        arrived.await();
    }

    static long run(long[] latencies) {
        long checksum = 0, start = System.nanoTime();
        for (int request = 0; request < latencies.length; request++) {
            long due = start + request * (1_000_000_000L / REQUESTS_PER_SECOND);
            while (System.nanoTime() < due) Thread.onSpinWait();
            checksum = checksum * 31 + serve(request);
            latencies[request] = System.nanoTime() - due;
        }
        return checksum;
    }

    static long otherThreadsCpuNs() {
        return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getProcessCpuTime()
                - ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    public static void main(String[] args) throws InterruptedException {
        sessionCount = (int) (Long.parseLong(args[0]) * 1024 * 1024 / SESSION_BYTES);
        for (int id = 0; id < sessionCount; id++) sessions.put(id, newSession(id, id));
        startIdleThreads(Integer.parseInt(args[1]));
        long[] warmUp = new long[Integer.parseInt(args[2]) * REQUESTS_PER_SECOND];
        long[] latencies = new long[Integer.parseInt(args[3]) * REQUESTS_PER_SECOND];
        otherThreadsCpuNs();
        long checksum = run(warmUp);

        long cpuBefore = otherThreadsCpuNs();
        long startMs = System.currentTimeMillis();
        checksum += run(latencies);
        long endMs = System.currentTimeMillis();
        long cpuMs = Math.max(otherThreadsCpuNs() - cpuBefore, 0) / 1_000_000;

        Arrays.sort(latencies);
        int count = latencies.length;
        System.out.printf("%d %d %d %d %d %d %d %d%n", checksum, startMs, endMs, cpuMs, latencies[count / 2],
                latencies[count - count / 100], latencies[count - count / 1000], latencies[count - 1]);
    }
}
