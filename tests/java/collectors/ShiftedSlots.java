// Stores into the same slots coalesce: shifting a long list again and again does not pause each time.
// collectors: refcount
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

public class ShiftedSlots {
    static final int LENGTH = 100_000, SHIFTS = 200;
    static Object sink;

    static long pauses() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    }

    public static void main(String[] args) {
        List<Integer> list = new ArrayList<>();
        for (int i = 0; i < LENGTH; i++) list.add(i);
        System.gc();
        long before = pauses();
        for (int i = 0; i < SHIFTS; i++) {
            list.add(list.remove(0));
            sink = new byte[20_000];
        }
        System.out.println("few pauses " + (pauses() - before < SHIFTS / 10));
        System.out.println(list.get(0) + " " + list.get(LENGTH - 1));
    }
}
