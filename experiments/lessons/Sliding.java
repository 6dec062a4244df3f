/** A list that runs against the order of allocation, with garbage between its nodes. */
public class Sliding {
    static class Node {
        final String name;
        final Node next;

        Node(String name, Node next) {
            this.name = name;
            this.next = next;
        }
    }

    public static void main(String[] args) {
        System.gc(); // Clears the JDK's own garbage away, so that only ours is left to slide over.
        new Node("X", null);
        Node list = new Node("A", null);
        new Node("Y", null);
        list = new Node("B", list);
        new Node("Z", null);
        list = new Node("C", list);
        System.gc();
    }
}
