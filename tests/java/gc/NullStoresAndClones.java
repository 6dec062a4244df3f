// Each way of storing null lets go of the old value, and a clone holds what it points to.
// flags: -Xmx32m
import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.atomic.AtomicReference;

public class NullStoresAndClones implements Cloneable {
    static volatile Object sink;
    static Object global;
    Object field;

    interface Store { void into(Object value) throws Exception; }

    static void shake() {
        for (int i = 0; i < 12000; i++) sink = new byte[1000];
        System.gc();
    }

    static WeakReference<Object> plant(Store store) throws Exception {
        Object value = new int[] {5};
        store.into(value);
        return new WeakReference<>(value);
    }

    static void check(String name, Store store) throws Exception {
        WeakReference<Object> watch = plant(store);
        shake();
        boolean held = !watch.refersTo(null);
        store.into(null);
        System.gc();
        System.out.println(name + " held " + held + " released " + watch.refersTo(null));
    }

    public static void main(String[] args) throws Exception {
        NullStoresAndClones holder = new NullStoresAndClones();
        Object[] array = new Object[100];
        AtomicReference<Object> atomic = new AtomicReference<>();
        VarHandle handle = MethodHandles.lookup().findVarHandle(NullStoresAndClones.class, "field", Object.class);
        check("field", value -> holder.field = value);
        check("static", value -> global = value);
        check("element", value -> array[7] = value);
        check("fill", value -> Arrays.fill(array, value));
        check("arraycopy", value -> System.arraycopy(new Object[] {value}, 0, array, 99, 1));
        check("compareAndSet", value -> atomic.compareAndSet(atomic.get(), value));
        check("getAndSet", atomic::getAndSet);
        check("setRelease", value -> handle.setRelease(holder, value));
        check("reflection", value -> NullStoresAndClones.class.getDeclaredField("field").set(holder, value));

        holder.field = new int[] {6};
        NullStoresAndClones twin = (NullStoresAndClones) holder.clone();
        holder.field = null;
        Object[] huge = new Object[700_000];
        huge[699_999] = new int[] {7};
        Object[] hugeTwin = huge.clone();
        huge[699_999] = null;
        for (int i = 0; i < 40000; i++) sink = new int[250];
        shake();
        System.out.println("clones " + ((int[]) twin.field)[0] + " " + ((int[]) hugeTwin[699_999])[0]);
    }
}
