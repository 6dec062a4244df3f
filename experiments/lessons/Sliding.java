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

    static Node build() {
        new Node("X", null);
        Node list = new Node("A", null);
        new Node("Y", null);
        list = new Node("B", list);
        new Node("Z", null);
        return new Node("C", list);
    }

    public static void main(String[] args) {
        build(); // A rehearsal, which loads the class and the names.
        System.gc(); // Watching starts after this, with no garbage left.
        Node list = build();
        System.gc();
    }
}
