// Random object graph mutation against a primitive-array shadow, first in one thread and then in four.
// flags: -Xmx32m
public class GraphShadow {
    static final int SLOTS = 2000, EDGES = 3;
    static final class Node { int id; Node left; long check; Node right; Object[] more = new Object[1]; byte[] body; }

    /** Edges only lead to older nodes and each node lives for a bounded time, so garbage is acyclic and live data stays small. */
    static final class World implements Runnable {
        final Node[] roots = new Node[SLOTS];
        final int[] rootIds = new int[SLOTS], shadow;
        final int steps;
        long seed, digest; int lastId, errors;
        World(long seed, int steps) { this.seed = seed; this.steps = steps; shadow = new int[(steps + 1) * EDGES]; }
        int random(int bound) { seed = seed * 6364136223846793005L + 1442695040888963407L; return (int) (seed >>> 33) % bound; }
        static Node get(Node n, int edge) { return edge == 0 ? n.left : edge == 1 ? n.right : (Node) n.more[0]; }
        void set(Node n, int edge, Node to) {
            if (edge == 0) n.left = to; else if (edge == 1) n.right = to; else n.more[0] = to;
            shadow[n.id * EDGES + edge] = to == null ? 0 : to.id;
        }
        void verify(Node n, int id, int depth) {
            if ((n == null ? 0 : n.id) != id) { errors++; return; }
            if (n == null) return;
            if (n.check != id * 0x9E3779B97F4A7C15L || n.body[0] != (byte) id || n.body[n.body.length - 1] != (byte) id) errors++;
            digest = digest * 31 + id;
            if (depth > 0) for (int e = 0; e < EDGES; e++) verify(get(n, e), shadow[id * EDGES + e], depth - 1);
        }
        byte[] body(int id, int size) { byte[] b = new byte[size]; b[0] = b[size - 1] = (byte) id; return b; }
        public void run() {
            for (int step = 0; step < steps; step++) {
                Node fresh = new Node();
                fresh.id = ++lastId; fresh.check = fresh.id * 0x9E3779B97F4A7C15L; fresh.body = body(fresh.id, 1 + random(60));
                int slot = random(8) == 0 ? random(SLOTS) : random(SLOTS / 10);
                Node evicted = roots[slot];
                if (evicted != null) for (int e = 0; e < EDGES; e++) set(evicted, e, null);
                roots[slot] = fresh; rootIds[slot] = fresh.id;
                Node a = roots[random(SLOTS)], b = roots[random(SLOTS)];
                if (a == null || b == null) continue;
                if (a != fresh) set(fresh, random(EDGES), a);
                Node moved = get(b, random(EDGES));
                if (moved == null) moved = b;
                if (moved.id < a.id) set(a, random(EDGES), moved);
                b.body = body(b.id, 1 + random(3000));
                b.body = body(b.id, 1 + random(60));
                if (step % 20000 == 19999) for (int i = 0; i < SLOTS; i++) verify(roots[i], rootIds[i], 3);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        World solo = new World(1, 100000);
        solo.run();
        System.out.println("solo errors " + solo.errors + " digest " + solo.digest);
        World[] worlds = new World[4]; Thread[] threads = new Thread[4];
        for (int i = 0; i < 4; i++) (threads[i] = new Thread(worlds[i] = new World(i + 2, 40000))).start();
        for (int i = 0; i < 4; i++) { threads[i].join(); System.out.println("thread " + i + " errors " + worlds[i].errors + " digest " + worlds[i].digest); }
    }
}
