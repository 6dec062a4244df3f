// The later errors of a class whose initializer ran out of memory can be printed, however often that happened.
// flags: -Xmx16m
import java.io.PrintWriter;
import java.io.Writer;

public class InitOutOfMemory {
    static Object tooLarge() { return new byte[32 << 20]; }
    static class Early { static Object value = tooLarge(); }
    static class Late { static Object value = tooLarge(); }
    static Object[] chain;
    static class Greedy { static { while (chain != null) chain = new Object[] {chain}; } }

    /** The heap is still full when the initializer fails. */
    static void failInFullHeap() {
        chain = new Object[0];
        try { new Greedy(); } catch (OutOfMemoryError e) { chain = null; }
        try { new Greedy(); } catch (NoClassDefFoundError e) {
            System.out.println("the cause is named: " + String.valueOf(e.getCause()).contains("OutOfMemoryError"));
        }
    }

    static void useTwice(Runnable use) {
        for (int i = 0; i < 2; i++) {
            try { use.run(); } catch (Error e) {
                e.printStackTrace(new PrintWriter(Writer.nullWriter()));
                System.out.println(e + " <- " + e.getCause());
            }
        }
    }

    public static void main(String[] args) {
        useTwice(() -> new Early());
        for (int i = 0; i < 10; i++) // Only the first few errors have a stack trace.
            try { tooLarge(); } catch (OutOfMemoryError e) { }
        useTwice(() -> new Late());
        failInFullHeap();
    }
}
