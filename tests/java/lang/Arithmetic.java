// Every arithmetic, shift, comparison and conversion bytecode on edge values, and both switch forms.
import java.util.*;

public class Arithmetic {
    static final int[] INTS = {0, 1, -1, 2, -7, 31, 32, 33, 63, 64, 128, 65535, 16777217, Integer.MAX_VALUE, Integer.MIN_VALUE};
    static final long[] LONGS = {0, 1, -1, -7, 63, 64, 1L << 31, 1L << 32, (1L << 53) + 1, Long.MAX_VALUE, Long.MIN_VALUE};
    static final double[] DOUBLES = {0.0, -0.0, 1, -1.5, 0.1, 5.5, 3e9, -3e9, 1e19, -1e19, 1e-45, Double.MIN_VALUE,
        Double.MAX_VALUE, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    static final Map<String, Long> sums = new TreeMap<>();

    static void add(String op, long v) { sums.put(op, Long.rotateLeft(sums.getOrDefault(op, 17L) * 1000003, 7) + v); }
    static void add(String op, float v) { add(op, (long) Float.floatToIntBits(v)); }
    static void add(String op, double v) { add(op, Double.doubleToLongBits(v)); }
    static long bits(boolean... flags) { long r = 0; for (boolean f : flags) r = r * 2 + (f ? 1 : 0); return r; }

    static int denseHigh(int k) {
        switch (k) { case 2147483645: return 1; case 2147483646: return 2; case 2147483647: return 3; default: return 0; }
    }
    static int denseLow(int k) {
        switch (k) { case -2147483648: return 1; case -2147483647: return 2; case -2147483646: return 3; default: return 0; }
    }
    static int sparse(int k) {
        int r = 0;
        switch (k) { case -2147483648: r += 1; case -7: r += 2; break; default: r += 4; case 65535: r += 8; break; case 2147483647: r += 16; }
        return r;
    }
    static int collide(String s) { return switch (s) { case "AaAa" -> 1; case "BBBB" -> 2; case "AaBB" -> 3; default -> 0; }; }

    public static void main(String[] args) {
        for (int a : INTS) {
            System.out.println(a + ": " + -a + " " + (byte) a + " " + (int) (char) a + " " + (short) a + " " + (float) a
                + " switch " + denseHigh(a) + denseLow(a) + " " + sparse(a));
            for (int b : INTS) {
                add("iadd", (long) (a + b)); add("isub", (long) (a - b)); add("imul", (long) (a * b));
                add("ishl", (long) (a << b)); add("ishr", (long) (a >> b)); add("iushr", (long) (a >>> b));
                add("icmp", bits(a < b, a <= b, a == b, a > b));
                try { add("idiv", (long) (a / b)); } catch (ArithmeticException e) { add("idiv", (long) e.getMessage().hashCode()); }
                try { add("irem", (long) (a % b)); } catch (ArithmeticException e) { add("irem", 99L); }
            }
        }
        for (long a : LONGS) {
            System.out.println(a + ": " + -a + " " + (int) a + " " + (float) a + " " + (double) a);
            for (long b : LONGS) {
                add("ladd", a + b); add("lsub", a - b); add("lmul", a * b); add("lbits", (a & b) * 3 + (a | b) * 5 + (a ^ b));
                add("lshl", a << b); add("lshr", a >> b); add("lushr", a >>> b); add("lcmp", bits(a < b, a == b, a > b));
                try { add("ldiv", a / b); } catch (ArithmeticException e) { add("ldiv", 99L); }
                try { add("lrem", a % b); } catch (ArithmeticException e) { add("lrem", 99L); }
            }
        }
        for (double a : DOUBLES) {
            float f = (float) a;
            System.out.println(a + ": " + -a + " " + (int) a + " " + (long) a + " " + f + " " + -f + " " + (int) f + " " + (long) f + " " + (byte) a);
            for (double b : DOUBLES) {
                float g = (float) b;
                add("dadd", a + b); add("dsub", a - b); add("dmul", a * b); add("ddiv", a / b); add("drem", a % b);
                add("fadd", f + g); add("fsub", f - g); add("fmul", f * g); add("fdiv", f / g); add("frem", f % g);
                add("dcmp", bits(a < b, a <= b, a == b, a != b, a >= b, a > b, !(a < b), !(a > b)));
                add("fcmp", bits(f < g, f <= g, f == g, f != g, f >= g, f > g, !(f < g), !(f > g)));
                add("minmax", Math.min(a, b)); add("minmax", Math.max(f, g));
            }
        }
        sums.forEach((op, v) -> System.out.println(op + " " + Long.toHexString(v)));
        System.out.println("" + collide("AaAa") + collide("BBBB") + collide("AaBB") + collide("BBAa"));
    }
}
