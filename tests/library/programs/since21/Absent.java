// What midden does not offer is refused with an exception that a library can catch, and what stands beside it works.
import java.lang.foreign.*;

public class Absent {
    static class Tick extends jdk.jfr.Event {}

    public static void main(String[] args) {
        try {
            Linker.nativeLinker();
        } catch (UnsupportedOperationException e) {
            System.out.println("no linker");
        }
        MemorySegment segment;
        try (Arena arena = Arena.ofShared()) {
            segment = arena.allocate(8);
            segment.set(ValueLayout.JAVA_INT, 4, 42);
            System.out.println("segment " + segment.get(ValueLayout.JAVA_INT, 4));
        }
        System.out.println("alive " + segment.scope().isAlive());
        Tick tick = new Tick();
        tick.commit();
        System.out.println("flight recorder " + jdk.jfr.FlightRecorder.isAvailable() + " " + tick.isEnabled());
    }
}
