// The classroom experiment: a small array survives one young collection in a survivor space, and the next promotes it.
// The old generation stays under half full, so a concurrent collector starts no cycle.
// flags: -Xms20M -Xmx20M -Xmn10M -XX:SurvivorRatio=8 -XX:MaxTenuringThreshold=1
// collectors: appel cms parallel
import java.lang.management.*;

public class TextbookTenuring {
    static final int MB = 1 << 20;

    static void allocate() {
        byte[] small = new byte[MB / 4], first = new byte[4 * MB], second = new byte[4 * MB];
        second = null;
        second = new byte[4 * MB];
    }

    public static void main(String[] args) {
        allocate();
        long collections = 0;
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) collections += bean.getCollectionCount();
        System.out.println("collections " + collections + ", Eden " + TextbookEden.used("eden") / MB + " MB, survivors "
                           + TextbookEden.used("survivor") / (MB / 4) + " quarters of a MB, old " + TextbookEden.used("old", "tenured") / MB + " MB");
    }
}
