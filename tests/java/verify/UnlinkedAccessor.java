// A call on null resolves its method but does not link the method's class, so that class has not been verified. Hot
// code must not look into such a method, though it is as short as a getter.
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import java.lang.reflect.*;
import jdk.internal.org.objectweb.asm.*;

public class UnlinkedAccessor implements Opcodes {
    static byte[] make(String name, int access, java.util.function.Consumer<MethodVisitor> code) {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(V11, ACC_PUBLIC | ACC_SUPER, name, null, "java/lang/Object", null);
        MethodVisitor method = writer.visitMethod(ACC_PUBLIC | access, "get", "()Ljava/lang/Object;", null, null);
        code.accept(method);
        method.visitInsn(ARETURN);
        method.visitMaxs(1, 1);
        return writer.toByteArray();
    }

    static void call(String fault, java.util.function.Consumer<MethodVisitor> code) throws Exception {
        OneShotLoader loader = new OneShotLoader();
        loader.define(make("Broken", 0, code));
        Method caller = loader.define(make("Caller", ACC_STATIC, method -> {
            method.visitInsn(ACONST_NULL);
            method.visitMethodInsn(INVOKEVIRTUAL, "Broken", "get", "()Ljava/lang/Object;", false);
        })).getMethod("get");
        int thrown = 0;
        for (int i = 0; i < 600; i++) {
            try {
                caller.invoke(null);
            } catch (InvocationTargetException e) {
                if (e.getCause() instanceof NullPointerException) thrown++;
            }
        }
        System.out.println(fault + ": " + thrown);
    }

    public static void main(String[] args) throws Exception {
        call("empty stack", method -> method.visitInsn(POP2));
        call("no such local", method -> method.visitVarInsn(ASTORE, 60000));
        call("no such bytecode", method -> method.visitInsn(0xfe));
    }
}
