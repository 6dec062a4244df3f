import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;

/** Keeps -Dlive MiB alive while it makes garbage, then ends in the way that -Dend names. */
public class Subject {
    static Object garbage;

    record Wide(long a, long b, long c, long d, long e, long f, long g) {}

    /** 1 KiB in objects that never escape. */
    static long local(long n) {
        for (int i = 0; i < 16; i++) n += new Wide(n, i, 2, 3, 4, 5, 6).b();
        return n;
    }

    public static void main(String[] args) throws Exception {
        if (System.getProperty("end", "").equals("output") && Files.exists(Path.of("output"))) return;
        if (System.getProperty("end", "").equals("local")) {
            long sum = 0;
            for (int i = 0; i < 100_000; i++) sum += local(i);
            System.out.println(sum);
            return;
        }
        byte[][] live = new byte[Integer.getInteger("live", 2) * 256][];
        for (int i = 0; i < live.length; i++) live[i] = new byte[4080];
        for (int i = 0; i < 20_000; i++) garbage = new byte[1000];
        System.out.println(live.length > 0);
        for (String argument : args) System.out.println(argument);
        switch (System.getProperty("end", "")) {
            case "wrong" -> System.out.println("and more");
            case "random" -> System.out.println(System.nanoTime());
            case "error" -> throw new IllegalStateException("on purpose");
            case "worker" -> new Thread(() -> { throw new IllegalStateException("on purpose"); }).start();
            case "hang" -> Thread.sleep(Long.MAX_VALUE);
            case "wait" -> {
                Files.writeString(Path.of("pid"), Long.toString(ProcessHandle.current().pid()));
                while (!Files.exists(Path.of("go"))) Thread.sleep(10);
            }
            case "crash" -> {
                Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
                field.setAccessible(true);
                ((sun.misc.Unsafe) field.get(null)).putAddress(8, 0);
            }
            case "output" -> Files.createFile(Path.of("output"));
            case "echo" -> {
                System.in.transferTo(System.out);
                System.out.close();
            }
            case "exit" -> System.exit(0);
            case "gc" -> System.gc();
            case "flood" -> {
                String half = "x".repeat(99).concat("\n").repeat(20_000);
                System.out.print(half.concat(System.getProperty("middle", "")).concat(half));
            }
            case "fork" -> new ProcessBuilder("sh", "-c", System.getProperty("child")).start().waitFor();
            case "marks" -> { // As DaCapo's MMTkCallback does.
                Class<?> plan = Class.forName("org.mmtk.plan.Plan");
                plan.getMethod("harnessBegin").invoke(null);
                for (int i = 0; i < 40_000; i++) garbage = new byte[1008];
                plan.getMethod("harnessEnd").invoke(null);
                for (int i = 0; i < 40_000; i++) garbage = new byte[1008];
            }
            case "thread" -> {
                Thread main = Thread.currentThread();
                new Thread(() -> {
                    while (main.getState() != Thread.State.WAITING) Thread.yield();
                    for (int i = 0; i < 40_000; i++) garbage = new byte[1008];
                }).start();
            }
            default -> {}
        }
    }
}
