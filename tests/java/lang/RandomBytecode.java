// Seeded random methods, in shapes that javac never makes: deep stacks across branches and loops, every dup and swap,
// stores under pending loads, handlers, locks and calls that get inlined. The right digests come from HotSpot.
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import java.lang.invoke.MethodHandles;
import java.lang.reflect.*;
import java.util.*;
import jdk.internal.org.objectweb.asm.*;
import jdk.internal.org.objectweb.asm.Type;

public class RandomBytecode implements Opcodes {
    public static class Cell {
        public int i; public long j; public float f; public double d; public Cell next; public byte b; public char c;
        public static int count; public static Cell shared;
        public int peek() { return i; }
        public Cell flip(int n) { return n > i ? next : this; }
        public boolean isSmall() { return i < 3 && next != null; }
    }
    public static class Odd extends Cell { @Override public int peek() { return -i; } }

    static final String CELL = "RandomBytecode$Cell", SELF = "RandomBytecode", KINDS = "IJFDA";
    static final String SIGNATURE = "(IJFDL" + CELL + ";)";
    static final int METHODS = 6, LOCALS_PER_KIND = 3;
    static final int[] INTS = {0, 1, -1, 2, 3, 7, 31, 32, 127, 32766, 32767, -32768, 65536, Integer.MIN_VALUE, Integer.MAX_VALUE};
    static final double[] REALS = {0, -0.0, 1, 2, 0.5, -3.25, 1e30, Double.NaN, Double.NEGATIVE_INFINITY, 2147483648.0};
    public static final int[] table = new int[8];
    public static long digest;

    public static void note(long value) { digest = digest * 31 + value; }
    public static void note(double value) { note(Double.doubleToLongBits(value)); }
    public static void note(Cell cell) { note(cell == null ? -1 : cell.i); }
    public static Cell make(int n) { Cell cell = n % 3 == 0 ? new Odd() : new Cell(); cell.i = n; cell.next = n % 4 == 0 ? null : Cell.shared; return cell; }

    static class Writer {
        final Random random; final MethodVisitor out; final String owner; final int number;
        int fuel, nextLocal = 7 + 7 * LOCALS_PER_KIND;
        Writer(Random random, MethodVisitor out, String owner, int number) { this.random = random; this.out = out; this.owner = owner; this.number = number; fuel = number < 3 ? 4 + 4 * number : 70; }

        static String descriptor(char kind) { return kind == 'A' ? "L" + CELL + ";" : "" + kind; }
        static int typed(char kind, int opcode) { return Type.getType(descriptor(kind)).getOpcode(opcode); }
        static int size(char kind) { return kind == 'J' || kind == 'D' ? 2 : 1; }
        static int local(char kind, int which) { return 7 * which + new int[] {0, 1, 3, 4, 6}[KINDS.indexOf(kind)]; }
        char kind() { return "IIIJFDAA".charAt(random.nextInt(8)); }
        int local(char kind) { return local(kind, random.nextInt(LOCALS_PER_KIND)); }
        int of(int... choices) { return choices[random.nextInt(choices.length)]; }
        void ops(int... opcodes) { for (int opcode : opcodes) out.visitInsn(opcode); }
        void field(int opcode, char kind) { out.visitFieldInsn(opcode, CELL, kind == 'A' ? "next" : ("" + kind).toLowerCase(), descriptor(kind)); }

        void consume(char kind) {
            if (kind == 'I' || kind == 'F') ops(kind == 'I' ? I2L : F2D);
            out.visitMethodInsn(INVOKESTATIC, SELF, "note", "(" + descriptor(kind == 'I' ? 'J' : kind == 'F' ? 'D' : kind) + ")V", false);
        }

        void leaf(char kind) {
            if (random.nextInt(3) != 0) out.visitVarInsn(typed(kind, ILOAD), local(kind));
            else if (kind == 'A' && random.nextInt(8) == 0) ops(ACONST_NULL);
            else if (kind == 'A') out.visitFieldInsn(GETSTATIC, CELL, "shared", descriptor(kind));
            else if (kind == 'I') out.visitLdcInsn(of(INTS));
            else if (kind == 'J') out.visitLdcInsn((long) of(INTS) << of(0, 0, 1, 32));
            else if (kind == 'F') out.visitLdcInsn((float) REALS[random.nextInt(REALS.length)]);
            else out.visitLdcInsn(REALS[random.nextInt(REALS.length)]);
        }

