/** Objects of several shapes. Click each one. */
public class Layout {
    static class Empty {}

    static class Mixed {
        boolean flag = true;
        long big = 1L << 40;
        short small = 7;
        Empty other = new Empty();
        int number = 42;
    }

    public static void main(String[] args) {
        Mixed mixed = new Mixed();
        int[] numbers = {1, 2};
        mixed.hashCode(); // The hash is stored in the header when it is first asked for.
        synchronized (mixed) {
            System.gc();
        }
    }
}
