import java.lang.reflect.Method;
import java.util.Arrays;

/** `Warm COUNT MAIN_CLASS ARGUMENT...` calls that main method COUNT times, then prints its best time in ms on stderr. */
public class Warm {
    public static void main(String[] args) throws ReflectiveOperationException {
        Method main = Class.forName(args[1]).getMethod("main", String[].class);
        long bestNanos = Long.MAX_VALUE;
        for (int calls = Integer.parseInt(args[0]); calls > 0; calls--) {
            long start = System.nanoTime();
            main.invoke(null, (Object) Arrays.copyOfRange(args, 2, args.length));
            bestNanos = Math.min(bestNanos, System.nanoTime() - start);
        }
        System.err.println(bestNanos / 1e6);
    }
}
