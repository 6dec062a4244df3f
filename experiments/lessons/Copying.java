/** A small tree with a shared leaf, allocated among garbage. */
public class Copying {
    static class Node {
        final String name;
        Node left, right;

        Node(String name) {
            this.name = name;
        }
    }

    public static void main(String[] args) {
        Node root = new Node("A");
        root.left = new Node("B");
        new Node("X");
        root.left.left = new Node("D");
        new Node("Y");
        root.right = new Node("C");
        root.right.left = root.left.left;
        System.gc();
    }
}
