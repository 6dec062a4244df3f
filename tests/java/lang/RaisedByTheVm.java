// Exceptions which the VM makes behave as constructed ones do, and the messages of System.arraycopy.
import java.io.*;
import java.util.concurrent.Callable;

public class RaisedByTheVm {
    static Throwable raise(Callable<?> body) {
        try { return new AssertionError(body.call()); } catch (Throwable e) { return e; }
    }

    static void inspect(Throwable e) throws Exception {
        String cause = raise(() -> e.initCause(new Error())) instanceof IllegalStateException ? "fixed" : "settable";
        e.addSuppressed(new Error());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(e);
        Throwable copy = (Throwable) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        System.out.println(copy.getClass().getName() + ", cause " + cause + ", suppressed " + copy.getSuppressed().length + ", from " + copy.getStackTrace()[0].getMethodName().replaceAll("\\$\\d+", ""));
    }

    static void copy(Object from, int fromIndex, Object to, int toIndex, int count) {
        System.out.println(raise(() -> { System.arraycopy(from, fromIndex, to, toIndex, count); return "copied"; }));
    }

    static Throwable deep(int depth) { return depth == 0 ? new Error() : deep(depth - 1); }

    static int zero;
    static int[] absent;

    public static void main(String[] args) throws Exception {
        inspect(raise(() -> 1 / zero));
        inspect(raise(() -> absent.length));
        inspect(raise(() -> new int[2][zero - 1]));
        inspect(raise(() -> Class.forName("Missing", false, null)));
        inspect(raise(() -> { "".notify(); return null; }));
        System.out.println("frames kept " + deep(2000).getStackTrace().length);

        copy(null, 0, new int[1], 0, 0);
        copy("text", 0, new int[1], 0, 0);
        copy(new int[1], 0, "text", 0, 0);
        copy("text", 0, "text", 0, 0);
        copy(new int[1], 0, new long[1], 0, 0);
        copy(new byte[1], 0, new boolean[1], 0, 0);
        copy(new int[1], 0, new Object[1], 0, 0);
        copy(new String[1], 0, new int[1], 0, 0);
        copy(new int[2], -1, new int[3], 0, 0);
        copy(new String[2], 0, new String[3], -1, 0);
        copy(new int[2], 0, new int[3], 0, -1);
        copy(new char[2], Integer.MAX_VALUE, new char[3], 0, Integer.MAX_VALUE);
        copy(new int[2][], 0, new int[3][], 2, 2);
        copy(new int[2], 2, new int[3], 3, 0);
        String[] partly = new String[3];
        copy(new Object[] {"a", 1, "c"}, 0, partly, 0, 3);
        System.out.println(java.util.Arrays.toString(partly));
        copy(new Integer[] {null, 1}, 0, partly, 0, 2);
    }
}
