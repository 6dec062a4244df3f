// One object in twenty survives, among garbage of its own size, so no page that they have used is ever free again. The
// list that holds them must still be able to grow. About 5 MB is live at the end.
// flags: -Xms12m -Xmx12m
// collectors: marksweep refcount malloc
import java.util.ArrayList;
import java.util.List;

public class ScatteredSurvivors {
    static long[] last;

    public static void main(String[] args) {
        List<long[]> kept = new ArrayList<>();
        for (int i = 0; i < 2_400_000; i++) {
            last = new long[] {i, i};
            if (i % 20 == 0) kept.add(last);
        }
        System.out.println(kept.size() + " " + kept.get(kept.size() - 1)[1]);
    }
}
