// The intrinsics for BigInteger's products, powers and shifts, with odd and even counts of words and with long carries.
// The expected output is what the library's own Java code gives.
import java.math.BigInteger;
import java.util.Random;

public class BigIntrinsics {
    static final Digests digests = new Digests();
    static final Random random = new Random(1);

    static BigInteger number(int bits) {
        BigInteger power = BigInteger.ONE.shiftLeft(bits);
        return switch (random.nextInt(4)) {
            case 0 -> power.subtract(BigInteger.ONE);
            case 1 -> power.add(BigInteger.ONE);
            default -> new BigInteger(bits, random);
        };
    }

    static void combine(BigInteger x, BigInteger y) {
        digests.note("multiply", () -> Digests.all(x.multiply(y).toByteArray(), y.negate().multiply(x).toByteArray()));
        digests.note("square", () -> Digests.all(x.multiply(x).toByteArray(), x.pow(2).toByteArray()));
        int distance = random.nextInt(100);
        digests.note("shift", () -> Digests.all(x.shiftLeft(distance).toByteArray(), x.negate().shiftRight(distance).toByteArray()));
    }

    public static void main(String[] args) {
        for (int bits = 0; bits < 5000; bits += bits < 400 ? 8 : 416) {
            BigInteger x = number(bits), y = number(random.nextInt(bits + 99)), exponent = number(70);
            combine(x, y);
            digests.note("power", () -> Digests.all(y.modPow(exponent, x.setBit(0)).toByteArray(), x.modPow(exponent, x.add(BigInteger.TWO)).toByteArray()));
            digests.note("power", () -> y.modPow(exponent.negate(), x).toByteArray());
        }
        combine(number(70_000), number(100)); // too long for the stack
        for (int bits : new int[] {16384, 16448}) // the longest modulus that the intrinsic gets, and the next
            digests.note("power", () -> number(bits).modPow(BigInteger.valueOf(11), number(bits - 1).setBit(0)).toByteArray());
        System.out.println(BigInteger.ONE.shiftLeft(521).subtract(BigInteger.ONE).isProbablePrime(10));
        digests.print();
    }
}
