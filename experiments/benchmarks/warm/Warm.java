import java.lang.reflect.Method;
import java.util.Arrays;

/**
 * `Warm COUNT MAIN_CLASS ARGUMENT...` calls that main method COUNT times. It then prints, in ms on stderr, the mean time
 * of the later half of the calls, and the best time.
 */
public class Warm {
    public static void main(String[] args) throws ReflectiveOperationException {
        Method main = Class.forName(args[1]).getMethod("main", String[].class);
        int count = Integer.parseInt(args[0]), laterCount = count - count / 2;
        long bestNanos = Long.MAX_VALUE, laterNanos = 0;
        for (int calls = count; calls > 0; calls--) {
            long start = System.nanoTime();
            main.invoke(null, (Object) Arrays.copyOfRange(args, 2, args.length));
            long nanos = System.nanoTime() - start;
            bestNanos = Math.min(bestNanos, nanos);
            if (calls <= laterCount) laterNanos += nanos;
        }
        System.err.println(laterNanos / 1e6 / laterCount + " " + bestNanos / 1e6);
    }
}
