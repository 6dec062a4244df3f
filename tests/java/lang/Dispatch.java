// Virtual, default, private and super dispatch, subtype tests, lambdas, records and sealed types.
import java.io.Serializable;
import java.util.*;
import java.util.function.*;

public class Dispatch {
    interface Top { default String who() { return "Top" + secret(); } private String secret() { return "!"; } static String who(int n) { return "static"; } }
    interface Left extends Top { default String who() { return "Left>" + Top.super.who(); } }
    interface Right extends Top { }
    interface Again extends Left { String who(); }
    static class Diamond implements Right, Left { }
    static class Early implements Top { }
    static class Late extends Early implements Left { }
    static class Plain { public String who() { return "Plain"; } }
    static class ClassWins extends Plain implements Left { }
    static abstract class Unfinished implements Again { String twice() { return who() + who(); } }
    static class Finished extends Unfinished { public String who() { return "Finished"; } }
    static class ViaSuper extends Late { public String who() { return "Via>" + super.who(); } }

    static class Base {
        int field = 1;
        Base() { System.out.println("in constructor " + describe()); }
        private String hidden() { return "Base.hidden"; }
        Object describe() { return "Base"; }
    }
    static class Derived extends Base {
        int field = 2;
        String hidden() { return "Derived.hidden"; }
        @Override String describe() { return "Derived " + field + super.field; }
    }
    sealed interface Shape permits Circle, Box { }
    record Circle(double radius) implements Shape { }
    record Box(long width, char tag, float weight, boolean open, String label) implements Shape { }

    static double many(int a, long b, float c, double d, byte e, Object f, long g, double h, char i, float j, short k) {
        return a + b * 2 + c * 3 + d * 4 + e * 5 + f.hashCode() + g * 7 + h * 8 + i + j * 10 + k;
    }

    public static void main(String[] args) {
        Top[] tops = {new Diamond(), new Early(), new Late(), new ClassWins(), new Finished(), new ViaSuper(), (Again) () -> "lambda", new Right() { }};
        for (int round = 0; round < 2; round++) for (Top t : tops) System.out.println(t.who());
        Base b = new Derived();
        System.out.println(b.hidden() + " " + ((Derived) b).hidden() + " " + b.field + " " + b.describe() + " " + new Finished().twice() + Top.who(1));
        Object[] values = {null, "s", new int[0], new int[0][0], new String[0], new Left[0], new Late[0][0], new ViaSuper(), new Object[0]};
        for (Object o : values) {
            boolean[] is = {o instanceof Object[], o instanceof Cloneable, o instanceof Serializable, o instanceof Cloneable[], o instanceof Top,
                o instanceof Top[], o instanceof Top[][], o instanceof Object[][], o instanceof Comparable[], o instanceof long[], o instanceof Early};
            System.out.println(Arrays.toString(is).replace("true", "1").replace("false", "0"));
        }
        long wide = 1L << 40; double half = 0.5; char c = 'c';
        BiFunction<Integer, Long, Double> captured = (p, q) -> many(p, wide, 1.25f, half, (byte) -3, "f", q, -half, c, 2f, (short) -9);
        IntFunction<String[]> maker = String[]::new;
        ToLongFunction<String> widening = String::length;
        System.out.println(captured.apply(4, 5L) + " " + maker.apply(3).length + " " + widening.applyAsLong("four"));
        Box box = new Box(wide, c, Float.NaN, true, null);
        System.out.println(box + " " + box.equals(new Box(wide, c, Float.NaN, true, null)) + " " + new Circle(0.0).equals(new Circle(-0.0)));
        System.out.println(Arrays.toString(Shape.class.getPermittedSubclasses()) + Arrays.toString(Box.class.getRecordComponents()));
        System.out.println("\1".length() + ":" + c + wide + half + null + (byte) -1 + 1.0f + true + (char) (c + 1));
    }
}
