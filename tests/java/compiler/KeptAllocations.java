// Without the elimination of allocations, even an exception that its handler ignores has its message and stack trace.
// flags: -XX:-EliminateAllocations
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.function.IntUnaryOperator;

public class KeptAllocations {
    static final int[] NUMBERS = {1};
    static Object kept;

    static int ignoring(int index) {
        try {
            return NUMBERS[index];
        } catch (RuntimeException e) {
            return -1;
        }
    }

    static int keeping(int index) {
        try {
            return NUMBERS[index];
        } catch (RuntimeException e) {
            kept = e;
            return -1;
        }
    }

    static long allocatedBytes(IntUnaryOperator lookUp) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 5000; i++) lookUp.applyAsInt(i % 2);
        return threads.getCurrentThreadAllocatedBytes() - before;
    }

    public static void main(String[] args) {
        double ratio = 0;
        for (int round = 0; round < 3; round++)
            ratio = (double) allocatedBytes(KeptAllocations::ignoring) / allocatedBytes(KeptAllocations::keeping);
        System.out.println(Math.abs(ratio - 1) < 0.1 ? "as much" : ratio);
    }
}
