// Cases in which HotSpot crashes or promises nothing. The argument names one.
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.nio.file.*;
import java.util.concurrent.CountDownLatch;

public class Corners {
    static final Arena ARENA = Arena.global();
    static MemorySegment endless;

    public static void main(String[] args) throws Throwable {
        MemorySegment next = C.pointerTo(i -> i + 1, ARENA);
        switch (args[0]) {
            case "throws" -> C.apply(C.pointerTo(i -> 1 / i, ARENA), 0);
            case "overflows" -> C.apply(endless = C.pointerTo(i -> C.apply(endless, i), ARENA), 0);
            case "critical" -> C.function("apply", C.APPLIES, C.critical()).invoke(next, 1);
            case "late" -> {
                try (Arena arena = Arena.ofConfined()) {
                    next = MemorySegment.ofAddress(C.pointerTo(i -> i, arena).address());
                }
                C.apply(next, 1);
            }
            case "frees-itself" -> {
                Arena arena = Arena.ofConfined();
                MemorySegment stub = C.pointerTo(i -> {
                    arena.close();
                    System.gc();
                    return i * 6;
                }, arena);
                System.out.println(C.apply(MemorySegment.ofAddress(stub.address()), 7));
            }
            case "large-result" -> {
                MemorySegment result = ARENA.allocate(24, 8);
                result.set(JAVA_LONG, 16, 3);
                MemorySegment stub = C.LINKER.upcallStub(MethodHandles.constant(MemorySegment.class, result),
                        FunctionDescriptor.of(MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG, JAVA_LONG)), ARENA);
                System.out.println(C.function("returns_its_buffer", FunctionDescriptor.of(JAVA_INT, ADDRESS)).invoke(stub));
            }
            case "pending" -> {
                int[] seen = {0};
                try {
                    C.function("apply_with_exception_pending", FunctionDescriptor.of(JAVA_INT, ADDRESS))
                            .invoke(C.pointerTo(i -> { System.gc(); return seen[0] = i; }, ARENA));
                } catch (ArithmeticException e) {
                    System.out.println(seen[0] + " " + e.getMessage());
                }
            }
            case "null" -> {
                int[][] rows = new int[50_000][1];
                rows[rows.length - 1] = null;
                MemorySegment stub = C.pointerTo(i -> { try { return rows[i].length; } catch (NullPointerException e) { return 0; } }, ARENA);
                System.out.println(C.function("sum_on_new_threads", FunctionDescriptor.of(JAVA_LONG, ADDRESS, JAVA_INT, JAVA_INT, JAVA_INT))
                        .invoke(stub, 1, rows.length, 0));
            }
            case "pages" -> {
                C.apply(next, 1);
                System.out.println(Files.readAllLines(Path.of("/proc/self/maps")).stream().filter(line -> line.matches("\\S+ .wx. .*")).toList());
            }
            case "returns", "exits" -> {
                CountDownLatch called = new CountDownLatch(1);
                C.function("call_for_ever", FunctionDescriptor.ofVoid(ADDRESS)).invoke(C.pointerTo(i -> { called.countDown(); return 1; }, ARENA));
                C.function("call_at_exit", FunctionDescriptor.ofVoid(ADDRESS)).invoke(next);
                called.await();
                if (args[0].equals("exits")) System.exit(3);
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
