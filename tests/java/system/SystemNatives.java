// The native methods of Object, System and Runtime.
// flags: -XX:ActiveProcessorCount=3
import java.io.*;
import java.time.Instant;
import java.util.Arrays;

public class SystemNatives {
    static class Copyable implements Cloneable {
        Object part = "part"; long number = 7;
        Copyable copy() throws CloneNotSupportedException { return (Copyable) clone(); }
    }

    public static void main(String[] args) throws Exception {
        Copyable original = new Copyable();
        int hash = original.hashCode();
        Copyable copy;
        synchronized (original) { copy = original.copy(); System.out.println("copy is locked " + Thread.holdsLock(copy)); }
        System.gc();
        System.out.println(copy.part + " " + copy.number + " " + (copy != original) + " " + (System.identityHashCode(original) == hash) + " " + System.identityHashCode(null));
        System.out.println(Arrays.toString(new long[] {1, 2}.clone()) + Arrays.toString(new String[] {"a", null}.clone()));
        try { new SystemNatives().clone(); } catch (CloneNotSupportedException e) { System.out.println(e); }
        System.out.println("interned " + (new String("word").intern() == "word"));
        System.out.println(Integer.toHexString(Float.floatToRawIntBits(Float.intBitsToFloat(0x7fc00123))) + " " + Long.toHexString(Double.doubleToRawLongBits(-0.0)));

        long beforeMs = System.currentTimeMillis(), beforeNs = System.nanoTime();
        Thread.sleep(20);
        long instantMs = Instant.now().toEpochMilli();
        System.out.println("clocks " + (System.nanoTime() - beforeNs >= 20_000_000) + " " + (instantMs > beforeMs && instantMs <= System.currentTimeMillis()));

        Runtime runtime = Runtime.getRuntime();
        System.out.println("processors " + runtime.availableProcessors());
        System.out.println("memory " + (runtime.freeMemory() > 0 && runtime.freeMemory() < runtime.totalMemory() && runtime.totalMemory() <= runtime.maxMemory()));

        PrintStream out = System.out;
        ByteArrayOutputStream captured = new ByteArrayOutputStream();
        for (int i = 0; i < 2; i++) {
            System.setOut(i == 0 ? new PrintStream(captured, true) : out);
            System.out.println("line " + i + " after " + captured.size());
        }
        System.setIn(new ByteArrayInputStream(new byte[] {42}));
        System.out.println("read " + System.in.read());

        File notALibrary = File.createTempFile("library", ".so");
        try { System.load(notALibrary.getPath()); } catch (UnsatisfiedLinkError e) { System.out.println("names the file " + e.getMessage().contains(notALibrary.getName())); }
        notALibrary.delete();
    }
}
