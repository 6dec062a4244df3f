// What is safe only after a test, such as a division, a load or a cast, is not moved out of a loop and above that test.
import java.lang.invoke.*;

public class Hoisting {
    static class Box { int value = 7; Box next; }
    static class Wide { long a, b, c; Box box = new Box(); }
    static class Left extends Wide {}
    static class Right extends Wide {}
    static class CopiedWide extends Wide implements Cloneable {}
    static class CopiedLeft extends Left implements Cloneable {}
    static class CopiedRight extends Right implements Cloneable {}
    static int count;
    static final MethodHandle VALUE_OF;
    static {
        try { VALUE_OF = MethodHandles.lookup().findStatic(Hoisting.class, "valueOf", MethodType.methodType(int.class, Wide.class))
                                       .asType(MethodType.methodType(int.class, Object.class)); }
        catch (ReflectiveOperationException e) { throw new AssertionError(e); }
    }

    static long quotient(int n, long x, long y) { long sum = 0; for (int i = 0; i < n; i++) if (y != 0) sum += x / y + x % y; return sum; }
    static int positive(int n, int x, int y) { int sum = 0; for (int i = 0; i < n; i++) if (y > 0 || i > 5) sum += x / y; return sum; }
    static int byCounter(int n, int x) { int sum = 0; for (int i = n; i > 0; i--) sum += x / i; return sum; }
    static int afterIndex(int n, int[] a, int k) { int sum = k + 1; for (int i = 0; i < n; i++) if (i > 0) sum += a[k] + 100 / (k + 1); return sum; }
    static int unused(int n, int y) { count = 0; for (int i = 0; i < n; i++) { count++; int ignored = i / y; } return count; }
    static int field(int n, Box box) { int sum = 0; for (int i = 0; i < n; i++) if (box != null && box.next != null) sum += box.next.value; return sum; }
    static int cast(int n, Object o) { int sum = 0; for (int i = 0; i < n; i++) if (o instanceof Wide wide) sum += wide.box.value; return sum; }
    static int element(int n, int[] a, int k) { int sum = 0; for (int i = 0; i < n; i++) if (k >= 0 && k < a.length) sum += a[k]; return sum; }
    static int far(int n, int[] a) { int sum = 0; for (int i = 0; i < n; i++) if (a.length > 70_000) sum += a[70_000]; return sum; }
    static int inOrder(int n, Box box) { count = 0; try { for (int i = 0; i < n; i++) count += count++ + box.value; } catch (NullPointerException e) {} return count; }
    static int aliased(int n, Box a, Box b) { int sum = 0; for (int i = 0; i < n; i++) { sum += a.value; b.value = i; } return sum; }
    static int eitherCast(int n, Object o) {
        int sum = 0;
        for (int i = 0; i < n; i++) {
            Wide wide;
            if (o instanceof Left) wide = (Left) o; else if (o instanceof Right) wide = (Right) o; else continue;
            sum += wide.box.value;
        }
        return sum;
    }
    static int castsOfInterface(int n, Object o) {
        int sum = 0;
        if (o instanceof Cloneable) for (int i = 0; i < n; i++) {
            Wide wide;
            if (o instanceof Left) wide = (Left) o; else if (o instanceof Right) wide = (Right) o; else continue;
            sum += wide.box.value;
        }
        return sum;
    }

    // No cast of the element follows in these: the array's class, or the check of the store, vouches for it.
    static int loadedBefore(int n, Object[] objects) {
        int sum = 0;
        for (int i = 0; i < n; i++) {
            if (objects[0] == null) sum++;
            if (objects instanceof Wide[] wides) sum += wides[0].box.value;
        }
        return sum;
    }
    static int storedBefore(int n, Wide[] wides, Object o) {
        int sum = 0;
        try {
            for (int i = 0; i < n; i++) { ((Object[]) wides)[0] = o; sum += wides[0].box.value; }
        } catch (ArrayStoreException e) { sum--; }
        return sum;
    }

