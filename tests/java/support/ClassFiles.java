// Class files from the class path, for tests that define them again.
import java.io.*;

class ClassFiles {
    static byte[] read(String name) {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name + ".class")) { return in.readAllBytes(); }
        catch (IOException e) { throw new UncheckedIOException(e); }
    }
}
