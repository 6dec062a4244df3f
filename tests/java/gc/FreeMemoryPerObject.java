// Without thread-local buffers, freeMemory() falls by each object's size: the textbook way to measure an object.
// flags: -Xms64m -Xmx64m -XX:-UseTLAB
public class FreeMemoryPerObject {
    static final Runtime RUNTIME = Runtime.getRuntime();
    static Object sink;

    /** The usual fall. A collection, or the change to a new region, may disturb a few. */
    static long fall(int length) {
        long[] falls = new long[101];
        for (int i = 0; i < falls.length; i++) {
            long before = RUNTIME.freeMemory();
            sink = new byte[length];
            falls[i] = before - RUNTIME.freeMemory();
        }
        java.util.Arrays.sort(falls);
        return falls[falls.length / 2];
    }

    public static void main(String[] args) {
        for (int length : new int[] {0, 16, 112, 1008})
            System.out.println("byte[" + length + "] " + fall(length));
    }
}
