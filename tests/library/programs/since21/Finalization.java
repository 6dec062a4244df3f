// Whether a finalizer runs. The object is phantom reachable only after any finalizer has.
import java.lang.ref.*;

@SuppressWarnings("removal")
public class Finalization {
    static volatile boolean hasRun;

    @Override protected void finalize() { hasRun = true; }

    public static void main(String[] args) throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<Object> phantom = new PhantomReference<>(new Finalization(), queue);
        do System.gc(); while (queue.remove(10) != phantom);
        System.out.println(hasRun);
    }
}
