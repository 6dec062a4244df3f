// Gives the compiler something to do, as its first argument says, and prints a result.
import java.nio.file.*;
import java.util.*;

public class Busy {
    static int small(int x) { return x * 3 + 1; }
    static int other(int x) { return x ^ 5; }
    static int caller(int x) { return small(x) + other(x); }

    static long calls() {
        long sum = 0;
        for (int i = 0; i < 100_000; i++) sum += caller(i);
        return sum;
    }

    // Each kind of speculation holds for a while, and then fails again and again.
    static int fickle(int[] array, Object object, int limit, int divisor) {
        int sum = 0;
        try {
            for (int i = 0; i < limit; i++) if (i < array.length) sum += array[i];
            sum += object.hashCode() / divisor + ((Comparable<?>) object).hashCode() + "text".charAt(limit - 1);
        } catch (RuntimeException e) {
            sum--;
        }
        return sum;
    }

    static long changes() {
        Object[] objects = {1, "a", 2L, 'c', null, List.of()};
        long sum = 0;
        for (int i = 0; i < 200_000; i++) {
            boolean isTame = i < 5000;
            sum += fickle(isTame || i % 5 != 0 ? new int[4] : null, objects[isTame ? 0 : i % 6], isTame ? 4 : i % 7, isTame ? 1 : i % 11);
        }
        return sum;
    }

    static long library() {
        long sum = 0;
        for (int i = 0; i < 2000; i++)
            sum += String.format("%5d %s", i, new TreeMap<>(Map.of(i, new java.math.BigDecimal(i).pow(9)))).replaceAll("[1-3]+", "x").length();
        return sum;
    }

    static int poke(sun.misc.Unsafe unsafe, long address) { return unsafe.getInt(null, address); }
    static int pokeVia(sun.misc.Unsafe unsafe, long address) { return poke(unsafe, address) + 1; }

    // Reads memory that is not there, once the method that does so is hot.
    static long crash() throws Exception {
        var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        sun.misc.Unsafe unsafe = (sun.misc.Unsafe) field.get(null);
        long address = unsafe.allocateMemory(4), sum = 0;
        for (int i = 0; i < 100_000; i++) sum += pokeVia(unsafe, address);
        return sum + pokeVia(unsafe, 0x2000);
    }

    static int local(int x) { int[] pair = {x, x + 1}; return pair[0] + pair[1]; }
    static int locked(int x) { synchronized (new Object()) { return x; } }

    // How many bytes each call allocates, once compiled.
    static long allocation(java.util.function.IntUnaryOperator method) {
        var threads = (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
        long before = 0;
        for (int round = 0; round < 2; round++) {
            before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 50_000; i++) method.applyAsInt(i);
        }
        return (threads.getCurrentThreadAllocatedBytes() - before) / 50_000;
    }

    static void scale(int[] to, int[] from, int factor) { for (int i = 0; i < to.length; i++) to[i] = from[i] * factor; }
    static void spread(int[] array) { for (int i = 1; i < array.length; i++) array[i] += array[i - 1]; }
    static float total(float[] array) {
        float sum = 0;
        for (int i = 0; i < array.length; i++) sum += array[i];
        return sum;
    }

    static long loops() {
        int[] from = new int[500], to = new int[500];
        float[] floats = new float[500];
        Arrays.setAll(from, i -> i);
        long sum = 0;
        for (int i = 0; i < 2000; i++) {
            scale(to, from, i);
            spread(to);
            floats[i % 500] = to[499] / 7f;
            sum = sum * 31 + Float.floatToIntBits(total(floats));
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        System.out.println(switch (args[0]) {
            case "calls" -> calls();
            case "changes" -> changes();
            case "library" -> library();
            case "loops" -> loops();
            case "crash" -> crash();
            case "allocation" -> allocation(Busy::local) + " " + allocation(Busy::locked);
            case "maps" -> calls() + "\n" + Files.readString(Path.of("/proc/self/maps"));
            default -> calls() + " " + ProcessHandle.current().pid();
        });
    }
}
