// The memory and collector MXBeans report sane figures and announce an explicit collection.
// flags: -Xmx32m
import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.*;
import java.util.List;
import java.util.concurrent.*;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

public class CollectorBeans {
    static Object held;
    static final List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
    static long collections() { long n = 0; for (GarbageCollectorMXBean c : collectors) n += c.getCollectionCount(); return n; }
    static MemoryUsage settled() { System.gc(); return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage(); }

    public static void main(String[] args) throws Exception {
        long before = collections();
        MemoryUsage low = settled();
        held = new byte[4 << 20];
        MemoryUsage high = settled();
        System.out.println("counted " + (collections() > before));
        System.out.println("usage grows " + (high.getUsed() - low.getUsed() > 2 << 20) + ", within the limit " + (high.getCommitted() <= 32 << 20 && Runtime.getRuntime().maxMemory() <= 32 << 20));
        System.out.println("has a heap pool " + ManagementFactory.getMemoryPoolMXBeans().stream().anyMatch(p -> p.getType() == MemoryType.HEAP && p.getUsage().getUsed() > 0));

        BlockingQueue<GarbageCollectionNotificationInfo> events = new LinkedBlockingQueue<>();
        for (GarbageCollectorMXBean c : collectors)
            ((NotificationEmitter) c).addNotificationListener((n, unused) -> events.add(GarbageCollectionNotificationInfo.from((CompositeData) n.getUserData())), null, null);
        System.gc();
        GarbageCollectionNotificationInfo event = events.poll(20, TimeUnit.SECONDS);
        System.out.println("known collector " + collectors.stream().anyMatch(c -> c.getName().equals(event.getGcName())));
        System.out.println("times ordered " + (event.getGcInfo().getStartTime() <= event.getGcInfo().getEndTime()) + ", pools listed " + !event.getGcInfo().getMemoryUsageAfterGc().isEmpty());
    }
}
