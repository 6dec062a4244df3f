// Interning is unique across threads and collections, and keeps no string alive.
// flags: -Xmx16m
// needs: tracing
import java.lang.ref.WeakReference;
import java.util.*;

public class InternedStrings {
    public static void main(String[] args) throws Exception {
        for (String literal : new String[] {"", "plain", "nul\0", "caf\u00e9", "\u4e16\u754c", "\ud83d\ude00", "\ud800"})
            System.out.print((new String(literal.toCharArray()).intern() == literal) + " ");
        System.out.println();

        String[][] seen = new String[3][5000];
        List<Thread> threads = new ArrayList<>();
        for (String[] mine : seen) threads.add(new Thread(() -> Arrays.setAll(mine, i -> ("kept " + i).intern())));
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();

        WeakReference<String> dropped = new WeakReference<>(("dropped " + args.length).intern());
        String padding = "x".repeat(200);
        for (int i = 0; i < 120_000; i++) (padding + i).intern();
        System.gc();
        int same = 0;
        for (int i = 0; i < 5000; i++) if (seen[0][i] == seen[1][i] && seen[1][i] == seen[2][i] && seen[0][i] == ("kept " + i).intern()) same++;
        System.out.println("same " + same + ", dropped " + dropped.get());
    }
}
