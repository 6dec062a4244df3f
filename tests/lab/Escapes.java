// For test_sites.py: of the two points in each turn, compiled code has to allocate only one.
public class Escapes {
    record Point(int x, int y) {}

    static Point kept;

    static int turn(int i) {
        Point local = new Point(i, 1);
        kept = new Point(i, 2);
        return local.x() + local.y();
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 100_000; i++) sum += turn(i);
        System.out.println(sum);
    }
}
