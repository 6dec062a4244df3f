// The linkage errors raised when a class no longer matches what its callers were compiled against.

public class LinkErrors {
    // Client is compiled against the Old* types; the loader below serves the New* types under those names.
    public static class OldLib { public static int gone, toInstance, toFinal; public int toStatic; public static void removed() { } public void nowStatic() { } public static int kept() { return 1; } }
    public static class NewLib { public int toInstance; public static final int toFinal = 3; public static int toStatic; public static void nowStatic() { } public static int kept() { return 2; } }
    public static class OldShy { public static int field; public static void method() { } public OldShy() { } }
    public static class NewShy { private static int field; private static void method() { } private NewShy() { } }
    public interface Job { int work(); }
    public static class OldLazy implements Job { public int work() { return 1; } }
    public static class NewLazy implements Job { public int work() { return 1; } }
    public static class OldQuit implements Job { public int work() { return 1; } }
    public static class NewQuit { public int work() { return 1; } }
    public static class OldReal { }
    public static abstract class NewReal { }
    public static class OldKind { public static void call() { } }
    public interface NewKind { static void call() { } }
    public static class OldBase { }
    public static final class NewBase { }
    public static class Heir extends OldBase { }
    public static class OldLost { }

    public static class Client implements Runnable {
        static Object use(int which) {
            switch (which) {
                case 0: return OldLib.kept();
                case 1: return OldLib.gone;
                case 2: OldLib.removed(); break;
                case 3: return OldLib.toInstance;
                case 4: return new OldLib().toStatic;
                case 5: new OldLib().nowStatic(); break;
                case 6: OldLib.toFinal = 4; break;
                case 7: return OldShy.field;
                case 8: OldShy.method(); break;
                case 9: return new OldShy();
                case 10: { Job job = new OldLazy(); return job.work(); }
                case 11: { Job job = new OldQuit(); return job.work(); }
                case 12: return new OldReal();
                case 13: OldKind.call(); break;
                case 14: return new Heir();
                case 15: return new OldLost();
            }
            return "no error";
        }
        public void run() {
            for (int i = 0; i < 32; i++) {
                try { System.out.println(i / 2 + " " + use(i / 2)); }
                catch (LinkageError e) { System.out.println(i / 2 + " " + e.getClass().getName()); }
            }
        }
    }

    static class Evolving extends EvolvingLoader {
        boolean serves(String name) { return name.startsWith("LinkErrors$"); }
        String edit(String name, String text) { return name.endsWith("Lazy") ? text.replace("work", "rest") : text; }
    }

    public static void main(String[] args) throws Exception {
        ((Runnable) new Evolving().loadClass("LinkErrors$Client").getConstructor().newInstance()).run();
    }
}
