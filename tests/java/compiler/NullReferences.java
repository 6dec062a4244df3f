// Each kind of access that may stand for a null check throws NullPointerException, whatever barrier comes before it.
// collectors: appel cms g1 lxr refcount shenandoah
import java.lang.ref.*;

public class NullReferences {
    static class Box { Object object; volatile long count; }

    static Object referent(WeakReference<Object> reference) { return reference.get(); }
    static Object load(Box box) { return box.object; }
    static Object store(Box box, Object value) { return box.object = value; }
    static Object count(Box box) { return box.count = 5; }
    static Object length(int[] array) { return array.length; }
    static Object classOf(Object object) { return object.getClass(); }

    public static void main(String[] args) {
        WeakReference<Object> weak = new WeakReference<>("held");
        Box box = new Box();
        Hot.show("referent", () -> referent(weak), () -> referent(null));
        Hot.show("store", () -> store(box, "stored"), () -> store(null, "stored"));
        Hot.show("load", () -> load(box), () -> load(null));
        Hot.show("volatile", () -> count(box), () -> count(null));
        Hot.show("length", () -> length(new int[2]), () -> length(null));
        Hot.show("class", () -> classOf(box), () -> classOf(null));
    }
}
