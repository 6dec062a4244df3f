// Each of several threads can fill the heap, catch the error and go on, time after time; and each error is a new one, with
// its stack trace.
// flags: -Xmx16m
// needs: tracing
public class OutOfMemoryAgain {
    static OutOfMemoryError fill() {
        Object[] chain = null;
        try {
            for (;;) chain = new Object[] {chain, new byte[64 * 1024]};
        } catch (OutOfMemoryError e) {
            return e;
        }
    }

    public static void main(String[] args) throws Exception {
        OutOfMemoryError first = fill();
        System.out.println(first.getMessage() + " in " + first.getStackTrace()[0].getMethodName());
        int[] caught = new int[3];
        for (int t = 0; t < caught.length; t++) {
            int id = t;
            Thread thread = new Thread(() -> { for (int i = 0; i < 4; i++) if ("Java heap space".equals(fill().getMessage())) caught[id]++; });
            thread.start();
            thread.join();
        }
        System.out.println(java.util.Arrays.toString(caught));
        OutOfMemoryError shared = fill();
        shared.addSuppressed(new Error());
        System.out.println("suppressed in the next " + fill().getSuppressed().length);
        int traced = 0;
        for (int i = 0; i < 10; i++) if (fill().getStackTrace()[0].getMethodName().equals("fill")) traced++;
        System.out.println("with a stack trace " + traced);
        // If both were the same object, this would end in IllegalArgumentException: Self-suppression not permitted.
        try (AutoCloseable resource = () -> { throw fill(); }) {
            throw fill();
        } catch (OutOfMemoryError e) {
            System.out.println("suppressed by a resource " + e.getSuppressed().length);
        }
        try { System.out.println(new long[Integer.MAX_VALUE].length); } catch (OutOfMemoryError e) { System.out.println(e.getMessage()); }
    }
}
