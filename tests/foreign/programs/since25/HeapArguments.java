// Critical calls are given arrays in the heap, while another thread makes the collector move them.
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

public class HeapArguments {
    static final int COUNT = 500;
    static final MethodHandle ADD = C.function("add_arrays",
            FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, ADDRESS, ADDRESS, ADDRESS, JAVA_INT, ADDRESS, ADDRESS), Linker.Option.critical(true));

    static MemorySegment filled(int value) {
        int[] array = new int[1 + COUNT];
        Arrays.fill(array, 1, array.length, value);
        return MemorySegment.ofArray(array).asSlice(4);
    }

    public static void main(String[] args) throws Throwable {
        AtomicInteger round = new AtomicInteger();
        Thread collector = Thread.ofPlatform().start(() -> {
            for (int due = 0; due < 4000; due += 400) {
                while (round.get() < due) Thread.yield();
                System.gc();
            }
        });
        MemorySegment outside = Arena.global().allocate(JAVA_INT, COUNT).copyFrom(filled(100));
        int wrong = 0;
        for (int i = 0; i < 4000; i = round.incrementAndGet()) {
            int[] sums = new int[COUNT];
            ADD.invokeExact(filled(i), filled(1), outside, filled(2), filled(3), COUNT, filled(4), MemorySegment.ofArray(sums));
            for (int sum : sums) wrong += sum == i + 110 ? 0 : 1;
        }
        collector.join();
        System.out.println("wrong sums " + wrong);

        int[] state = {-1, -1, -1};
        C.function("fail_with", FunctionDescriptor.of(MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_LONG), JAVA_INT),
                Linker.Option.critical(true), Linker.Option.captureCallState("errno"))
                .invoke(Arena.global(), MemorySegment.ofArray(state).asSlice(4), 13);
        System.out.println("errno in an array " + Arrays.toString(state));
    }
}
