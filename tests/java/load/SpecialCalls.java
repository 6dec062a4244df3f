// invokespecial in an interface checks its receiver against that interface: unlinked, hot and inlined alike.
// The verifier lets any reference pass as an interface, so the interface is generated without a cast.
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import java.lang.invoke.MethodHandles;
import java.util.function.UnaryOperator;
import jdk.internal.org.objectweb.asm.*;

public class SpecialCalls implements Opcodes {
    public interface Base { default String inherited() { return "inherited"; } }
    static class Stranger implements Base {}

    static void end(MethodVisitor code, int opcode) {
        code.visitInsn(opcode);
        code.visitMaxs(0, 0);
    }

    // interface NAME extends Base { private String secret(); static Object call(Object receiver); }
    static Class<?> defineInterface(String name, String owner, String method, String descriptor) throws Exception {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, name, null, "java/lang/Object", new String[] {"SpecialCalls$Base"});
        MethodVisitor code = writer.visitMethod(ACC_PRIVATE, "secret", "()Ljava/lang/String;", null, null);
        code.visitLdcInsn("secret");
        end(code, ARETURN);
        code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "call", "(Ljava/lang/Object;)Ljava/lang/Object;", null, null);
        code.visitTypeInsn(NEW, "java/lang/Object"); // A constructor's receiver is exempt.
        code.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKESPECIAL, owner, method, descriptor, !owner.equals("java/lang/Object"));
        end(code, ARETURN);
        return MethodHandles.lookup().defineClass(writer.toByteArray());
    }

    // An instance of a class that implements the interface, and whose `apply` is the interface's `call`.
    @SuppressWarnings("unchecked")
    static UnaryOperator<Object> implement(Class<?> type) throws Exception {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_PUBLIC, type.getName() + "Member", null, "java/lang/Object", new String[] {type.getName(), "java/util/function/UnaryOperator"});
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
        end(code, RETURN);
        code = writer.visitMethod(ACC_PUBLIC, "apply", "(Ljava/lang/Object;)Ljava/lang/Object;", null, null);
        code.visitVarInsn(ALOAD, 1);
        code.visitMethodInsn(INVOKESTATIC, type.getName(), "call", "(Ljava/lang/Object;)Ljava/lang/Object;", true);
        end(code, ARETURN);
        return (UnaryOperator<Object>) MethodHandles.lookup().defineClass(writer.toByteArray()).getConstructor().newInstance();
    }

    static void show(UnaryOperator<Object> member) {
        for (Object receiver : new Object[] {new Stranger(), member, null})
            try {
                System.out.println(member.apply(receiver));
            } catch (LinkageError e) {
                System.out.println(e);
            } catch (NullPointerException e) {
                System.out.println("null receiver");
            }
    }

    static void check(String name, String owner, String method, String result) throws Exception {
        UnaryOperator<Object> member = implement(defineInterface(name, owner, method, "()Ljava/lang/" + result + ";"));
        show(member);
        for (int i = 0; i < 3000; i++) member.apply(member);
        show(member);
    }

    public static void main(String[] args) throws Exception {
        check("Private", "Private", "secret", "String");
        check("Super", "SpecialCalls$Base", "inherited", "String");
        check("Final", "java/lang/Object", "getClass", "Class");
    }
}
