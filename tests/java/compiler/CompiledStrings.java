// Concatenation, equals and compareTo in compiled code, against plain loops over characters, through many collections.
// flags: -Xmx16m
import java.util.*;

public class CompiledStrings {
    static final long[] NUMBERS = {0, -1, 9, 10, 99, -100, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE};

    static String text(Random random) {
        char[] chars = new char[random.nextInt(8) == 0 ? random.nextInt(200) : random.nextInt(20)];
        Arrays.fill(chars, random.nextInt(6) == 0 ? '\u0101' : '\u0001');
        if (chars.length > 0) chars[random.nextInt(chars.length)] = "\u0001a\u00ff\u8000".charAt(random.nextInt(4));
        return new String(chars);
    }

    static int order(String left, String right) {
        for (int i = 0; i < left.length() && i < right.length(); i++)
            if (left.charAt(i) != right.charAt(i)) return left.charAt(i) - right.charAt(i);
        return left.length() - right.length();
    }

    static void expect(String joined, Object... pieces) {
        StringBuilder expected = new StringBuilder();
        for (Object piece : pieces) expected.append(piece);
        String wanted = new String(expected.toString().toCharArray());
        if (order(joined, wanted) != 0 || !joined.equals(wanted)) throw new AssertionError(joined + " is not " + wanted);
    }

    static void join(String left, String right, long number, char letter, Object object) {
        expect(left + right, left, right);
        expect("" + (int) number, (int) number);
        expect("<" + number + letter + (number > 0) + right + ">", "<", number, letter, number > 0, right, ">");
        expect((byte) number + "\u20ac" + (short) number + left, (byte) number, "\u20ac", (short) number, left);
        expect(object + left + number, object, left, number);
        expect(left + 0.5f * number + right + number / 3.0, left, 0.5f * number, right, number / 3.0);
        expect(left + letter + right + number + object + letter, left, letter, right, number, object, letter);
    }

    static boolean isEqual(String string, Object other) {
        return string.equals(other);
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        int equal = 0;
        for (int round = 0; round < 12_000; round++) {
            String left = text(random), right = round % 7 == 0 ? new String(left.toCharArray()) : text(random);
            Object object = round % 3 == 0 ? right : round % 3 == 1 ? null : List.of(round);
            join(round % 11 == 0 ? null : left, right, NUMBERS[round % NUMBERS.length], round % 13 == 0 ? '\u0100' : '\u00ff', object);
            boolean isSame = order(left, right) == 0;
            if (left.compareTo(right) != order(left, right) || isEqual(left, right) != isSame || !isEqual(left, left)
                    || isEqual(left, object) != (isSame && object == right) || "a".equals(left) != (order("a", left) == 0)
                    || left.equals(null) || isEqual("\u0101", "\u0001\u0001"))
                throw new AssertionError(round);
            equal += isSame ? 1 : 0;
        }
        System.out.println(equal);
    }
}
