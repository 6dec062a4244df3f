/** Two sites allocate the same class. One's objects all live to the end, and the other's die at once. */
public class Hoard {
    record Link(Link next) {}

    static Link kept, dropped;

    static void keep() {
        kept = new Link(kept);
    }

    static void drop() {
        dropped = new Link(null);
    }

    public static void main(String[] args) {
        for (int i = 0; i < 300_000; i++) {
            keep();
            for (int j = 0; j < 10; j++) drop();
        }
        int length = 0;
        for (Link link = kept; link != null; link = link.next()) length++;
        System.out.println(length);
    }
}
