// The classroom experiment: the fourth array causes one young collection, which promotes the three that locals hold.
// flags: -Xms20M -Xmx20M -Xmn10M -XX:SurvivorRatio=8
// collectors: appel cms parallel
import java.lang.management.*;

public class TextbookEden {
    static final int MB = 1 << 20;
    static long used(String... words) {
        for (MemoryPoolMXBean p : ManagementFactory.getMemoryPoolMXBeans())
            for (String w : words) if (p.getName().toLowerCase().contains(w)) return p.getUsage().getUsed();
        return -1;
    }
    static void allocate() {
        byte[] first = new byte[2 * MB], second = new byte[2 * MB], third = new byte[2 * MB];
        byte[] fourth = new byte[4 * MB];
    }
    public static void main(String[] a) {
        allocate();
        long collections = 0;
        for (GarbageCollectorMXBean b : ManagementFactory.getGarbageCollectorMXBeans()) collections += b.getCollectionCount();
        System.out.println("collections " + collections + ", Eden " + used("eden") / MB + " MB, old " + used("old", "tenured") / MB + " MB");
    }
}
