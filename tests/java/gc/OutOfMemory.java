// OutOfMemoryError is thrown, can be caught repeatedly, and leaves the heap intact and fully reusable.
// flags: -Xmx24m
public class OutOfMemory {
    static final class Cell { final Cell next; final byte[] data; Cell(Cell next, int size) { this.next = next; data = new byte[size]; } }
    static Cell hoard;
    static Object sink;

    static long fill(int size) {
        long bytes = 0;
        try { for (;;) { hoard = new Cell(hoard, size); bytes += size; } }
        catch (OutOfMemoryError e) { hoard = null; return bytes; }
    }
    static void fillLocal() { Cell local = null; synchronized (OutOfMemory.class) { for (;;) local = new Cell(local, 3000); } }
    static void tooBig(String what, Runnable r) {
        try { r.run(); System.out.println(what + " fitted"); } catch (OutOfMemoryError e) { System.out.println(what + " " + e.getClass().getName()); }
    }

    public static void main(String[] args) {
        String[] witness = new String[1000];
        for (int i = 0; i < witness.length; i++) witness[i] = Integer.toString(i * i);
        for (int size : new int[] {200, 5000, 300_000, 1000, 40_000, 200, 5000}) {
            long bytes = fill(size);
            System.out.println("size " + size + " reached 4 MB " + (bytes > 4 << 20) + ", within the limit " + (bytes <= 24 << 20));
        }
        tooBig("local chain", OutOfMemory::fillLocal);
        System.out.println("lock released " + !Thread.holdsLock(OutOfMemory.class));
        tooBig("bytes", () -> sink = new byte[100 << 20]);
        tooBig("longs", () -> sink = new long[Integer.MAX_VALUE]);
        tooBig("size wraps 32 bits", () -> sink = new long[1 << 29]);
        tooBig("references", () -> sink = new Object[1 << 30]);
        tooBig("matrix", () -> sink = new int[4000][4000]);
        tooBig("builder", () -> { StringBuilder b = new StringBuilder("x"); for (;;) b.append(b); });
        tooBig("modest", () -> sink = new byte[4 << 20]);
        System.out.println(String.join(",", witness).hashCode());
    }
}
