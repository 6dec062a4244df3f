// A thread that waits for direct memory gets it if the memory becomes garbage after the thread's own System.gc(), as
// when a rival takes it and drops it. Here a finalizer, which that collection sets off, does the dropping.
// flags: -XX:MaxDirectMemorySize=4m
// needs: tracing
import java.nio.ByteBuffer;

@SuppressWarnings({"deprecation", "removal"})
public class DirectBufferRivals {
    static volatile ByteBuffer held;

    static class Rival {
        final ByteBuffer buffer = ByteBuffer.allocateDirect(3 << 20);

        @Override protected void finalize() { held = null; }
    }

    public static void main(String[] args) {
        held = new Rival().buffer;
        System.out.println("got " + (held = ByteBuffer.allocateDirect(3 << 20)).capacity());
        try { ByteBuffer.allocateDirect(3 << 20); } catch (OutOfMemoryError e) { System.out.println("refused while it is in use"); }
    }
}
