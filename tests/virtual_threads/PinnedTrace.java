// -Djdk.tracePinnedThreads, which JDK 21 has, shows the frames that hold monitors.
import java.io.*;

public class PinnedTrace {
    static final Object outer = new Object(), inner = new Object();

    static synchronized void one(boolean sleeps) throws Exception { none(sleeps); }

    static void none(boolean sleeps) throws Exception { two(sleeps); }

    static void two(boolean sleeps) throws Exception {
        synchronized (outer) {
            synchronized (inner) {
                if (sleeps) Thread.sleep(50);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        System.setProperty("jdk.tracePinnedThreads", "full");
        PrintStream out = System.out;
        ByteArrayOutputStream trace = new ByteArrayOutputStream();
        System.setOut(new PrintStream(trace, true));
        Virtual.start(() -> {
            for (int i = 20_000; i >= 0; i--) one(i == 0);
            out.println("woke");
        }).join();
        trace.toString().lines().filter(line -> line.contains("PinnedTrace.") && !line.contains("lambda"))
                .forEach(line -> out.println(line.replaceAll("\\(.*\\)", "").trim()));
    }
}
