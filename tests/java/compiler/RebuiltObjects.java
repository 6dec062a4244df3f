// Deoptimisation rebuilds the objects that escape analysis removed, with their identities, cycles and locks.
import java.util.*;

public class RebuiltObjects {
    static class Node { int i; long j; double d; byte b; Node next; Object other; Node(int i) { this.i = i; } }
    static Object escaped;
    static final Object OUTER = new Object();

    static String fields(int x, boolean rare) {
        Node a = new Node(x), b = new Node(x + 1), alias = a;
        long[] array = {x, 1L << 40, 0};
        a.next = b; b.next = a; b.other = array; a.j = -x; a.d = 0.5; a.b = (byte) 200;
        if (rare) escaped = b;
        alias.i++;
        array[2] = 9;
        return !rare ? "" + a.i : ((Node) escaped).next.i + " " + (((Node) escaped).next == a) + " " + a.j + " " + a.d + " " + a.b + " " + Arrays.toString((long[]) ((Node) escaped).other);
    }

    static int merged(int n, boolean rare) {
        Node older = new Node(0), newer = older;
        for (int i = 1; i <= n; i++) { older = newer; newer = new Node(older.i + i); if (rare && i == 3) escaped = older; }
        return older.i * 100 + newer.i + (older == newer ? 1000 : 0) + (escaped == older ? 5000 : 0);
    }

    static boolean boxes(int x, boolean rare) { Integer box = x; if (rare) escaped = box; return rare ? escaped == Integer.valueOf(x) : box == x; }

    static String held(Object... objects) { String text = ""; for (Object o : objects) text += Thread.holdsLock(o) ? "+" : "-"; return text; }

    // Locks on a removed object, between and around locks on a real one.
    static String interleaved(boolean rare) {
        Node a = new Node(1);
        String text = "";
        synchronized (a) {
            synchronized (OUTER) {
                synchronized (a) { synchronized (OUTER) { if (rare) text += held(a, OUTER); } }
                if (rare) { a.notify(); text += held(a, OUTER); }
            }
            if (rare) text += held(a, OUTER);
        }
        return rare ? text + held(a, OUTER) : text;
    }

    // More locks than the thread's lock stack has room for.
    static String many(boolean rare) {
        Node a = new Node(0), b = new Node(1), c = new Node(2), d = new Node(3), e = new Node(4), f = new Node(5);
        String text = "";
        synchronized (a) { synchronized (b) { synchronized (c) { synchronized (d) { synchronized (e) { synchronized (f) {
            if (rare) text = held(a, b, c, d, e, f);
        } } } } } }
        return rare ? text + held(a, b, c, d, e, f) : text;
    }

    static String under(int depth, boolean rare) { synchronized (new int[depth]) { return depth == 0 ? many(rare) : under(depth - 1, rare); } }

    static String thrown(int divisor) {
        Node a = new Node(6);
        try { synchronized (a) { a.i++; a.i /= divisor; } } catch (ArithmeticException e) { return a.i + held(a); }
        return "" + a.i;
    }

    public static void main(String[] args) {
        Hot.show("fields", () -> fields(3, false), () -> fields(3, true));
        Hot.show("merged", () -> merged(5, false), () -> merged(0, false), () -> merged(4, true));
        Hot.show("boxes", () -> boxes(5, false) & boxes(500, false), () -> boxes(5, true), () -> boxes(500, true));
        Hot.show("interleaved", () -> interleaved(false), () -> interleaved(true));
        Hot.show("many", () -> under(5, false), () -> under(5, true));
        Hot.show("thrown", () -> thrown(1), () -> thrown(0));
    }
}
