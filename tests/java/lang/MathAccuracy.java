// Math's functions stay within the specification's 1 ulp, are exact where it says so, and give one answer hot or cold.
import java.math.*;
import java.util.*;
import java.util.function.DoubleUnaryOperator;

public class MathAccuracy {
    /** StrictMath is itself within 1 ulp of the truth, so two right answers are neighbours at most. */
    static void compare(String name, DoubleUnaryOperator fast, DoubleUnaryOperator strict) {
        double[] inputs = new Random(1).doubles(5000, -12, 6).map(exponent -> StrictMath.pow(3, exponent)).toArray();
        double[] cold = Arrays.stream(inputs).map(fast).toArray();
        long far = 0, changed = 0;
        for (int i = 0; i < inputs.length; i++) {
            far += Math.abs(Double.doubleToLongBits(cold[i]) - Double.doubleToLongBits(strict.applyAsDouble(inputs[i]))) > 1 ? 1 : 0;
            changed += Double.compare(cold[i], fast.applyAsDouble(inputs[i])) != 0 ? 1 : 0;
        }
        System.out.println(name + ": " + far + " too far, " + changed + " changed");
    }

    static void checkExactPowers() {
        long squares = 0, roots = 0, wholes = 0, tens = 0;
        for (double x : new Random(1).doubles(20_000, 0, 1e6).toArray()) {
            squares += Math.pow(x, 2) != x * x ? 1 : 0;
            roots += Math.pow(x, 0.5) != Math.sqrt(x) ? 1 : 0;
        }
        for (int base = -40; base <= 40; base++)
            for (int n = 0; n <= 40; n++) wholes += Math.pow(base, n) != BigInteger.valueOf(base).pow(n).doubleValue() ? 1 : 0;
        for (int n = -330; n <= 310; n++) tens += Math.pow(10, n) != Double.parseDouble("1e" + n) ? 1 : 0;
        System.out.println("inexact: " + squares + " squares, " + roots + " roots, " + wholes + " whole powers, " + tens + " powers of ten");
        double infinity = Double.POSITIVE_INFINITY;
        double[] edges = {Double.NaN, -infinity, -1100, -3, -2, -1, -0.5, -0.0, 0, 0.5, 1, 2, 3, 17, 1100, 1101, 0x1p53, Double.MIN_VALUE, Double.MAX_VALUE, infinity};
        for (double x : edges)
            for (double y : edges) {
                double fast = Math.pow(x, y), strict = StrictMath.pow(x, y);
                boolean isOrdinary = Double.isFinite(strict) && strict != 0 && Math.abs(strict) != 1;
                if (isOrdinary ? !(Math.abs(fast - strict) <= Math.ulp(strict)) : Double.compare(fast, strict) != 0)
                    System.out.println("pow(" + x + ", " + y + ") = " + fast + ", not " + strict);
            }
    }

    public static void main(String[] args) {
        checkExactPowers();
        compare("sin", Math::sin, StrictMath::sin);
        compare("cos", Math::cos, StrictMath::cos);
        compare("tan", Math::tan, StrictMath::tan);
        compare("exp", Math::exp, StrictMath::exp);
        compare("log", Math::log, StrictMath::log);
        compare("pow", x -> Math.pow(x, 1.7), x -> StrictMath.pow(x, 1.7));
        double nearestRightAngle = Math.scalb(6381956970095103.0, 797); // Of all doubles, the nearest to a multiple of pi/2.
        System.out.printf(Locale.ROOT, "huge angle %.14e %.14e %.14e%n", Math.cos(nearestRightAngle), Math.tan(nearestRightAngle), Math.sin(2 * nearestRightAngle));
        boolean isExact = true;
        for (int n = 0; n <= 22; n++) isExact &= Math.log10(Double.parseDouble("1e" + n)) == n && Math.pow(10, n) == Double.parseDouble("1e" + n);
        System.out.println("powers of ten exact " + isExact);
        for (double x : new double[] {Double.NaN, -1, -0.0, 0, 1, 2, 11, 40, 43, Double.MIN_VALUE, Double.POSITIVE_INFINITY})
            System.out.println("log10 " + x + " = " + Math.log10(x));
    }
}
