// Downcalls in hot code: arguments on the stack, a structure and errno, and upcalls that collect, walk the stack, load a
// class that invalidates the caller, or return to an exception.
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.util.Collections;
import java.util.stream.Stream;

public class CompiledDowncalls {
    static final int ROUNDS = 3000;
    static final MethodHandle APPLY = C.function("apply", C.APPLIES);
    static final MethodHandle THROW = C.function("apply_with_exception_pending", FunctionDescriptor.of(JAVA_INT, ADDRESS));
    static final MethodHandle HALF = C.function("half", FunctionDescriptor.of(JAVA_FLOAT, JAVA_FLOAT));
    static final MethodHandle WIDEN = C.function("identity", FunctionDescriptor.of(JAVA_LONG, JAVA_INT));
    static final MethodHandle FAIL = C.function("fail_with", FunctionDescriptor.of(MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_LONG), JAVA_INT),
            Linker.Option.captureCallState("errno"));
    static final MethodHandle SUM = C.function("sum_pairs", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_INT).appendArgumentLayouts(
            Collections.nCopies(7, 0).stream().flatMap(n -> Stream.of(JAVA_LONG, JAVA_DOUBLE)).toArray(MemoryLayout[]::new)),
            Linker.Option.firstVariadicArg(1));
    static final MemorySegment ERRNO = Arena.global().allocate(Linker.Option.captureStateLayout());
    static final SegmentAllocator REUSED = SegmentAllocator.prefixAllocator(Arena.global().allocate(16, 8));
    static MemorySegment callback;
    static Object garbage;

    static class Sign {
        int value() { return 1; }
    }

    static class Negative extends Sign {
        static Sign make() { return new Negative(); }

        int value() { return -1; }
    }

    static Sign sign = new Sign();

    static int calledBack(int i) {
        garbage = new byte[600];
        if (i % 1000 == 0 && StackWalker.getInstance().walk(frames -> frames.noneMatch(frame -> frame.getMethodName().equals("wrong")))) return -1;
        if (i == 10 * (ROUNDS - 1)) sign = Negative.make();
        return i * sign.value();
    }

    static int wrong(int start) throws Throwable {
        int wrong = 0;
        for (int i = start; i < start + 10; i++) {
            int[] kept = {i};
            garbage = kept;
            if ((int) APPLY.invokeExact(callback, i) != kept[0] * sign.value()) wrong++;
            if ((float) HALF.invokeExact((float) i) != i / 2f) wrong++;
            if ((long) WIDEN.invokeExact(-i) != Integer.toUnsignedLong(-i) || (long) WIDEN.invokeExact(-1) != 0xFFFFFFFFL) wrong++;
            if ((double) SUM.invokeExact(7, 1L, 0.0, 0L, 0.0, 0L, 0.0, 0L, 0.0, 0L, 0.0, 3L, 0.5, (long) i, 0.25) != 8192 + 26 + 2 * i + 0.25) wrong++;
            MemorySegment mixed = (MemorySegment) FAIL.invokeExact(REUSED, ERRNO, i);
            if (mixed.get(JAVA_DOUBLE, 0) != 0.5 || mixed.get(JAVA_LONG, 8) != -1 || ERRNO.get(JAVA_INT, 0) != i) wrong++;
        }
        try {
            wrong += 1 + Math.abs((int) THROW.invokeExact(callback));
        } catch (ArithmeticException expected) {
            garbage = expected;
        }
        return wrong;
    }

    public static void main(String[] args) throws Throwable {
        callback = C.pointerTo(CompiledDowncalls::calledBack, Arena.global());
        int wrong = 0;
        for (int i = 0; i < ROUNDS; i++) wrong += wrong(10 * i);
        System.out.println("wrong " + wrong);
    }
}
