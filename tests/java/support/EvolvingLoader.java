// Serves a test's nested New* types under the names of the Old* types, which its cases were compiled against.
import java.io.*;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

abstract class EvolvingLoader extends ClassLoader {
    EvolvingLoader() { super("evolving", getSystemClassLoader()); }

    abstract boolean serves(String name);
    // Any further change to a class file, whose bytes are the text's characters.
    abstract String edit(String name, String text);

    @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!serves(name)) return super.loadClass(name, resolve);
        Class<?> known = findLoadedClass(name);
        if (known != null) return known;
        try (InputStream in = getSystemResourceAsStream(name.replace("$Old", "$New") + ".class")) {
            if (in == null) throw new ClassNotFoundException(name);
            // Renaming NestHost drops nestmate access, so private members are out of the cases' reach.
            String text = edit(name, new String(in.readAllBytes(), ISO_8859_1).replace("$New", "$Old").replace("NestHost", "NestNone"));
            return defineClass(name, text.getBytes(ISO_8859_1), 0, text.length());
        } catch (IOException e) { throw new UncheckedIOException(e); }
    }
}
