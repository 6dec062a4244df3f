// SIGTERM ends the VM even if there is no memory to start its handler.
// flags: -Xmx16m
// collectors: markcompact
import sun.misc.Signal;

public class TermWhenFull {
    public static void main(String[] args) throws Exception {
        Signal term = new Signal("TERM"), other = new Signal("USR2");
        Signal.handle(other, signal -> {});
        for (Signal signal = other; ; signal = term) { // The first round links the calls.
            Signal.raise(signal);
            Thread.sleep(signal == term ? Long.MAX_VALUE : 0);
            FullHeap.fill(0);
        }
    }
}
