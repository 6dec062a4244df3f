// A NullPointerException says what could not be done and what was null (JEP 358). This is compiled without -g, so
// variables are known by number.
public class NullMessages {
    static NullMessages none;
    NullMessages next;
    NullMessages[][] grid;
    int count;
    long total;

    static NullMessages nothing(String text, StringBuilder[] builders, long number) { return null; }
    static int zero() { return 0; }

    static void show(Runnable action) {
        try {
            action.run();
        } catch (NullPointerException e) {
            System.out.println(e.getMessage());
        }
    }

    void parameter(long before, int[] array) { array[0] = 1; }
    void reassigned(double[] array) { array = null; array[0] = 1; }
    void reassignedLater(long[] array) { for (;; array = new long[1]) total = array[0]; }
    void afterHandler(byte[] array) { try { array.clone(); } catch (RuntimeException e) { count = array[0]; } }
    void inSwitch(int key, char[] array) { switch (key) { case 1: array = null; break; case 2: count = array.length; } }

    public static void main(String[] args) {
        NullMessages one = new NullMessages(), chain = new NullMessages();
        one.grid = new NullMessages[300][300];
        for (int i = 0; i < 5; i++) { NullMessages head = new NullMessages(); head.next = chain; chain = head; }
        NullMessages six = chain;
        int[] indices = {0};
        show(() -> none.count++);
        show(() -> one.next.total = 1);
        show(() -> one.next.parameter(1, null));
        show(() -> one.parameter(1, null));
        show(() -> one.reassigned(new double[1]));
        show(() -> one.reassignedLater(null));
        show(() -> one.afterHandler(null));
        show(() -> one.inSwitch(2, null));
        show(() -> one.grid[5][200].count = 1);
        show(() -> one.grid[indices[0]][zero()].hashCode());
        show(() -> one.grid[one.count][one.count + 1].next = null);
        show(() -> six.next.next.next.next.next.next.count++);
        show(() -> new NullMessages().next.count++);
        show(() -> (new String[1])[0].length());
        show(() -> nothing(null, null, 0).count++);
        show(() -> ((Runnable) (Object) one.next).run());
        show(() -> (one.count == 0 ? one.next : none).count++);
        show(() -> (one.next = none).count++);
        show(() -> { synchronized (none) { zero(); } });
        show(() -> { throw null; });
        show(() -> { Integer boxed = null; one.count = boxed; });
        show(() -> { throw new NullPointerException(); });
        show(() -> System.arraycopy(null, 0, null, 0, 0));
    }
}
