// Variadic functions, errno, critical calls, and plans that are freed.
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.util.*;

public class Downcalls {
    static void variadic(int count) throws Throwable {
        FunctionDescriptor type = FunctionDescriptor.of(JAVA_DOUBLE, JAVA_INT);
        List<Object> arguments = new ArrayList<>(List.of(count));
        for (int i = 0; i < count; i++) {
            type = type.appendArgumentLayouts(JAVA_LONG, JAVA_DOUBLE);
            arguments.addAll(List.of(i - 3L, i + 0.25));
        }
        System.out.println(count + " pairs: " + C.function("sum_pairs", type, Linker.Option.firstVariadicArg(1)).invokeWithArguments(arguments));
    }

    public static void main(String[] args) throws Throwable {
        for (int count : new int[] {0, 1, 6, 9, 20}) variadic(count);

        MethodHandle fail = C.function("fail_with", FunctionDescriptor.of(MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_LONG), JAVA_INT),
                Linker.Option.captureCallState("errno"));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment state = arena.allocate(8, 4).fill((byte) -1);
            MemorySegment result = (MemorySegment) fail.invoke(arena, state, 77);
            System.out.println("errno " + Arrays.toString(state.toArray(JAVA_INT)) + ", result " + result.get(JAVA_DOUBLE, 0) + " "
                    + result.get(JAVA_LONG, 8));
        }

        long wide = 0x700000005L + args.length;
        System.out.println("int as size_t " + C.function("identity", FunctionDescriptor.of(JAVA_LONG, JAVA_INT)).invoke((int) wide));
        System.out.println("long as byte " + C.function("identity", FunctionDescriptor.of(JAVA_BYTE, JAVA_LONG)).invoke(0x12345680L));
        MethodHandle critical = C.function("identity", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG), C.critical());
        long sum = 0;
        for (long i = 0; i < 20_000; i++) sum += (long) critical.invokeExact(i << 32);
        System.out.println("critical " + sum);

        // The library keeps plans through soft references.
        // A full heap clears those, and the plans are freed.
        try {
            for (List<long[]> ballast = new ArrayList<>(); ; ) ballast.add(new long[1 << 19]);
        } catch (OutOfMemoryError e) {
            variadic(9);
        }
    }
}
