// Calls functions that test_foreign.py has generated. Each records its arguments, passes them to an upcall, and records
// and returns the upcall's result. So each value is checked on the far side of each crossing.
// An argument of this program is a signature: types with commas between, the result first. A type is a letter, or else
// a structure's letters in braces.
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.nio.file.Path;
import java.util.*;

public class Signatures {
    static final Map<Character, ValueLayout> SCALARS = Map.of('Z', JAVA_BOOLEAN, 'B', JAVA_BYTE, 'C', JAVA_CHAR, 'S', JAVA_SHORT,
            'I', JAVA_INT, 'J', JAVA_LONG, 'F', JAVA_FLOAT, 'D', JAVA_DOUBLE, 'P', ADDRESS);
    static final int RECORD_BYTES = 64;
    static final Random RANDOM = new Random(18);
    static final Arena ARENA = Arena.global();

    static MemoryLayout layoutOf(String type) {
        if (type.length() == 1) return SCALARS.get(type.charAt(0));
        List<MemoryLayout> members = new ArrayList<>();
        long size = 0, alignment = 1;
        for (char letter : type.substring(1).toCharArray()) {
            long needed = letter == '}' ? alignment : SCALARS.get(letter).byteSize(), padding = -size & needed - 1;
            if (padding > 0) members.add(MemoryLayout.paddingLayout(padding));
            if (letter != '}') members.add(SCALARS.get(letter));
            size += padding + needed;
            alignment = Math.max(alignment, needed);
        }
        return MemoryLayout.structLayout(members.toArray(MemoryLayout[]::new));
    }

    static Object read(MemoryLayout layout, MemorySegment at) {
        return switch (layout) {
            case OfBoolean type -> (at.get(JAVA_BYTE, 0) & 1) != 0;
            case OfByte type -> at.get(type, 0);
            case OfChar type -> at.get(type, 0);
            case OfShort type -> at.get(type, 0);
            case OfInt type -> at.get(type, 0);
            case OfLong type -> at.get(type, 0);
            case OfFloat type -> at.get(type, 0);
            case OfDouble type -> at.get(type, 0);
            case AddressLayout type -> at.get(type, 0);
            default -> at.asSlice(0, layout.byteSize());
        };
    }

    static Object randomValue(MemoryLayout layout) {
        MemorySegment bytes = ARENA.allocate(RECORD_BYTES, 8);
        for (int i = 0; i < RECORD_BYTES / 8; i++) bytes.setAtIndex(JAVA_LONG, i, RANDOM.nextLong());
        return read(layout, bytes);
    }

    /** Leaves out a structure's padding, which C need not copy. */
    static Object contents(MemoryLayout layout, Object value) {
        if (!(layout instanceof GroupLayout structure)) return value;
        List<Object> members = new ArrayList<>();
        long offset = 0;
        for (MemoryLayout member : structure.memberLayouts()) {
            if (member instanceof ValueLayout) members.add(read(member, ((MemorySegment) value).asSlice(offset)));
            offset += member.byteSize();
        }
        return members;
    }

    record Call(String signature, MemoryLayout[] layouts, Object[] values) {
        void check(String where, int position, Object found) {
            Object expected = contents(layouts[position], values[position]);
            if (!expected.equals(contents(layouts[position], found)))
                throw new AssertionError(signature + ", value " + position + " " + where + ": " + found + " for " + expected);
        }

        Object upcall(Object[] arguments) {
            for (int i = 0; i < arguments.length; i++) check("in the upcall", i + 1, arguments[i]);
            return values[0];
        }
    }

    public static void main(String[] signatures) throws Throwable {
        Linker linker = Linker.nativeLinker();
        SymbolLookup library = SymbolLookup.libraryLookup(Path.of("generated.so").toAbsolutePath(), ARENA);
        MemorySegment records = library.find("records").orElseThrow().reinterpret(256 * RECORD_BYTES);
        for (int n = 0; n < signatures.length; n++) {
            MemoryLayout[] layouts = Arrays.stream(signatures[n].split(",")).map(Signatures::layoutOf).toArray(MemoryLayout[]::new);
            Call call = new Call(signatures[n], layouts, Arrays.stream(layouts).map(Signatures::randomValue).toArray());
            FunctionDescriptor type = FunctionDescriptor.of(layouts[0], Arrays.copyOfRange(layouts, 1, layouts.length));
            MethodHandle upcall = MethodHandles.lookup().bind(call, "upcall", MethodType.methodType(Object.class, Object[].class))
                    .asCollector(Object[].class, layouts.length - 1).asType(type.toMethodType());
            library.find("upcall").orElseThrow().reinterpret(8).set(ADDRESS, 0, linker.upcallStub(upcall, type, ARENA));

            MethodHandle downcall = linker.downcallHandle(library.find("f" + n).orElseThrow(), type);
            if (layouts[0] instanceof GroupLayout) downcall = downcall.bindTo(ARENA);
            call.check("as returned", 0, downcall.invokeWithArguments(Arrays.copyOfRange(call.values, 1, layouts.length)));
            for (int i = 0; i < layouts.length; i++) call.check("in C", i, read(layouts[i], records.asSlice(i * RECORD_BYTES)));
        }
        System.out.println("checked " + signatures.length);
    }
}
