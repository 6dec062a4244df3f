// Pools, collectors, GcInfo, notifications and thresholds.
// flags: -Xmx48m
// needs: tracing
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GcInfo;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

public class MemoryBeans {
    static final int MB = 1 << 20;
    static final MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    static final List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
    static final List<MemoryPoolMXBean> pools = ManagementFactory.getMemoryPoolMXBeans();
    static Object held;

    static long collections() { return collectors.stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum(); }
    static long settledBytes() { System.gc(); return memory.getHeapMemoryUsage().getUsed(); }
    static long sum(Map<String, MemoryUsage> usages) { return usages.values().stream().mapToLong(MemoryUsage::getUsed).sum(); }

    static BlockingQueue<Notification> listen(List<?> beans) {
        BlockingQueue<Notification> queue = new LinkedBlockingQueue<>();
        for (Object bean : beans) ((NotificationEmitter) bean).addNotificationListener((n, unused) -> queue.add(n), null, null);
        return queue;
    }

    static void figures() {
        long count = collections(), low = settledBytes();
        held = new byte[4 * MB];
        System.out.println("usage grows " + (settledBytes() - low > 3 * MB) + ", counted " + (collections() >= count + 2));
        MemoryPoolMXBean fullest = Collections.max(pools.stream().filter(p -> p.getType() == MemoryType.HEAP).toList(), Comparator.comparingLong(p -> p.getUsage().getUsed()));
        System.out.println("after collection " + (fullest.getCollectionUsage().getUsed() > 4 * MB));
        held = null;
        settledBytes();
        long peak = fullest.getPeakUsage().getUsed();
        fullest.resetPeakUsage();
        System.out.println("peak " + (peak > 4 * MB) + ", reset " + (fullest.getPeakUsage().getUsed() < peak - 2 * MB));
        System.out.println("limit " + (memory.getHeapMemoryUsage().getMax() == Runtime.getRuntime().maxMemory()) + ", non-heap " + (memory.getNonHeapMemoryUsage().getUsed() > 0));
        boolean agree = true;
        for (MemoryManagerMXBean manager : ManagementFactory.getMemoryManagerMXBeans())
            for (MemoryPoolMXBean pool : pools)
                agree &= List.of(manager.getMemoryPoolNames()).contains(pool.getName()) == List.of(pool.getMemoryManagerNames()).contains(manager.getName());
        System.out.println("managers and pools agree " + agree + ", Metaspace " + pools.stream().anyMatch(p -> p.getName().equals("Metaspace") && p.getCollectionUsage() == null));
    }

    static void notifications() throws Exception {
        BlockingQueue<Notification> queue = listen(collectors);
        held = new byte[4 * MB];
        System.gc();
        held = null;
        System.gc();
        List<GarbageCollectionNotificationInfo> explicit = new ArrayList<>();
        while (explicit.size() < 2) {
            var info = GarbageCollectionNotificationInfo.from((CompositeData) queue.take().getUserData());
            if (info.getGcCause().equals("System.gc()")) explicit.add(info);
        }
        var last = explicit.get(1);
        GcInfo info = last.getGcInfo();
        System.out.println(last.getGcAction() + ", numbered " + (info.getId() > explicit.get(0).getGcInfo().getId()) + ", freed " + (sum(info.getMemoryUsageBeforeGc()) - sum(info.getMemoryUsageAfterGc()) > 3 * MB)
            + ", timed " + (info.getStartTime() <= info.getEndTime() && info.getEndTime() <= ManagementFactory.getRuntimeMXBean().getUptime())
            + ", all pools " + (info.getMemoryUsageAfterGc().size() == pools.size()));
        var bean = (com.sun.management.GarbageCollectorMXBean) collectors.stream().filter(c -> c.getName().equals(last.getGcName())).findAny().get();
        System.out.println("last info " + (bean.getLastGcInfo().getId() >= info.getId()));
    }

    static void thresholds() throws Exception {
        BlockingQueue<Notification> queue = listen(List.of(memory));
        List<MemoryPoolMXBean> watched = pools.stream().filter(p -> p.getType() == MemoryType.HEAP && p.isUsageThresholdSupported()).toList();
        settledBytes();
        for (MemoryPoolMXBean pool : watched) { pool.setUsageThreshold(pool.getUsage().getUsed() + 2 * MB); pool.setCollectionUsageThreshold(pool.getUsageThreshold()); }
        held = new byte[4 * MB];
        System.gc();
        Set<String> types = new TreeSet<>();
        while (types.size() < 2) types.add(queue.take().getType());
        System.out.println(types + " " + watched.stream().anyMatch(p -> p.isUsageThresholdExceeded() && p.getUsageThresholdCount() > 0 && p.getCollectionUsageThresholdCount() > 0));
    }

    public static void main(String[] args) throws Exception {
        figures();
        notifications();
        thresholds();
    }
}
