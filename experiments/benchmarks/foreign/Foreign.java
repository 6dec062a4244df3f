// flags: --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/** About a million uses of the foreign function API, of the kind that the argument names. */
public class Foreign {
    static final int COUNT = 1_000_000;
    static final Linker LINKER = Linker.nativeLinker();
    static final FunctionDescriptor COMPARES = FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS);
    static final MethodHandle LABS = function("labs", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG));
    static final MethodHandle STRLEN =
            function("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS), Linker.Option.critical(true));
    static final MethodHandle LDIV =
            function("ldiv", FunctionDescriptor.of(MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG), JAVA_LONG, JAVA_LONG));
    static final MethodHandle LFIND =
            function("lfind", FunctionDescriptor.of(JAVA_LONG, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG, ADDRESS));
    static MemorySegment comparator;
    static long comparisons;

    static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow(name), type, options);
    }

    static long downcalls() throws Throwable {
        long sum = 0;
        for (long i = 0; i < COUNT; i++) {
            sum += (long) LABS.invokeExact(-i);
        }
        return sum;
    }

    static long criticalCalls() throws Throwable {
        MemorySegment text = MemorySegment.ofArray("midden\0".getBytes());
        long sum = 0;
        for (int i = 0; i < COUNT; i++) {
            sum += (long) STRLEN.invokeExact(text);
        }
        return sum;
    }

    static long structures(Arena arena) throws Throwable {
        SegmentAllocator reused = SegmentAllocator.prefixAllocator(arena.allocate(JAVA_LONG, 2));
        long sum = 0;
        for (long i = 0; i < COUNT; i++) {
            sum += ((MemorySegment) LDIV.invokeExact(reused, i, 7L)).get(JAVA_LONG, 8);
        }
        return sum;
    }

    static int differs(MemorySegment key, MemorySegment element) {
        comparisons++;
        return 1;
    }

    static long upcalls(Arena arena) throws Throwable {
        if (comparator == null) {
            MethodHandle differs = MethodHandles.lookup().findStatic(Foreign.class, "differs", COMPARES.toMethodType());
            comparator = LINKER.upcallStub(differs, COMPARES, Arena.global());
        }
        MemorySegment bytes = arena.allocate(COUNT), count = arena.allocateFrom(JAVA_LONG, COUNT);
        return (long) LFIND.invokeExact(bytes, bytes, count, 1L, comparator) + comparisons;
    }

    static long accesses(Arena arena) {
        MemorySegment numbers = arena.allocate(JAVA_INT, 1024);
        for (int i = 0; i < COUNT; i++) {
            numbers.setAtIndex(JAVA_INT, i & 1023, numbers.getAtIndex(JAVA_INT, i * 7 & 1023) + i);
        }
        return numbers.get(JAVA_INT, 0);
    }

    public static void main(String[] arguments) throws Throwable {
        try (Arena arena = Arena.ofConfined()) {
            System.out.println(switch (arguments[0]) {
                case "downcall" -> downcalls();
                case "critical" -> criticalCalls();
                case "structure" -> structures(arena);
                case "upcall" -> upcalls(arena);
                case "access" -> accesses(arena);
                default -> throw new IllegalArgumentException(arguments[0]);
            });
        }
    }
}
