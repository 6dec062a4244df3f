// With every other small object of a full heap freed, a large array fails although half the heap is free.
// flags: -Xms16m -Xmx16m
// collectors: marksweep refcount malloc
public class Fragmented {
    static final class Link { Link next; long a, b, c, d, e, f; }

    static Link list;
    static Object large;

    static void perforate() {
        try {
            for (;;) { Link link = new Link(); link.next = list; list = link; }
        } catch (OutOfMemoryError full) {
            for (Link link = list; link != null && link.next != null; link = link.next) link.next = link.next.next;
        }
    }

    public static void main(String[] args) {
        Runtime runtime = Runtime.getRuntime();
        System.gc();
        perforate();
        System.gc();
        long free = runtime.freeMemory();
        try { large = new byte[2 << 20]; } catch (OutOfMemoryError e) { large = null; }
        list = null;
        System.out.println("free " + (free > 6 << 20) + ", fitted " + (large != null));
    }
}
