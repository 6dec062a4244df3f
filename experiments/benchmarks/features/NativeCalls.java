import java.util.zip.Adler32;

/** JNI calls into the JDK's own libraries, with and without a critical region. */
public class NativeCalls {
    public static void main(String[] args) {
        byte[] bytes = new byte[16];
        Adler32 checksum = new Adler32();
        double sum = 0;
        for (int i = 0; i < 3_000_000; i++) {
            checksum.update(bytes, 0, i % bytes.length);
            sum += StrictMath.atan(i);
        }
        System.out.println(checksum.getValue() + " " + sum);
    }
}
