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

    // HotSpot's compilers would crash here too: the address is of no memory.
    static int poke(sun.misc.Unsafe unsafe, long address) { return unsafe.getInt(address); }

    static long crash() throws Exception {
        var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        sun.misc.Unsafe unsafe = (sun.misc.Unsafe) field.get(null);
        long address = unsafe.allocateMemory(4), sum = 0;
        for (int i = 100_000; ; i--) sum += poke(unsafe, address * Integer.signum(i) + Integer.signum(i) * -0x70000000L + 0x70000000L);
    }

    public static void main(String[] args) throws Exception {
        System.out.println(switch (args[0]) {
            case "calls" -> calls();
            case "changes" -> changes();
            case "library" -> library();
            case "crash" -> crash();
            case "maps" -> calls() + "\n" + Files.readString(Path.of("/proc/self/maps"));
            default -> calls() + " " + ProcessHandle.current().pid();
        });
    }
}