        void test(Label target) {
            char kind = kind();
            value(kind);
            if ((kind == 'I' || kind == 'A') && random.nextBoolean()) {
                out.visitJumpInsn(kind == 'A' ? of(IFNULL, IFNONNULL) : IFEQ + random.nextInt(6), target);
                return;
            }
            value(kind);
            if (kind != 'I' && kind != 'A') ops(kind == 'J' ? LCMP : (kind == 'F' ? FCMPL : DCMPL) + random.nextInt(2));
            out.visitJumpInsn(kind == 'A' ? of(IF_ACMPEQ, IF_ACMPNE) : (kind == 'I' ? IF_ICMPEQ : IFEQ) + random.nextInt(6), target);
        }

        void choice(Runnable branch) {
            Label other = new Label(), end = new Label();
            if (random.nextInt(5) != 0) {
                test(other);
            } else {
                Label first = new Label();
                value('I');
                if (random.nextBoolean()) out.visitTableSwitchInsn(-1, 2, other, first, other, first, first);
                else out.visitLookupSwitchInsn(other, new int[] {Integer.MIN_VALUE, 0, 7, 32767}, new Label[] {first, first, other, first});
                out.visitLabel(first);
            }
            branch.run();
            out.visitJumpInsn(GOTO, end);
            out.visitLabel(other);
            branch.run();
            out.visitLabel(end);
        }

        void value(char kind) {
            switch (--fuel < 0 ? 0 : random.nextInt(13)) {
                case 1 -> { value(kind); ops(size(kind) == 1 ? DUP : DUP2); out.visitVarInsn(typed(kind, ISTORE), local(kind)); }
                case 2 -> { value(kind); statement(false); }
                case 3 -> choice(() -> value(kind));
                case 4 -> { // A copy of the top value goes under another, and is what remains.
                    char under = kind();
                    value(under); value(kind);
                    ops((size(kind) == 1 ? DUP : DUP2) + size(under));
                    if (random.nextBoolean()) statement(false);
                    consume(kind); consume(under);
                }
                case 5 -> {
                    if (size(kind) == 2) { leaf(kind); break; }
                    value('I'); value(kind);
                    if (random.nextBoolean()) { ops(DUP2); consume(kind); consume('I'); }
                    ops(SWAP);
                    out.visitVarInsn(ISTORE, local('I'));
                }
                case 6 -> { value('A'); field(GETFIELD, kind); }
                case 7 -> {
                    int callee = KINDS.indexOf(kind) % METHODS;
                    if (callee >= number) { leaf(kind); break; }
                    for (char argument : KINDS.toCharArray()) value(argument);
                    out.visitMethodInsn(INVOKESTATIC, owner, "m" + callee, SIGNATURE + descriptor(kind), false);
                }
                case 8, 9, 10, 11, 12 -> operation(kind);
                default -> leaf(kind);
            }
        }

        void operation(char kind) {
            int form = random.nextInt(8);
            if (kind == 'A') {
                if (form < 4) value('A');
                value('I');
                if (form < 4) out.visitMethodInsn(INVOKEVIRTUAL, CELL, "flip", "(I)" + descriptor(kind), false);
                else out.visitMethodInsn(INVOKESTATIC, SELF, "make", "(I)" + descriptor(kind), false);
                if (form % 2 == 0) out.visitTypeInsn(CHECKCAST, CELL);
            } else if (form == 0) {
                int to = KINDS.indexOf(kind), from = (to + 1 + random.nextInt(3)) % 4;
                value(KINDS.charAt(from));
                ops(I2L + 3 * from + (to > from ? to - 1 : to));
            } else if (form == 1 && kind == 'I') {
                value('A');
                if (random.nextBoolean()) out.visitTypeInsn(INSTANCEOF, "RandomBytecode$Odd");
                else if (random.nextBoolean()) out.visitMethodInsn(INVOKEVIRTUAL, CELL, "peek", "()I", false);
                else out.visitMethodInsn(INVOKEVIRTUAL, CELL, "isSmall", "()Z", false);
            } else if (form == 2 && kind == 'I') {
                out.visitFieldInsn(GETSTATIC, SELF, "table", "[I");
                value('I');
                ops(of(I2B, I2C, I2S, INEG), ICONST_5, of(IAND, IREM), IALOAD);
            } else if (form == 3 && (kind == 'I' || kind == 'J')) {
                value(kind); value('I');
                ops(typed(kind, of(ISHL, ISHR, IUSHR)));
            } else {
                value(kind); value(kind);
                ops(typed(kind, kind == 'F' || kind == 'D' || form < 6 ? of(IADD, IADD, ISUB, ISUB, IMUL, IMUL, IDIV, IREM) : of(IAND, IOR, IXOR)));
            }
        }

