// A thread that the system refuses is an ordinary error: the heap has not run out, so the VM does not exit.
// flags: -XX:+ExitOnOutOfMemoryError
public class CannotStart {
    public static void main(String[] args) {
        Thread thread = new Thread(null, () -> {}, "huge", 1L << 50);
        try { thread.start(); } catch (OutOfMemoryError e) { System.out.println(e.getMessage().split(":")[0] + ", " + thread.getState()); }
    }
}
