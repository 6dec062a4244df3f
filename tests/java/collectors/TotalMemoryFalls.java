// totalMemory() falls after a burst although an object at its end lives on: on System.gc(), and in ordinary collections.
// flags: -Xms8m -Xmx128m
// collectors: marksweep refcount malloc
public class TotalMemoryFalls {
    static final Runtime RUNTIME = Runtime.getRuntime();
    static Object[] burst, survivors;
    static byte[] sink;

    static void burst() {
        for (int i = 0; i < 40_000; i++) burst = new Object[] {burst, new byte[1000]};
        survivors = new Object[] {survivors, burst[1]};
        burst = null;
        System.out.println("rose " + (RUNTIME.totalMemory() > 40 << 20));
    }

    public static void main(String[] args) {
        burst();
        for (int i = 0; i < 6; i++) System.gc();
        System.out.println("fell when asked " + (RUNTIME.totalMemory() < 16 << 20));
        burst();
        for (int i = 0; i < 600_000; i++) sink = new byte[1000];
        System.out.println("fell by itself " + (RUNTIME.totalMemory() < 24 << 20));
    }
}
