// What midden does not offer is reported as unavailable, and a program that would use it goes on.
public class Absent {
    static class Tick extends jdk.jfr.Event {}

    public static void main(String[] args) {
        Tick tick = new Tick();
        tick.commit();
        System.out.println("flight recorder " + jdk.jfr.FlightRecorder.isAvailable() + " " + tick.isEnabled());
    }
}
