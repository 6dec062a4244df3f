// Counting frees many heaps' worth of acyclic garbage, and runs out of memory on the same amount of cycles.
// flags: -Xmx16m
// collectors: refcount
public class CyclesLeak {
    static final class Node { Node other; final byte[] load = new byte[500]; }

    static Object reserve = new byte[1 << 20];

    static boolean survives(boolean cyclic) {
        try {
            for (int i = 0; i < 100_000; i++) {
                Node node = new Node();
                node.other = new Node();
                if (cyclic) node.other.other = node;
            }
            return true;
        } catch (OutOfMemoryError e) {
            reserve = null;
            return false;
        }
    }

    public static void main(String[] args) {
        System.out.println("chains " + survives(false));
        System.out.println("cycles " + survives(true));
    }
}
