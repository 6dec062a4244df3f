import java.util.HashMap;

/** An old table that keeps pointing at new objects: the hard case for a generational collector. */
public class Cache {
    static final int ENTRIES = 40_000, STEPS = 400_000;

    record Entry(int version, byte[] payload) {}

    static byte[] reply; // It outlives its step, or a compiler need not allocate it.
    static int seed;

    static int below(int bound) {
        seed = seed * 1103515245 + 12345;
        return (seed >>> 8) % bound;
    }

    static Entry load(int version) {
        byte[] payload = new byte[16 + below(160)];
        payload[payload.length - 1] = (byte) version;
        return new Entry(version, payload);
    }

    public static void main(String[] args) {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        seed = 1;
        HashMap<Integer, Entry> cache = new HashMap<>();
        for (int key = 0; key < ENTRIES; key++) cache.put(key, load(0));
        long checksum = 0;
        for (long step = 0; step < (long) STEPS * scale; step++) {
            Integer key = below(ENTRIES);
            Entry entry = cache.get(key);
            reply = entry.payload().clone();
            checksum = checksum * 31 + reply[reply.length - 1] + reply.length;
            if (below(3) == 0) cache.put(key, load(entry.version() + 1));
        }
        System.out.println(checksum);
    }
}