    static int valueOf(Wide wide) { return wide.box.value; }
    static int handleCast(int n, Object o) throws Throwable { int sum = 0; for (int i = 0; i < n; i++) sum += (int) VALUE_OF.invokeExact(o); return sum; }
    static int guardedCast(int n, Object o, Object other) {
        int sum = o.getClass() == Left.class || other == o ? o.getClass().hashCode() * 0 : 0;
        for (int i = 0; i < n; i++) if (o instanceof Cloneable || i % 5 == 4) sum += ((Wide) o).box.value;
        return sum;
    }

    // Two names for k, which the compiler learns are one only after it has dropped the check of the second sum.
    static int sameSum(int n, int[] a, int k) {
        int sum = (k >> 1) + 1;
        for (int i = 0, j = k; i < n; i++) {
            if (n > 99) j = 0;
            if (i % 5 == 4) sum += a[j] + 100 / ((j >> 1) + 1);
        }
        return sum;
    }

    public static void main(String[] args) {
        Box linked = new Box();
        linked.next = new Box();
        int[] noBox = new int[999]; // Read as a Wide, it holds a wild reference.
        java.util.Arrays.fill(noBox, 999);
        int[] small = {1, 2, 3}, large = new int[70_001];
        Hot.show("quotient", () -> quotient(9, 50, 7), () -> quotient(9, 50, 0), () -> quotient(9, Long.MIN_VALUE, -1));
        Hot.show("positive", () -> positive(9, 50, 7), () -> positive(0, 50, 0), () -> positive(4, 50, 0),
                 () -> positive(9, Integer.MIN_VALUE, -1), () -> positive(9, 50, 0));
        Hot.show("by the counter", () -> byCounter(9, 1000), () -> byCounter(1, 1000), () -> byCounter(0, 1000));
        Hot.show("after an index", () -> afterIndex(9, small, 1), () -> afterIndex(1, small, -1), () -> afterIndex(9, small, -1));
        Hot.show("unused", () -> unused(9, 1), () -> unused(0, 0), () -> unused(9, 0), () -> count);
        Hot.show("field", () -> field(9, linked), () -> field(9, linked.next), () -> field(9, null));
        Hot.show("cast", () -> cast(9, new Wide()), () -> cast(9, noBox), () -> cast(9, null));
        Hot.show("element", () -> element(9, small, 2), () -> element(9, small, Integer.MAX_VALUE), () -> element(0, null, 0));
        Hot.show("far", () -> far(9, large), () -> far(9, small));
        Hot.show("in order", () -> inOrder(3, linked), () -> inOrder(0, null), () -> inOrder(3, null));
        Hot.show("either cast", () -> eitherCast(9, new Left()) + eitherCast(9, new Right()) + eitherCast(9, new Wide()),
                 () -> eitherCast(9, noBox));
        Object[] copied = {new CopiedLeft(), new CopiedRight(), new CopiedLeft() {}, new CopiedRight() {}, new CopiedWide()};
        Hot.show("casts of an interface", () -> { int sum = 0; for (Object o : copied) sum += castsOfInterface(9, o); return sum; },
                 () -> castsOfInterface(9, noBox));
        Wide[] wides = {new Wide()};
        Hot.show("loaded before", () -> loadedBefore(9, wides) + loadedBefore(9, new Object[] {wides[0]}), () -> loadedBefore(9, new Object[] {noBox}));
        Hot.show("stored before", () -> storedBefore(9, wides, new Wide()) + storedBefore(9, new Left[1], new Right()),
                 () -> storedBefore(9, wides, noBox));
        Hot.show("a handle's cast", () -> { for (int i = 0; i < 99; i++) Wide.class.cast(null); return handleCast(9, new Left()); },
                 () -> handleCast(0, noBox));
        Hot.show("a guarded cast", () -> guardedCast(90, new Left(), null), () -> guardedCast(0, noBox, null));
        Hot.show("the same sum", () -> sameSum(90, small, 1), () -> sameSum(2, small, -1));
        Hot.show("aliased", () -> aliased(9, new Box(), new Box()), () -> { Box box = new Box(); return aliased(9, box, box); });
    }
}
