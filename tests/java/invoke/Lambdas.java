// Lambdas and method references behave as LambdaMetafactory's do: their classes, conversions and serial form.
import java.io.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

public class Lambdas extends ArrayList<String> {
    interface Marker {}
    interface Loose { Object get(); }
    interface Tight { String get(); }
    interface Both extends Loose, Tight {}
    interface Wide { double apply(byte a, char b, int c, long d, float e); }
    interface Saved<T, R> extends Function<T, R>, Serializable {}
    interface WithDefault {
        private String secret() { return "secret"; }
        static String fixed() { return "fixed"; }
        default Supplier<String> both() { return () -> secret() + fixed(); }
    }
    static class Implementor implements WithDefault, Serializable {}
    static class Lazy {
        static { System.out.println("Lazy is initialised"); }
        static int value() { return 3; }
    }

    private String own(String suffix) { return size() + suffix; }
    static float widened(long a, int b, float c, double d, double e) { return (float) (a + b + c + d + e); }
    static <T> T same(T value) { return value; }
    static Runnable stateless() { return () -> {}; }
    static IntSupplier capturing(int value) { return () -> value; }
    BiConsumer<Integer, Integer> inherited() { return this::removeRange; }
    Supplier<String> viaSuper() { return super::toString; }

    static String shape(Object lambda) {
        Class<?> c = lambda.getClass();
        List<String> members = new ArrayList<>();
        for (Object[] group : List.<Object[]>of(c.getDeclaredFields(), c.getDeclaredConstructors(), c.getDeclaredMethods()))
            for (Object member : group)
                members.add(member.toString().replace(c.getName(), "L"));
        Collections.sort(members);
        return c.getName().matches("Lambdas\\$\\$Lambda\\$\\d+/0x\\p{XDigit}+") + " " + c.isHidden() + " " + c.isSynthetic() + " "
                + Modifier.toString(c.getModifiers()) + " " + c.getNestHost() + " "
                + (c.getProtectionDomain() == Lambdas.class.getProtectionDomain()) + " " + List.of(c.getInterfaces()) + " " + members;
    }

    @SuppressWarnings("unchecked")
    static <T> T copy(T lambda) throws Exception {
        if (lambda instanceof Saved) {
            Method replace = lambda.getClass().getDeclaredMethod("writeReplace");
            replace.setAccessible(true);
            System.out.println(replace.invoke(lambda).toString().replaceAll("lambda\\$[\\w$]+", "lambda"));
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(lambda);
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] args) throws Exception {
        long big = 1L << 40;
        double half = 0.5;
        String text = "text".substring(1);
        Supplier<String> captures = () -> big + text + half;
        System.out.println(shape(stateless()) + "\n" + shape(captures) + "\n" + shape((Both & Marker) () -> "both"));
        System.out.println(shape((Runnable & Serializable) () -> {}));
        Outcomes.show("one instance", () -> (stateless() == stateless()) + " " + (capturing(1) == capturing(1)));
        Outcomes.show("captures", captures::get);
        Both both = () -> "bridged";
        Outcomes.show("bridges", () -> ((Loose) both).get() + ((Tight) both).get());

        Lambdas list = new Lambdas();
        list.addAll(List.of("a", "b", "c"));
        list.inherited().accept(0, 1);
        Outcomes.show("private, super", () -> ((Function<String, String>) list::own).apply("!") + list.viaSuper().get());
        Outcomes.show("in an interface", () -> new Implementor().both().get());
        Outcomes.show("unbound", () -> ((BiFunction<List<String>, Integer, String>) List::get).apply(list, 1));
        Outcomes.show("Object's", () -> ((Function<List<String>, String>) List::toString).apply(list));
        Outcomes.show("constructor", () -> ((Function<Integer, ArrayList<String>>) ArrayList::new).apply(3));
        Outcomes.show("arrays", () -> ((Function<int[], int[]>) int[]::clone).apply(((IntFunction<int[]>) int[]::new).apply(2)).length);
        IntSupplier lazy = Lazy::value;
        System.out.println("linked");
        Outcomes.show("called", lazy::getAsInt);

        Outcomes.show("widening", () -> ((Wide) Lambdas::widened).apply((byte) -1, 'a', 3, 4, 0.5f));
        Outcomes.show("unbox, widen", () -> ((Function<Character, Double>) Math::sqrt).apply('d'));
        Outcomes.show("unbox an Integer", () -> ((Function<Integer, String>) Long::toHexString).apply(-1));
        Outcomes.show("box", () -> ((IntFunction<String>) Objects::toString).apply(7));
        Outcomes.show("generic result", () -> ((ToLongFunction<Integer>) Lambdas::same).applyAsLong(5) + " "
                + ((Predicate<Boolean>) Lambdas::same).test(true) + " " + ((ToIntFunction<Character>) Character::charValue).applyAsInt('a'));
        Outcomes.show("dropped result", () -> { ((LongConsumer) Math::abs).accept(-1); return "dropped"; });
        Function raw = (Function<String, Integer>) String::length;
        Outcomes.show("bad argument", () -> raw.apply(1));
        for (Runnable failing : List.<Runnable>of(() -> raw.apply(null), () -> ((Function<Integer, Integer>) Math::abs).apply(null)))
            try {
                failing.run();
            } catch (NullPointerException e) {
                System.out.println(e.getStackTrace()[0].getClassName() + " " + e.getStackTrace().length + " " + e.getMessage());
            }

        Outcomes.show("saved lambda", () -> copy((Saved<String, String>) s -> s + big + half + text).apply("x"));
        Outcomes.show("saved virtual", () -> copy((Saved<String, Integer>) String::length).apply("four"));
        Outcomes.show("saved interface", () -> copy((Saved<List<String>, Integer>) List::size).apply(list));
        Outcomes.show("saved constructor", () -> copy((Saved<String, StringBuilder>) StringBuilder::new).apply("new"));
        Outcomes.show("saved comparator", () -> copy(Comparator.comparing((Saved<String, Integer>) String::length)).compare("aa", "b"));
    }
}
