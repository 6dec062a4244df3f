// What a failed initializer leaves behind, and the initial values of constant fields.
public class InitErrors {
    static class Broken { static { if (true) throw new IllegalStateException("broken"); } }
    static class Heir extends Broken { }
    static class Silent { static { if (true) throw new AssertionError(); } }
    interface Faulty { int X = Integer.parseInt("x"); default void m() { } }
    static class Implementer implements Faulty { }
    static class Constants {
        static final boolean Z = true; static final byte B = -2; static final char C = 0xfffe; static final short S = -3;
        static final int I = -4; static final long J = 1L << 40; static final float F = 1.5f; static final double D = -2.5;
        static final String TEXT = "text";
    }

    static void show(Runnable use) {
        for (int i = 0; i < 2; i++) {
            try { use.run(); } catch (Error e) {
                Throwable cause = e.getCause();
                System.out.println(e + (cause == null ? "" : " <- " + cause + " in " + cause.getStackTrace()[0].getMethodName()));
            }
        }
    }

    public static void main(String[] args) throws Exception {
        show(() -> new Heir());
        show(() -> new Broken());
        show(() -> new Silent());
        show(() -> new Implementer());
        for (String name : "Z B C S I J F D TEXT".split(" ")) {
            Object value = Constants.class.getDeclaredField(name).get(null);
            System.out.println(name + " " + (value instanceof Character c ? (Object) (int) c : value) + (value == "text" ? " interned" : ""));
        }
    }
}
