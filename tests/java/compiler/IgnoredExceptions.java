// Compiled code makes no message or stack trace for an exception that its handler ignores. Every other must have both,
// however it comes to be seen, and each must reach the right handler with the right locks and variables.
import java.util.*;

public class IgnoredExceptions {
    static final int[] NUMBERS = {1, 0, 3};
    static final Object[] TEXTS = new String[1];
    static final Object LOCK = new Object();
    static int steps;

    /** Kinds 0 to 4 each fail one check. */
    static int attempt(int kind) {
        Object object = kind == 0 ? null : kind == 3 || kind == 4 ? (Object) kind : "text";
        if (kind == 4) TEXTS[0] = object;
        return ((String) object).length() + NUMBERS[kind == 1 ? 7 : 0] / NUMBERS[kind == 2 ? 1 : 0];
    }

    static String described(Throwable e) {
        return e.getClass().getSimpleName() + "/" + (e.getMessage() != null) + "/" + e.getStackTrace()[0].getMethodName();
    }

    static Object sorted(int kind) {
        int progress = 1;
        try {
            progress++;
            progress += attempt(kind);
        } catch (NullPointerException e) {
            return "null" + progress;
        } catch (IndexOutOfBoundsException e) {
            return "index" + progress;
        } catch (ArithmeticException | ArrayStoreException e) {
            return "either" + progress;
        } catch (ClassCastException e) {
            return "cast" + progress;
        }
        return progress;
    }

    static Object partlySeen(int kind) {
        try {
            try {
                return attempt(kind);
            } catch (ArithmeticException | NullPointerException e) {
                return described(e);
            }
        } catch (RuntimeException e) {
            return "ignored";
        }
    }

    static Object seenLate(int kind, boolean looks) {
        RuntimeException kept = null;
        try {
            attempt(kind);
        } catch (RuntimeException e) {
            kept = e;
        }
        return looks && kept != null ? described(kept) : "unseen";
    }

    static Object seenSeldom(int index, boolean looks) {
        try {
            return NUMBERS[index];
        } catch (RuntimeException e) {
            return looks ? described(e) : "unseen";
        }
    }

    static synchronized int guarded(int kind) {
        try {
            synchronized (LOCK) {
                return attempt(kind);
            }
        } finally {
            steps++;
        }
    }

    static Object unlocked(int kind) {
        try {
            return guarded(kind);
        } catch (RuntimeException e) {
            return Thread.holdsLock(LOCK) || Thread.holdsLock(IgnoredExceptions.class);
        }
    }

    static int missed(int index) {
        try {
            return NUMBERS[index];
        } catch (NullPointerException e) {
            return -1;
        }
    }

    static List<Object> round(boolean looks) {
        List<Object> results = new ArrayList<>();
        steps = 0;
        for (int kind = 0; kind < 6; kind++) {
            Collections.addAll(results, sorted(kind), partlySeen(kind), unlocked(kind), seenLate(kind, looks), seenSeldom(kind, looks));
            try {
                results.add(missed(kind));
            } catch (RuntimeException e) {
                results.add(described(e));
            }
        }
        results.add(steps);
        return results;
    }

    public static void main(String[] args) {
        List<Object> first = round(false);
        for (int i = 0; i < 1500; i++)
            if (!round(false).equals(first)) throw new AssertionError(i + ": " + round(false));
        System.out.println(first);
        System.out.println(round(true));
    }
}
