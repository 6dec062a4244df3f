import java.util.*;
import java.util.concurrent.Callable;

/** Folds the results of many calls, or the classes of their exceptions, into one number for each group. */
public class Digests {
    private final Map<String, Long> digests = new TreeMap<>();

    public void note(String group, Callable<Object> call) {
        Object outcome;
        try {
            outcome = call.call();
        } catch (Exception e) {
            outcome = e instanceof IndexOutOfBoundsException ? "out of bounds" : e.getClass().getName();
        }
        digests.put(group, digests.getOrDefault(group, 0L) * 1000003 + fold(outcome));
    }

    /** With loops of its own, since the library's hashes are under test. */
    private static long fold(Object outcome) {
        long sum = 7;
        if (outcome instanceof byte[] bytes) for (byte b : bytes) sum = sum * 8191 + b;
        else if (outcome instanceof char[] chars) for (char c : chars) sum = sum * 8191 + c;
        else if (outcome instanceof int[] ints) for (int i : ints) sum = sum * 8191 + i;
        else if (outcome instanceof long[] longs) for (long l : longs) sum = sum * 8191 + l;
        else if (outcome instanceof Object[] parts) for (Object part : parts) sum = sum * 8191 + fold(part);
        else {
            String text = String.valueOf(outcome);
            for (int i = 0; i < text.length(); i++) sum = sum * 8191 + text.charAt(i);
        }
        return sum;
    }

    public static Object[] all(Object... parts) {
        return parts;
    }

    public void print() {
        digests.forEach((group, digest) -> System.out.println(group + " " + Long.toHexString(digest)));
    }
}
