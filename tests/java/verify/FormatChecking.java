// A malformed class file ends in HotSpot's error. Whatever byte of a class is changed, the VM survives.
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import java.util.*;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.*;

public class FormatChecking implements Opcodes {
    static void show(String what, byte[] bytes) { System.out.println(what + ": " + Assembly.run(bytes)); }

    static byte[] with(byte[] bytes, int at, int... values) {
        byte[] copy = bytes.clone();
        for (int value : values) copy[at++] = (byte) value;
        return copy;
    }

    static void show(String what, int version, int access, Consumer<ClassWriter> body) {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(version, access, "T", null, "java/lang/Object", null);
        body.accept(writer);
        show(what, writer.toByteArray());
    }

    static void show(String what, Consumer<ClassWriter> body) { show(what, V17, ACC_PUBLIC, body); }

    static Attribute attribute(String name, int... bytes) {
        return new Attribute(name) {
            @Override protected ByteVector write(ClassWriter writer, byte[] code, int length, int maxStack, int maxLocals) {
                return new ByteVector().putByteArray(with(new byte[bytes.length], 0, bytes), 0, bytes.length);
            }
        };
    }

    static void outline(byte[] good) {
        show("good", good);
        show("version 62", with(good, 7, 62));
        show("version 44", with(good, 7, 44));
        show("minor version", with(good, 5, 1));
        show("preview", with(good, 4, 255, 255));
        show("old preview", with(good, 4, 255, 255, 0, 60));
        show("bad magic", with(good, 0, 0));
        show("bad constant tag", with(good, 10, 2));
        show("zero byte in a name", with(good, 13, 0));
        show("trailing byte", Arrays.copyOf(good, good.length + 1));
        Set<String> outcomes = new TreeSet<>();
        for (int length = 0; length < good.length; length++) outcomes.add(Assembly.run(Arrays.copyOf(good, length)));
        System.out.println("truncated: " + outcomes);
        for (int flipped : new int[] {0x01, 0x80}) {
            StringBuilder initials = new StringBuilder();
            for (int at = 0; at < good.length; at++) initials.append(Assembly.run(with(good, at, good[at] ^ flipped)).charAt(0));
            System.out.println("each byte ^ " + flipped + ": " + initials);
        }
    }

    static void pool() {
        show("dotted class", w -> w.newClass("a.b"));
        show("array of void", w -> w.newClass("[V"));
        show("256 dimensions", w -> w.newClass("[".repeat(256) + "I"));
        show("field with a method's type", w -> w.newField("T", "x", "()V"));
        show("call of <clinit>", w -> w.newMethod("T", "<clinit>", "()V", false));
        show("<init> with a result", w -> w.newMethod("T", "<init>", "()I", false));
        show("handle that constructs by a method", w -> w.newHandle(H_NEWINVOKESPECIAL, "T", "m", "()V", false));
        show("method type in Java 6", V1_6, ACC_PUBLIC, w -> w.newMethodType("()V"));
    }

    static void members() {
        int anInterface = ACC_INTERFACE | ACC_ABSTRACT;
        show("final and abstract", V17, ACC_FINAL | ACC_ABSTRACT, w -> {});
        show("module", V17, ACC_MODULE, w -> {});
        show("interface that is not abstract", V17, ACC_INTERFACE, w -> {});
        show("the same in Java 5", V1_5, ACC_INTERFACE, w -> {});
        show("instance field of an interface", V17, anInterface, w -> w.visitField(ACC_PUBLIC, "x", "I", null, null));
        show("constructor of an interface", V17, anInterface, w -> w.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null));
        show("final and volatile", w -> w.visitField(ACC_FINAL | ACC_VOLATILE, "x", "I", null, null));
        show("dash in a name", w -> w.visitField(0, "a-b", "I", null, null));
        show("the same in Java 1.4", V1_4, ACC_PUBLIC, w -> w.visitField(0, "a-b", "I", null, null));
        show("field twice", w -> { for (int i = 0; i < 2; i++) w.visitField(0, "x", "I", null, null); });
        show("method twice", w -> { for (int i = 0; i < 2; i++) w.visitMethod(ACC_NATIVE, "m", "()V", null, null); });
        show("string in an int", w -> w.visitField(ACC_STATIC, "x", "I", null, "text"));
        show("the same, not static", w -> w.visitField(0, "x", "I", null, "text"));
        show("no code", w -> w.visitMethod(0, "m", "()V", null, null));
        show("abstract and private", w -> w.visitMethod(ACC_ABSTRACT | ACC_PRIVATE, "m", "()V", null, null));
        show("256 arguments", w -> w.visitMethod(ACC_NATIVE, "m", "(I" + "J".repeat(127) + ")V", null, null));
        show("arguments without locals", new Assembly(61).method("g", "(J)V", 0, 1, "return").bytes());
    }

    static void attributes() {
        show("unknown attribute", w -> w.visitAttribute(attribute("Unknown", 1, 2, 3)));
        show("two source files", w -> { w.visitSource("a", null); w.visitAttribute(attribute("SourceFile", 0, 1)); });
        show("long Deprecated", w -> w.visitAttribute(attribute("Deprecated", 0)));
        show("bad nest host", w -> w.visitAttribute(attribute("NestHost", 0, 1)));
        show("the same in Java 10", V10, ACC_PUBLIC, w -> w.visitAttribute(attribute("NestHost", 0, 1)));
        show("host and members", w -> { w.visitNestHost("A"); w.visitNestMember("B"); });
        show("sealed and final", V17, ACC_FINAL, w -> w.visitAttribute(attribute("PermittedSubclasses", 0, 1, 0, 2)));
        show("sealed with no subclass", w -> w.visitAttribute(attribute("PermittedSubclasses", 0, 0)));
        show("inner class of itself", w -> w.visitInnerClass("T", "T", "T", 0));
        show("circular nesting", w -> { w.visitInnerClass("T", "A", "T", 0); w.visitInnerClass("A", "T", "A", 0); });
    }

    public static void main(String[] args) {
        outline(new Assembly(61).main(1, 1, "bipush 42; istore 0; frame I /; iload 0; ireturn").bytes());
        pool();
        members();
        attributes();
    }
}
