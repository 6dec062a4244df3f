// Runs code until it is compiled. The programs in compiler/ are given thresholds well below TIMES.
import java.util.Arrays;

class Hot {
    static final int TIMES = 400;

    static String outcome(Outcomes.Action action) {
        try {
            String text = Arrays.deepToString(new Object[] {action.run()});
            return text.substring(1, text.length() - 1);
        } catch (Throwable e) {
            return e.toString().replace("java.lang.", "");
        }
    }

    // Gives the outcome, which must be the same every time.
    static String repeat(Outcomes.Action action) {
        String first = outcome(action), last = first;
        for (int i = 1; i < TIMES && last.equals(first); i++) last = outcome(action);
        return last.equals(first) ? first : first + " BUT LATER " + last;
    }

    // Each action first meets code that was compiled for those before it, and then code compiled for itself too.
    static void show(String what, Outcomes.Action... actions) {
        System.out.println(what);
        for (Outcomes.Action action : actions) System.out.println("    " + repeat(action));
    }
}
