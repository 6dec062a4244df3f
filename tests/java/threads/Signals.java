// Handlers for signals, the signals that the VM keeps, and SIGTERM runs the shutdown hooks.
import java.util.concurrent.SynchronousQueue;
import sun.misc.*;

public class Signals {
    public static void main(String[] args) throws Exception {
        SynchronousQueue<String> handled = new SynchronousQueue<>();
        SignalHandler handler = signal -> { try { handled.put(signal + " " + signal.getNumber()); } catch (InterruptedException e) { } };
        Signal user = new Signal("USR1");
        System.out.println(Signal.handle(user, handler) == SignalHandler.SIG_DFL);
        for (int i = 0; i < 2; i++) { Signal.raise(user); System.out.println(handled.take()); }
        System.out.println(Signal.handle(user, SignalHandler.SIG_IGN) == handler);
        for (String name : new String[] {"QUIT", "SEGV", "KILL", "NONESUCH"})
            try { Signal.handle(new Signal(name), handler); } catch (IllegalArgumentException e) { System.out.println(e.getMessage()); }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Signal.raise(new Signal("TERM"));
        Thread.sleep(600_000);
    }
}
