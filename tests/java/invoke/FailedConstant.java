// The error that a dynamic constant gives again, when its first error had no message.
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import java.lang.invoke.*;
import java.lang.reflect.InvocationTargetException;
import jdk.internal.org.objectweb.asm.*;

public class FailedConstant implements Opcodes {
    public static Object bootstrap(MethodHandles.Lookup lookup, String name, Class<?> type) {
        throw new LinkageError(null, new IllegalStateException("why"));
    }

    public static void main(String[] args) throws Exception {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_PUBLIC, "User", null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "get", "()Ljava/lang/Object;", null, null);
        String type = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;)Ljava/lang/Object;";
        code.visitLdcInsn(new ConstantDynamic("answer", "Ljava/lang/Object;", new Handle(H_INVOKESTATIC, "FailedConstant", "bootstrap", type, false)));
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);
        Class<?> user = MethodHandles.lookup().defineClass(writer.toByteArray());
        for (int i = 0; i < 2; i++) {
            try {
                user.getMethod("get").invoke(null);
            } catch (InvocationTargetException e) {
                System.out.println(e.getCause() + ", caused by " + e.getCause().getCause());
            }
        }
    }
}
