import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;

/** Each way to store a reference into the heap, as the first write to its page after a collection. */
public class EveryStore {
    interface Store {
        void into(EveryStore holder, Object value) throws Throwable;
    }

    /** Only one holder in HOLDERS, and the middle of its array, is stored into. So no two stores share a page. */
    static final int LENGTH = 4096, MIDDLE = LENGTH / 2, HOLDERS = 400;

    static Object shared;
    Object field;
    volatile Object racing;
    Object[] array;

    void setter(Object value) {
        field = value;
    }

    public static void main(String[] arguments) throws Throwable {
        Field field = EveryStore.class.getDeclaredField("field");
        VarHandle handle = MethodHandles.lookup().unreflectVarHandle(field);
        VarHandle elements = MethodHandles.arrayElementVarHandle(Object[].class);
        MethodHandle setter = MethodHandles.lookup().unreflectSetter(field);
        List<Store> stores = List.of(
            (holder, value) -> holder.field = value,
            (holder, value) -> holder.setter(value),
            (holder, value) -> holder.racing = value,
            (holder, value) -> shared = value,
            (holder, value) -> holder.array[MIDDLE] = value,
            (holder, value) -> Arrays.fill(holder.array, MIDDLE, MIDDLE + 8, value),
            (holder, value) -> System.arraycopy(new Object[] {value}, 0, holder.array, MIDDLE, 1),
            (holder, value) -> System.arraycopy(new Object[] {value, value, value}, 0, holder.array, MIDDLE, 3),
            (holder, value) -> Array.set(holder.array, MIDDLE, value),
            (holder, value) -> field.set(holder, value),
            (holder, value) -> handle.set(holder, value),
            (holder, value) -> handle.setRelease(holder, value),
            (holder, value) -> handle.setVolatile(holder, value),
            (holder, value) -> handle.compareAndSet(holder, holder.field, value),
            (holder, value) -> handle.getAndSet(holder, value),
            (holder, value) -> elements.set(holder.array, MIDDLE, value),
            (holder, value) -> { setter.invokeExact(holder, value); });

        EveryStore[] holders = new EveryStore[HOLDERS * stores.size()];
        Arrays.setAll(holders, i -> new EveryStore());
        for (int i = 0; i < stores.size(); i++)
            holders[i * HOLDERS].array = new Object[LENGTH];
        for (int round = 0, calls = 1; round < 4; round++, calls *= 30) {
            for (int i = 0; i < stores.size(); i++) // From cold to hot.
                for (int call = 0; call < calls; call++)
                    stores.get(i).into(holders[i * HOLDERS], holders);
            System.gc();
            for (int i = 0; i < stores.size(); i++)
                stores.get(i).into(holders[i * HOLDERS], new Object());
            System.gc();
        }
        System.out.println("all stored");
    }
}
