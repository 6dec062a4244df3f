// The class library's own thread dump, with what a thread holds and what it waits for.
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.*;

public class ThreadDump {
    static class Held {}
    static class Wanted {}

    static void take(Object held, Object wanted) {
        synchronized (held) {
            synchronized (wanted) { held.hashCode(); }
        }
    }

    public static void main(String[] args) throws Exception {
        Object wanted = new Wanted();
        Path file = Files.createTempDirectory(Path.of("."), "dump").resolve("threads").toAbsolutePath();
        synchronized (wanted) {
            Thread taker = Thread.ofPlatform().name("taker").start(() -> take(new Held(), wanted));
            while (taker.getState() != Thread.State.BLOCKED) Thread.yield();
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        }
        Files.readAllLines(file).stream().dropWhile(line -> !line.contains("\"taker\"")).takeWhile(line -> !line.isEmpty())
            .forEach(line -> System.out.println(line.replaceAll("#\\d+|@\\p{XDigit}+|\\d{4}-.*", "")));
    }
}