        void statement(boolean isStackEmpty) {
            char kind = kind();
            switch (--fuel < 0 ? 0 : random.nextInt(isStackEmpty ? 10 : 7)) {
                case 0 -> out.visitIincInsn(local('I'), of(1, -1, 300));
                case 1, 2 -> { value(kind); out.visitVarInsn(typed(kind, ISTORE), local(kind)); }
                case 3 -> { value(kind); consume(kind); }
                case 4 -> { value('A'); value(kind); field(PUTFIELD, kind); }
                case 5 -> choice(() -> statement(isStackEmpty));
                case 6, 7 -> {
                    int counter = nextLocal++;
                    Label head = new Label(), body = new Label(), end = new Label();
                    boolean testsAtTop = random.nextBoolean();
                    ops(ICONST_3);
                    out.visitVarInsn(ISTORE, counter);
                    if (!testsAtTop) out.visitJumpInsn(GOTO, head);
                    for (int part = 0; part < 2; part++)
                        if (testsAtTop == (part == 0)) {
                            out.visitLabel(head);
                            out.visitIincInsn(counter, -1);
                            out.visitVarInsn(ILOAD, counter);
                            out.visitJumpInsn(testsAtTop ? IFLT : IFGE, testsAtTop ? end : body);
                        } else {
                            out.visitLabel(body);
                            statement(isStackEmpty); statement(isStackEmpty);
                        }
                    if (testsAtTop) out.visitJumpInsn(GOTO, head);
                    out.visitLabel(end);
                }
                default -> {
                    Label start = new Label(), stop = new Label(), handler = new Label(), end = new Label();
                    out.visitLabel(start);
                    statement(true); statement(true);
                    out.visitLabel(stop);
                    out.visitJumpInsn(GOTO, end);
                    out.visitLabel(handler);
                    ops(POP);
                    statement(true);
                    out.visitLabel(end);
                    out.visitTryCatchBlock(start, stop, handler, random.nextBoolean() ? null : "java/lang/NullPointerException");
                }
            }
        }

        void method(char result) {
            for (int which = 1; which < LOCALS_PER_KIND; which++)
                for (char kind : KINDS.toCharArray()) {
                    out.visitVarInsn(typed(kind, ILOAD), local(kind, 0));
                    out.visitVarInsn(typed(kind, ISTORE), local(kind, which));
                }
            while (fuel > 6) statement(true);
            value(result);
            ops(typed(result, IRETURN));
            out.visitMaxs(0, 0);
        }
    }

    static void run(int seed) throws Exception {
        Random random = new Random(seed);
        String name = "Generated" + seed;
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        writer.visit(V11, ACC_PUBLIC, name, null, "java/lang/Object", null);
        for (int number = 0; number < METHODS; number++) {
            char result = KINDS.charAt(number % KINDS.length());
            int access = ACC_PUBLIC | ACC_STATIC | (random.nextInt(4) == 0 ? ACC_SYNCHRONIZED : 0);
            new Writer(random, writer.visitMethod(access, "m" + number, SIGNATURE + Writer.descriptor(result), null, null), name, number).method(result);
        }
        Class<?> generated = MethodHandles.lookup().defineClass(writer.toByteArray());
        for (int number = METHODS - 1; number >= 0; number--) {
            Method method = generated.getMethod("m" + number, int.class, long.class, float.class, double.class, Cell.class);
            for (int i = 0; i < 14; i++) {
                Cell.shared = new Cell();
                Cell.shared.next = make(i);
                try {
                    Object result = method.invoke(null, i - 2, (long) INTS[i], (float) REALS[i % REALS.length], i * 1.5, make(i + 1));
                    if (result instanceof Number) note(result.hashCode()); else note((Cell) result);
                } catch (InvocationTargetException e) {
                    note(e.getCause().getClass().getName().hashCode() + e.getCause().getStackTrace()[0].getMethodName().hashCode());
                }
            }
        }
        note(Thread.holdsLock(generated) ? 1 : 0);
    }

    public static void main(String[] args) throws Exception {
        Arrays.setAll(table, i -> i * i - 9);
        int count = args.length > 0 ? Integer.parseInt(args[0]) : 400;
        for (int seed = 1; seed <= count; seed++) {
            run(seed);
            if (seed % 20 == 0)
                System.out.println("seeds up to " + seed + ": " + digest);
        }
    }
}
