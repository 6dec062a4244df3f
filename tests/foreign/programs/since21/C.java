// Links functions of functions.c, with the part of the API that is the same in JDK 21 and 25.
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.util.function.IntUnaryOperator;

class C {
    static final Linker LINKER = Linker.nativeLinker();
    static final FunctionDescriptor INT_FUNCTION = FunctionDescriptor.of(JAVA_INT, JAVA_INT);

    static {
        System.loadLibrary("foreign_functions");
    }

    static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(SymbolLookup.loaderLookup().find(name).orElseThrow(), type, options);
    }

    static MemorySegment pointerTo(IntUnaryOperator function, Arena arena) throws ReflectiveOperationException {
        MethodHandle apply = MethodHandles.lookup().findVirtual(IntUnaryOperator.class, "applyAsInt", INT_FUNCTION.toMethodType());
        return LINKER.upcallStub(apply.bindTo(function), INT_FUNCTION, arena);
    }

    static int apply(MemorySegment function, int argument) {
        try {
            return (int) APPLY.invokeExact(function, argument);
        } catch (Error | RuntimeException e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    static final FunctionDescriptor APPLIES = FunctionDescriptor.of(JAVA_INT, ValueLayout.ADDRESS, JAVA_INT);
    private static final MethodHandle APPLY = function("apply", APPLIES);

    static Linker.Option critical() throws ReflectiveOperationException {
        return (Linker.Option) (Runtime.version().feature() == 21 ? Linker.Option.class.getMethod("isTrivial").invoke(null)
                : Linker.Option.class.getMethod("critical", boolean.class).invoke(null, false));
    }
}
