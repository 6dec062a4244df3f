import java.io.*;
import java.lang.management.*;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.ObjectName;

/** Waits for tools to look at it. It takes an order from each line of its input, and answers with one line. */
public class Watched {
    static class Kept {}

    static class Dropped {}

    static Object[] kept = new Object[1234];
    static Object sink;
    static ReentrantLock lock = new ReentrantLock();

    static Object obey(String[] words) throws Exception {
        switch (words[0]) {
        case "drop" -> { for (int i = 0; i < 77; i++) sink = new Dropped(); sink = null; }
        case "churn" -> { for (int i = 0; i < 40_000; i++) sink = new byte[1000]; }
        case "exhaust" -> sink = new byte[1 << 30];
        case "counts" -> { return ManagementFactory.getGarbageCollectorMXBeans().stream().sorted(java.util.Comparator.comparing(GarbageCollectorMXBean::getName)).map(GarbageCollectorMXBean::getCollectionCount).toList(); }
        default -> {
            Object[] arguments = {java.util.Arrays.copyOfRange(words, 1, words.length)};
            return ManagementFactory.getPlatformMBeanServer().invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"),
                words[0], arguments, new String[] {String[].class.getName()}).toString().replace('\n', '|');
        }
        }
        return "done";
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < kept.length; i++) kept[i] = new Kept();
        lock.lock();
        System.setProperty("set.later", "yes");
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in));
        System.out.println("ready");
        for (String order; (order = orders.readLine()) != null;) {
            try {
                System.out.println(obey(order.split(" ")));
            } catch (Exception e) {
                System.out.println(e.getCause());
            }
        }
    }
}
