import java.io.BufferedWriter;
import java.io.FileWriter;
import java.io.IOException;
import java.io.Writer;
import java.util.concurrent.locks.LockSupport;

/**
 * Requests arrive on a fixed schedule, whether or not the server keeps up, and each updates a long-lived session. A
 * latency runs from when its request was due, so a pause counts against every request that waits behind it. They go to
 * the file that MIDDEN_LATENCY_FILE names, in nanoseconds. The schedule, not the collector, sets the length of a run.
 */
public class Server {
    static final int SESSIONS = 60_000, HISTORY = 24, REQUESTS = 10_000, UPDATES = 12, REPLY_PARTS = 200;
    static final long INTERVAL_NS = 100_000;

    static final class Item {
        final Item next;
        final int value;

        Item(Item next, int value) {
            this.next = next;
            this.value = value;
        }
    }

    static final Item[] sessions = new Item[SESSIONS];
    static byte[][] reply; // It outlives its request, or a compiler need not allocate it.
    static int seed;

    static int below(int bound) {
        seed = seed * 1103515245 + 12345;
        return (seed >>> 8) % bound;
    }

    static Item history(int length, int value) {
        Item items = null;
        for (int i = 0; i < length; i++) items = new Item(items, value + i);
        return items;
    }

    static int serve(int request) {
        int sum = 0;
        for (int update = 0; update < UPDATES; update++) {
            int session = below(SESSIONS);
            for (Item item = sessions[session]; item != null; item = item.next) sum += item.value;
            sessions[session] = history(HISTORY, request);
        }
        byte[][] parts = new byte[REPLY_PARTS][];
        for (int part = 0; part < REPLY_PARTS; part++) parts[part] = new byte[32 + (part & 63)];
        reply = parts;
        return sum;
    }

    public static void main(String[] args) throws IOException {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        seed = 1;
        for (int session = 0; session < SESSIONS; session++) sessions[session] = history(HISTORY, session);
        long[] latencies = new long[REQUESTS * scale];
        long checksum = 0, start = System.nanoTime();
        for (int request = 0; request < latencies.length; request++) {
            long due = start + request * INTERVAL_NS;
            for (long early; (early = due - System.nanoTime()) > 0; ) LockSupport.parkNanos(early);
            checksum = checksum * 31 + serve(request);
            latencies[request] = System.nanoTime() - due;
        }
        System.out.println(checksum);
        String path = System.getenv("MIDDEN_LATENCY_FILE");
        if (path == null) return;
        try (Writer file = new BufferedWriter(new FileWriter(path))) {
            for (long latency : latencies) file.append(Long.toString(latency)).append('\n');
        }
    }
}
