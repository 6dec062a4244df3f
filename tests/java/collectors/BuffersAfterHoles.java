// Half of a large map is dropped, and then come short-lived buffers that fit none of its holes. The heap grows, so that
// a collection still frees about as much as is live: here 8 MB, or 16 buffers.
// flags: -Xms16m -Xmx1g
// collectors: marksweep malloc
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;

public class BuffersAfterHoles {
    static final Map<Integer, int[]> MAP = new HashMap<>();
    static byte[] sink;

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().get(0).getCollectionCount();
    }

    public static void main(String[] args) {
        for (int i = 0; i < 150_000; i++) MAP.put(i, new int[8]);
        MAP.keySet().removeIf(key -> key % 2 == 0);
        long before = collections();
        for (int i = 0; i < 800; i++) sink = new byte[512 << 10];
        System.out.println(MAP.size() + ", few collections " + (collections() - before <= 800 / 16));
        System.out.println("modest heap " + (Runtime.getRuntime().totalMemory() < 48 << 20));
    }
}
