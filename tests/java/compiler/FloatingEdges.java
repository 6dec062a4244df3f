// Negative zero, NaN and the infinities defeat identities that hold for real numbers.
public class FloatingEdges {
    static final double[] EDGES = {0, -0.0, Double.NaN, 1, -2.5, Double.NEGATIVE_INFINITY, 0x1p63, 0.49999999999999994};

    static double[] identities(double x) { return new double[] {x + 0, 0 - x, x - 0, x * 0, x * -1, x - x, x / x, x % 1, Math.abs(0 - x), x <= 0 ? 0 - x : x}; }
    static float[] floats(float x) { return new float[] {x + 0, 0 - x, -x, x * 0, Math.abs(x), Math.min(x, 0f), Math.max(-0f, x), x == 0 ? 0f : x}; }
    static double[] rounded(double x) { return new double[] {Math.floor(x), Math.ceil(x), Math.rint(x), Math.sqrt(x), Math.signum(x), Math.ceil(x / 4)}; }
    static long[] converted(double x) { return new long[] {(int) x, (long) x, (char) x, (int) (float) x, (long) (float) x, Math.round(x)}; }
    static double[] extremes(double x, double y) { return new double[] {Math.min(x, y), Math.max(x, y), x < y ? x : y, x >= y ? x : y, Math.min((float) x, (float) y)}; }

    static int relations(double x, double y) {
        return (x < y ? 1 : 0) | (x <= y ? 2 : 0) | (x > y ? 4 : 0) | (x >= y ? 8 : 0) | (x == y ? 16 : 0) | (x != y ? 32 : 0)
            | (!(x < y) && !(x >= y) ? 64 : 0) | (!((float) x > (float) y) ? 128 : 0) | (x == x ? 256 : 0);
    }

    public static void main(String[] args) {
        for (double x : EDGES)
            Hot.show("of " + x, () -> identities(x), () -> floats((float) x), () -> rounded(x), () -> converted(x));
        for (int i = 0; i < 4; i++)
            for (int j = 0; j < 4; j++) {
                double x = EDGES[i], y = EDGES[j];
                System.out.println(x + " and " + y + ": " + Hot.repeat(() -> new Object[] {extremes(x, y), relations(x, y)}));
            }
        Hot.show("of constants", () -> identities(-0.0), () -> converted(Double.NaN), () -> extremes(0, -0.0), () -> relations(Double.NaN, 1));
    }
}
