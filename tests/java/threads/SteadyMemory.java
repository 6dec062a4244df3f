// Threads, monitors, stack traces and interned strings give back the native memory that they took.
// flags: -Xms24m -Xmx24m -XX:+AlwaysPreTouch
// collectors: appel
import java.nio.file.*;

public class SteadyMemory {
    static long residentKb() throws Exception { return 4 * Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]); }

    static void hold(int depth, String name) {
        synchronized (new Object()) {
            (name + depth).intern();
            if (depth > 0) hold(depth - 1, name);
            else new Error().getStackTrace();
        }
    }

    static void rounds(int from, int to) throws Exception {
        for (int round = from; round < to; round++) {
            Thread[] threads = new Thread[8];
            for (int i = 0; i < threads.length; i++) {
                String name = round + ":" + i + ":";
                (threads[i] = new Thread(() -> hold(200, name))).start();
            }
            for (Thread thread : threads) thread.join();
            if (round % 20 == 0) System.gc();
        }
    }

    public static void main(String[] args) throws Exception {
        rounds(0, 100);
        long before = residentKb();
        rounds(100, args.length > 0 ? Integer.parseInt(args[0]) : 500);
        long grownKb = residentKb() - before;
        System.out.println(grownKb < 6 * 1024 ? "steady" : "grew by " + grownKb + " KB");
    }
}
