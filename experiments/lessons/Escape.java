/** Two methods make the same points. One of them lets a point escape. */
public class Escape {
    record Point(int x, int y) {}

    static Point kept;

    static int distance(int x, int y) {
        Point from = new Point(0, 0), to = new Point(x, y);
        return Math.abs(to.x - from.x) + Math.abs(to.y - from.y);
    }

    static int distanceAndKeep(int x, int y) {
        Point from = new Point(0, 0), to = new Point(x, y);
        kept = to;
        return Math.abs(to.x - from.x) + Math.abs(to.y - from.y);
    }

    static int both(int x, int y) {
        return distance(x, y) + distanceAndKeep(x, y);
    }

    static void warmUp() {
        for (int i = 0; i < 50_000; i++)
            both(i, i);
        kept = null;
    }

    public static void main(String[] args) {
        warmUp(); // The methods are compiled.
        System.gc(); // Watching starts after this.
        both(3, 4);
    }
}
