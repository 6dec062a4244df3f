/** Fills Eden four times, while one node lives on. The young generation has 10 MB, divided 8:1:1. */
public class Tenuring {
    static class Node {
        final String name;
        Node next;

        Node(String name) {
            this.name = name;
        }
    }

    /** Two of these do not fit in Eden together, so each after the first starts a young collection. */
    static void garbage() {
        byte[] filler = new byte[5 << 20];
    }

    public static void main(String[] args) {
        Node elder = new Node("Elder");
        garbage();
        garbage();
        garbage();
        garbage();

        elder.next = new Node("Child"); // Only an old object points to it.
        garbage();
    }
}
