// The class and the message of each error in deriving classes and in resolving and selecting members.
import java.util.*;

public class LinkMessages {
    // The cases are compiled against the Old* types; the loader below serves the New* types under those names.
    public static class OldLib { public static int gone, toInstance, toFinal, toPrivate; public int toStatic;
        public static void removed(int[] a, String s) { } public void nowStatic() { } public static void nowInstance() { }
        public static void nowPrivate() { } public OldLib() { } public OldLib(long n) { } }
    public static class NewLib { public int toInstance; public static final int toFinal = 3; public static int toStatic; private static int toPrivate;
        public static void nowStatic() { } public void nowInstance() { } private static void nowPrivate() { } }
    public static class OldKind { public static void call() { } public void act() { } }
    public interface NewKind { static void call() { } }
    public static class KindHeir extends OldKind { }
    public interface OldFace { static void call() { } void act(); }
    public static class NewFace { public static void call() { } }
    public static abstract class FaceHeir implements OldFace { }
    public static class OldOpen { }
    public static final class NewOpen { }
    public static class OpenHeir extends OldOpen { }
    public static class OldSoft { public void m() { } }
    public static class NewSoft { public final void m() { } }
    public static class SoftHeir extends OldSoft { public void m() { } }
    public static class OldFree { }
    public static sealed class NewFree { }
    public static final class Permitted extends NewFree { }
    public static class FreeHeir extends OldFree { }
    public interface OldWide { }
    public sealed interface NewWide { }
    public static final class Listed implements NewWide { }
    public static class WideHeir implements OldWide { }
    public interface WideFace extends OldWide { }
    public static class OldLoop { }
    public static class NewLoop extends LoopHeir { }
    public static class LoopHeir extends OldLoop { }
    public static class OldName { }
    public static class NewName { }
    public static class OldLost { }
    public static class LostHeir extends OldLost { }

    public interface Left { default String name() { return "left"; } }
    public interface OldRight { }
    public interface NewRight { default String name() { return "right"; } }
    public static class Both implements Left, OldRight { }
    public interface OldBelow extends Left { }
    public interface NewBelow extends Left { default String name() { return "below"; } }
    public static class Diamond implements Left, OldBelow { }
    public interface OldAgain extends Left { }
    public interface NewAgain extends Left { String name(); }
    public static class Reabstracted implements OldAgain { }
    public interface OldPeer { }
    public interface NewPeer { String name(); }
    public static class WithAbstractPeer implements OldPeer, Left { }
    public static class OldShy { }
    public static class NewShy { String name() { return "shy"; } }
    public static class ShyHeir extends OldShy implements Left { }
    public static class OldSecret { }
    public static class NewSecret { private String name() { return "secret"; } }
    public static class SecretHeir extends OldSecret implements Left { }
    public static class OldBody { public String name() { return "body"; } }
    public static abstract class NewBody { public abstract String name(); }
    public static class BodyHeir extends OldBody { public String viaSuper() { return super.name(); } }

    // Served by the parent loader, so in another run-time package.
    static class OuterHidden { }
    interface OuterHiddenFace { }
    public static class Outer { protected static int guarded = 5; static int local; protected static void guard() { } }
    public static class HiddenHeir extends OuterHidden { }
    public static class HiddenFaceHeir implements OuterHiddenFace { }
    public static class Insider extends Outer { public static int read() { return guarded; } }

    public static class Cases implements Runnable {
        static Object use(int which) {
            switch (which) {
                case 0: return OldLib.gone;
                case 1: OldLib.removed(null, null); break;
                case 2: return OldLib.toInstance;
                case 3: return new OldLib().toStatic;
                case 4: new OldLib().nowStatic(); break;
                case 5: OldLib.nowInstance(); break;
                case 6: OldLib.toFinal = 4; break;
                case 7: return OldLib.toPrivate;
                case 8: OldLib.nowPrivate(); break;
                case 9: return new OldLib(1);
                case 10: OldKind.call(); break;
                case 11: ((OldKind) null).act(); break;
                case 12: OldFace.call(); break;
                case 13: ((OldFace) null).act(); break;
                case 14: return KindHeir.class;
                case 15: return FaceHeir.class;
                case 16: return OpenHeir.class;
                case 17: return SoftHeir.class;
                case 18: return FreeHeir.class;
                case 19: return Permitted.class;
                case 20: return WideHeir.class;
                case 21: return WideFace.class;
                case 22: return LoopHeir.class;
                case 23: return LostHeir.class;
                case 24: return OldLost[][].class;
                case 25: return new Both().name();
                case 26: return ((Left) new Diamond()).name() + new Diamond().name();
                case 27: return ((Left) new Reabstracted()).name();
                case 28: return ((Left) new WithAbstractPeer()).name();
                case 29: return ((Left) new ShyHeir()).name();
                case 30: return ((Left) new SecretHeir()).name();
                case 31: return ((OldBody) new BodyHeir()).name();
                case 32: return new BodyHeir().viaSuper();
                case 33: return OuterHidden.class;
                case 34: return new OuterHidden[1][1];
                case 35: return HiddenHeir.class;
                case 36: return HiddenFaceHeir.class;
                case 37: return Outer.guarded;
                case 38: return Outer.local;
                case 39: Outer.guard(); break;
                case 40: return Insider.read();
                case 41: return OldName.class;
            }
            return "no error";
        }
        static String outcome(int which) {
            try { return String.valueOf(use(which)); }
            catch (LinkageError e) { return e.getCause() == null ? e.toString() : e + ", caused by " + e.getCause(); }
        }
        public void run() {
            for (int i = 0; i <= 41; i++) {
                String first = outcome(i);
                System.out.println(i + " " + first.replaceAll(" @[0-9a-f]+|LinkMessages\\$", "") + (first.equals(outcome(i)) ? "" : " (and then something else)"));
            }
        }
    }

    static class Evolving extends EvolvingLoader {
        boolean serves(String name) { return name.startsWith("LinkMessages$") && !name.contains("$Outer"); }
        String edit(String name, String text) { return name.endsWith("Name") ? text.replace("$OldName", "$OddName") : text; }
    }

    public static void main(String[] args) throws Exception {
        ((Runnable) new Evolving().loadClass("LinkMessages$Cases").getConstructor().newInstance()).run();
    }
}
