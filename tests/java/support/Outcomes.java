// Prints what an action returned or threw.
import java.util.Arrays;

class Outcomes {
    interface Action { Object run() throws Throwable; }

    static void show(String what, Action action) {
        try {
            Object result = action.run();
            System.out.println(what + ": " + (result instanceof Object[] all ? Arrays.deepToString(all) : result));
        } catch (Throwable e) {
            System.out.println(what + ": " + e + (e.getCause() == null ? "" : " from " + e.getCause()));
        }
    }

    // For exceptions whose message is not specified.
    static void showWithoutMessage(String what, Action action) {
        try { System.out.println(what + ": " + action.run()); }
        catch (Throwable e) { System.out.println(what + ": " + e.getClass().getName()); }
    }
}
