// Million-long chains and huge arrays are traced and freed without recursion, and new memory is zeroed.
// flags: -Xmx192m
public class LongChains {
    static final class Link { final Link next; final int value; Link(Link next, int value) { this.next = next; this.value = value; } }

    static long list() {
        Link head = null;
        for (int i = 0; i < 1_000_000; i++) head = new Link(head, i);
        System.gc();
        long sum = 0;
        for (Link l = head; l != null; l = l.next) sum += l.value;
        return sum;
    }
    static int nestedArrays() {
        Object[] head = null;
        for (int i = 0; i < 500_000; i++) { Object[] cell = new Object[3]; cell[i % 3] = head; head = cell; }
        System.gc();
        int depth = 0;
        for (; head != null; depth++) head = (Object[]) (head[0] != null ? head[0] : head[1] != null ? head[1] : head[2]);
        return depth;
    }
    static long wide() {
        Link[] all = new Link[700_000];
        for (int i = 0; i < all.length; i++) all[i] = new Link(null, i);
        System.gc();
        long sum = 0;
        for (Link l : all) sum += l.value;
        return sum;
    }
    static int huge(int megabytes) {
        long[] block = new long[megabytes << 17];
        int dirty = 0;
        for (int i = block.length - 1; i >= 0; i -= 509) { if (block[i] != 0) dirty++; block[i] = -1; }
        return dirty;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 2; i++) System.out.println("list " + list());
        System.out.println("nested arrays " + nestedArrays());
        System.out.println("wide " + wide());
        int dirty = 0;
        for (int i = 0; i < 16; i++) dirty += huge(10 + i * 7 % 40);
        System.out.println("dirty words in new arrays " + dirty);
    }
}
