/**
 * Walks a fixed graph, allocating next to nothing, so that what differs between collectors is their load barriers. The
 * graph fits in a processor's nearest cache, and the walks do not wait for each other, so no miss hides a barrier's cost.
 */
public class Loads {
    static final int NODES = 1 << 9, SWEEPS = 25_600;

    static final class Node {
        Node left, right;
        int value;
    }

    /** Four loads of a reference for each node. */
    static int sweep(Node[] nodes) {
        int sum = 0;
        for (Node node : nodes) sum += node.left.right.value + node.right.value;
        return sum;
    }

    public static void main(String[] args) {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        Node[] nodes = new Node[NODES];
        for (int i = 0; i < NODES; i++) nodes[i] = new Node();
        for (int i = 0; i < NODES; i++) {
            nodes[i].left = nodes[(i * 31 + 1) % NODES];
            nodes[i].right = nodes[(i * 17 + 5) % NODES];
        }
        System.gc(); // Makes the graph old, where there are generations.
        long checksum = 0;
        for (int sweep = 0; sweep < SWEEPS * scale; sweep++) {
            nodes[sweep % NODES].value += sweep;
            checksum = checksum * 31 + sweep(nodes);
        }
        System.out.println(checksum);
    }
}
