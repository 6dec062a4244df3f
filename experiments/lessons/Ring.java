/** Two chains of two nodes, both dropped. One of them is a cycle. */
public class Ring {
    static class Node {
        final String name;
        Node next;

        Node(String name) {
            this.name = name;
        }
    }

    public static void main(String[] args) {
        Node a = new Node("A");
        a.next = new Node("B");
        a.next.next = a;
        Node c = new Node("C");
        c.next = new Node("D");
        System.gc();

        a = null;
        c = null;
        System.gc();
    }
}
