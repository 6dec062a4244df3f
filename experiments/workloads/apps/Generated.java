import java.util.Random;

/** The programs that the compilers are given. */
class Generated {
    /** One class of a program in which every class calls into earlier ones. */
    static String source(int n, int methods, Random random) {
        StringBuilder out = new StringBuilder("""
            package gen;
            import java.util.*;
            import java.util.function.*;
            public class C%1$d<T extends Comparable<T>> implements Supplier<List<T>> {
                enum Kind { LOW, MID, HIGH }
                record Pair<A>(A key, int weight) {}
                private final Map<String, List<T>> groups = new TreeMap<>();
                public List<T> get() {
                    List<T> all = new ArrayList<>();
                    groups.forEach((name, group) -> all.addAll(group));
                    all.sort(Comparator.naturalOrder());
                    return all;
                }
                public static int m0(int x) { return x + %1$d; }
            """.formatted(n));
        for (int m = 1; m <= methods; m++) {
            String call = "C" + random.nextInt(n + 1) + ".m" + random.nextInt(m);
            String body = switch (random.nextInt(5)) {
                case 0 -> "int s = 0; for (int i = 0; i < x; i++) { if (i %% %2$d == 0) continue; s += %1$s(i) ^ s; } return s;";
                case 1 -> "IntUnaryOperator f = y -> %1$s(y) * %2$d + x; return f.applyAsInt(x);";
                case 2 -> "try { return Integer.parseInt(\"%2$d\" + x); } catch (NumberFormatException e) { return %1$s(x); } finally { x++; }";
                case 3 -> "return switch (Kind.values()[x %% 3]) { case LOW -> %1$s(x); case MID -> %2$d; default -> -x; };";
                default -> "List<Pair<String>> p = new ArrayList<>(); p.add(new Pair<>(\"k\" + x, %2$d)); return %1$s(p.get(0).weight());";
            };
            out.append("    public static int m").append(m).append("(int x) { ")
                .append(body.formatted(call, 2 + random.nextInt(999))).append(" }\n");
        }
        return out.append("}\n").toString();
    }
}
