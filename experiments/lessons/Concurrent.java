import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/** Changes the graph while cms is marking it. */
public class Concurrent {
    static class Node {
        final String name;
        Node left, right;

        Node(String name) {
            this.name = name;
        }
    }

    /** A points to B and F, and B to C. Nothing points to X. */
    static Node build() {
        Node a = new Node("A");
        a.left = new Node("B");
        a.left.left = new Node("C");
        a.right = new Node("F");
        Node x = new Node("X");
        System.gc(); // Moves all five to the old generation.
        return a;
    }

    static void awaitPauses(GarbageCollectorMXBean old, long count) throws InterruptedException {
        while (old.getCollectionCount() < count)
            Thread.sleep(1);
    }

    public static void main(String[] args) throws InterruptedException {
        GarbageCollectorMXBean old = ManagementFactory.getGarbageCollectorMXBeans().get(1);
        Node a = build();
        byte[] trigger = new byte[8 << 20]; // Fills the old generation enough to start a cycle.
        awaitPauses(old, 2); // the initial mark

        // -XX:GCWatchInterleave=2 puts the next two stores just after A has turned black.
        a.right = a.left.left;
        a.left.left = null;
        a.left.right = null; // This store lets the marking go on.

        awaitPauses(old, 3); // the remark
        Thread.sleep(200); // the sweep
    }
}
