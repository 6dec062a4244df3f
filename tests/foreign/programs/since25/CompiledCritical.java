// Critical calls in hot code: arguments of both kinds, arrays that collections move, and a variadic function.
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;

public class CompiledCritical {
    static final Linker.Option CRITICAL = Linker.Option.critical(true);
    static final MethodHandle WEIGH = C.function("weigh", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_FLOAT, ADDRESS, JAVA_DOUBLE, JAVA_BYTE, ADDRESS), CRITICAL);
    static final MethodHandle HALF = C.function("half", FunctionDescriptor.of(JAVA_FLOAT, JAVA_FLOAT), CRITICAL);
    static final MethodHandle PUT = C.function("put", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT), CRITICAL);
    static final MethodHandle LOW_HALF = C.function("identity", FunctionDescriptor.of(JAVA_INT, JAVA_LONG), CRITICAL);
    static final MethodHandle SUM = C.function("sum_pairs", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_INT, JAVA_LONG, JAVA_DOUBLE, JAVA_LONG, JAVA_DOUBLE),
            CRITICAL, Linker.Option.firstVariadicArg(1));
    static final MemorySegment OUTSIDE = Arena.global().allocateFrom(JAVA_INT, 3);
    static Object garbage;

    static int wrong(int start) throws Throwable {
        int[] array = new int[2];
        MemorySegment second = MemorySegment.ofArray(array).asSlice(4);
        int wrong = 0;
        for (int i = start; i < start + 20; i++) {
            garbage = new byte[200];
            array[1] = -1;
            PUT.invokeExact(second, i);
            if (array[(int) LOW_HALF.invokeExact((long) i << 32 | 1)] != i) wrong++;
            if ((double) WEIGH.invokeExact(0.5f, second, 0.25, (byte) -i, OUTSIDE) != 0.5 + 2 * i + 1 + 8 * (byte) -i + 48) wrong++;
            if ((float) HALF.invokeExact((float) i) != i / 2f) wrong++;
            if ((double) SUM.invokeExact(2, 1L, 0.5, (long) i, 0.25) != 10 + 2 * i + 0.25) wrong++;
        }
        return wrong;
    }

    public static void main(String[] args) throws Throwable {
        int wrong = 0;
        for (int i = 0; i < 5000; i++) wrong += wrong(i);
        System.out.println("wrong " + wrong);
    }
}
