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
        Node tree = new Node("A");
        tree.left = new Node("B");
        new Node("X");
        tree.left.left = new Node("D");
        new Node("Y");
        tree.right = new Node("C");
        tree.right.left = tree.left.left;
        System.gc();
    }
}
