// A young object survives when its only reference is stored in an old one, for each way of storing it.
// flags: -Xmx32m
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.Arrays;
import java.util.concurrent.atomic.*;
import java.util.function.IntFunction;

public class OldToYoung {
    static final int N = 300;
    static class Holder implements Cloneable {
        long padding; volatile Object ref;
        Holder copy() throws CloneNotSupportedException { return (Holder) clone(); }
    }
    interface Store { void put(int i, Object value) throws Throwable; }
    static final Holder[] holders = new Holder[N];
    static final Object[] array = new Object[N * 200];
    static Object staticRef;
    static volatile Object sink;

    static void churn() { for (int i = 0; i < 12000; i++) sink = new long[250]; }
    static void check(String name, Store store, IntFunction<Object> load) throws Throwable {
        System.gc();
        int intact = 0;
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < N; i++) store.put(i, new int[] {i, round, name.hashCode()});
            churn();
            for (int i = 0; i < N; i++) if (Arrays.equals((int[]) load.apply(i), new int[] {i, round, name.hashCode()})) intact++;
        }
        System.out.println(name + " " + intact);
    }

    public static void main(String[] args) throws Throwable {
        for (int i = 0; i < N; i++) holders[i] = new Holder();
        Field field = Holder.class.getDeclaredField("ref"), theUnsafe = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        theUnsafe.setAccessible(true);
        sun.misc.Unsafe unsafe = (sun.misc.Unsafe) theUnsafe.get(null);
        long offset = unsafe.objectFieldOffset(field);
        VarHandle handle = MethodHandles.lookup().unreflectVarHandle(field), element = MethodHandles.arrayElementVarHandle(Object[].class);
        MethodHandle setter = MethodHandles.lookup().unreflectSetter(field);
        IntFunction<Object> fromField = i -> holders[i].ref, fromArray = i -> array[i * 199];
        check("putfield", (i, v) -> holders[i].ref = v, fromField);
        check("aastore", (i, v) -> array[i * 199] = v, fromArray);
        check("putstatic", (i, v) -> { if (i == 0) staticRef = new Object[N]; ((Object[]) staticRef)[i] = v; }, i -> ((Object[]) staticRef)[i]);
        check("arraycopy", (i, v) -> System.arraycopy(new Object[] {v}, 0, array, i * 199, 1), fromArray);
        check("clone", (i, v) -> { Holder h = new Holder(); h.ref = v; holders[i] = h.copy(); }, fromField);
        check("copyOf", (i, v) -> holders[i].ref = Arrays.copyOf(new Object[] {v}.clone(), 3), i -> ((Object[]) holders[i].ref)[0]);
        check("Field.set", (i, v) -> field.set(holders[i], v), fromField);
        check("Array.set", (i, v) -> Array.set(array, i * 199, v), fromArray);
        check("Unsafe put", (i, v) -> unsafe.putObject(holders[i], offset, v), fromField);
        check("Unsafe CAS", (i, v) -> unsafe.compareAndSwapObject(holders[i], offset, holders[i].ref, v), fromField);
        check("VarHandle swap", (i, v) -> handle.getAndSet(holders[i], v), fromField);
        check("VarHandle exchange", (i, v) -> element.compareAndExchange(array, i * 199, array[i * 199], v), fromArray);
        check("setter handle", (i, v) -> setter.invoke(holders[i], v), fromField);
    }
}
