// A shared arena is closed while other threads use it. Its memory is a file's mapping, so a late access would crash.
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.Consumer;

public class SharedArenas {
    static final int INTS = 1 << 16;
    static int sink;

    static void sum(MemorySegment memory) {
        int sum = 0;
        for (int i = 0; i < INTS; i++) sum += memory.getAtIndex(JAVA_INT, i);
        sink = sum;
    }

    static void writeThroughBuffer(MemorySegment memory) {
        ByteBuffer buffer = memory.asByteBuffer();
        for (int i = 0; i < INTS; i++) buffer.putInt(4 * i, i);
    }

    static final List<Consumer<MemorySegment>> USES = List.of(SharedArenas::sum, SharedArenas::writeThroughBuffer,
            memory -> memory.fill((byte) 1), memory -> memory.copyFrom(memory.asSlice(8)), memory -> memory.mismatch(memory.asSlice(4)));

    static String closeUnder(Consumer<MemorySegment> use, FileChannel file, Thread.Builder threads) throws Exception {
        Arena arena = Arena.ofShared();
        MemorySegment memory = file.map(FileChannel.MapMode.READ_WRITE, 0, 4 * INTS, arena);
        CountDownLatch busy = new CountDownLatch(2);
        FutureTask<String> user = new FutureTask<>(() -> {
            try {
                for (; ; busy.countDown()) use.accept(memory);
            } catch (IllegalStateException e) {
                return e.getMessage();
            }
        });
        threads.start(user);
        busy.await();
        while (true) {
            try {
                arena.close();
                return user.get();
            } catch (IllegalStateException e) { // HotSpot 21 refuses while a thread is in the middle of an access.
                Thread.onSpinWait();
            }
        }
    }

    public static void main(String[] args) throws Throwable {
        Set<String> outcomes = new TreeSet<>();
        try (FileChannel file = FileChannel.open(Path.of("mapped"), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            for (int round = 0; round < 6; round++)
                for (Consumer<MemorySegment> use : USES)
                    outcomes.add(closeUnder(use, file, round % 2 == 0 ? Thread.ofPlatform() : Thread.ofVirtual()));
        }
        System.out.println(outcomes);

        // Long accesses to other memory, one after another, do not keep an arena from closing.
        MemorySegment other = Arena.global().allocate(16 << 20);
        CountDownLatch filling = new CountDownLatch(1);
        Thread filler = Thread.ofPlatform().start(() -> {
            for (; !Thread.interrupted(); filling.countDown()) other.fill((byte) 1);
        });
        filling.await();
        for (int i = 0; i < 20; i++) Arena.ofShared().close();
        filler.interrupt();

        // A downcall keeps the arenas of its arguments open.
        Arena arena = Arena.ofShared();
        System.out.println("closed during a downcall " + C.apply(C.pointerTo(unused ->
                CompletableFuture.runAsync(arena::close).handle((none, failure) -> failure == null ? 1 : 0).join(), arena), 0));
        arena.close();
    }
}
