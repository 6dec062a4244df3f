// Assembles `class T extends java.util.AbstractList { int own; ... }` from text, and runs it in a loader of its own.
// Statements end with ';' or a line's end. They are instructions, "NAME:" for a label, "try START END HANDLER [CLASS]",
// and "frame LOCALS / STACK", whose types are I F J D top null this (uninitialised), @LABEL (a `new`), or a class.
import java.lang.reflect.InvocationTargetException;
import java.util.*;
import jdk.internal.org.objectweb.asm.*;

class Assembly {
    private final ClassWriter writer = new ClassWriter(0);
    private final Map<String, Label> labels = new HashMap<>();

    Assembly(int version) {
        writer.visit(version, Opcodes.ACC_PUBLIC | Opcodes.ACC_SUPER, "T", null, "java/util/AbstractList", null);
        writer.visitField(0, "own", "I", null, null);
    }

    /** Constructors are the only methods that are not static. */
    Assembly method(String name, String descriptor, int maxStack, int maxLocals, String text) {
        int access = Opcodes.ACC_PUBLIC | (name.equals("<init>") ? 0 : Opcodes.ACC_STATIC);
        MethodVisitor method = writer.visitMethod(access, name, descriptor, null, null);
        labels.clear();
        for (String statement : text.strip().split("; |\\s*\n\\s*")) emit(method, statement.split(" "));
        method.visitMaxs(maxStack, maxLocals);
        return this;
    }

    /** Adds the method that `run` calls. */
    Assembly main(int maxStack, int maxLocals, String text) { return method("f", "()I", maxStack, maxLocals, text); }

    byte[] bytes() { return writer.toByteArray(); }

    void show(String what) { System.out.println(what + ": " + run(bytes())); }

    /** Gives the result of T.f(), or the class of what was thrown and the start of its message. */
    static String run(byte[] bytes) {
        try {
            Class<?> defined = new ClassLoader() {
                Class<?> define() { return defineClass("T", bytes, 0, bytes.length); }
            }.define();
            return "returned " + defined.getMethod("f").invoke(null);
        } catch (NoSuchMethodException e) {
            return "linked";
        } catch (ReflectiveOperationException | LinkageError e) {
            Throwable thrown = e instanceof InvocationTargetException ? e.getCause() : e;
            return thrown.toString().replace("java.lang.", "").split("\n| in method ")[0];
        }
    }

    private Label label(String name) { return labels.computeIfAbsent(name, unused -> new Label()); }

    private Object[] types(List<String> names) {
        List<String> simple = List.of("top", "I", "F", "D", "J", "null", "this");
        Object[] tags = {Opcodes.TOP, Opcodes.INTEGER, Opcodes.FLOAT, Opcodes.DOUBLE, Opcodes.LONG, Opcodes.NULL,
                         Opcodes.UNINITIALIZED_THIS};
        return names.stream()
            .map(name -> simple.contains(name) ? tags[simple.indexOf(name)] : name.startsWith("@") ? label(name.substring(1)) : name)
            .toArray();
    }

    private void emit(MethodVisitor method, String[] words) {
        if (words[0].endsWith(":")) {
            method.visitLabel(label(words[0].replace(":", "")));
        } else if (words[0].equals("try")) {
            method.visitTryCatchBlock(label(words[1]), label(words[2]), label(words[3]), words.length > 4 ? words[4] : null);
        } else if (words[0].equals("frame")) {
            List<String> all = List.of(words);
            Object[] locals = types(all.subList(1, all.indexOf("/"))), stack = types(all.subList(all.indexOf("/") + 1, all.size()));
            method.visitFrame(Opcodes.F_FULL, locals.length, locals, stack.length, stack);
        } else {
            emitInstruction(method, opcode(words[0]), words);
        }
    }

    private void emitInstruction(MethodVisitor method, int opcode, String[] words) {
        String name = words[0];
        if (words.length == 1) method.visitInsn(opcode);
        else if (name.matches(".load|.store|ret")) method.visitVarInsn(opcode, Integer.parseInt(words[1]));
        else if (name.matches("..push|newarray")) method.visitIntInsn(opcode, Integer.parseInt(words[1]));
        else if (name.matches("if.*|goto|jsr")) method.visitJumpInsn(opcode, label(words[1]));
        else if (name.matches("get.*|put.*")) method.visitFieldInsn(opcode, words[1], words[2], words[3]);
        else if (name.matches("invoke.*")) method.visitMethodInsn(opcode, words[1], words[2], words[3], name.endsWith("interface"));
        else if (name.equals("iinc")) method.visitIincInsn(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
        else if (name.equals("ldc")) method.visitLdcInsn(words[1]);
        else if (name.equals("multianewarray")) method.visitMultiANewArrayInsn(words[1], Integer.parseInt(words[2]));
        else method.visitTypeInsn(opcode, words[1]);
    }

    private static int opcode(String name) {
        try {
            return Opcodes.class.getField(name.toUpperCase(Locale.ROOT)).getInt(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(name, e);
        }
    }
}
