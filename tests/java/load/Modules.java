// Readability and exports between modules made at run time, edges added later, and the boot loader's packages.
import java.io.*;
import java.lang.module.*;
import java.util.*;
import java.util.concurrent.Callable;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

public class Modules {
    // The loader moves these to the packages "Modules.api" and "Modules.use".
    public static class api_Service { public static String name() { return "service"; } }
    public static class use_Caller implements Callable<Object> { public Object call() { return api_Service.name(); } }
    public static class use_Heir extends api_Service implements Callable<Object> { public Object call() { return "heir"; } }

    static class Packaging extends ClassLoader {
        Packaging() { super("packaging", getSystemClassLoader()); }
        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            try (InputStream in = getSystemResourceAsStream(name.replaceFirst("\\.", "\\$").replace('.', '_') + ".class")) {
                String text = new String(in.readAllBytes(), ISO_8859_1).replace("$api_", "/api/").replace("$use_", "/use/");
                return defineClass(name, text.getBytes(ISO_8859_1), 0, text.length());
            } catch (IOException e) { throw new ClassNotFoundException(name); }
        }
    }
    static ModuleReference reference(ModuleDescriptor descriptor) {
        return new ModuleReference(descriptor, null) { public ModuleReader open() { throw new UnsupportedOperationException(); } };
    }
    static ModuleLayer.Controller layer(ClassLoader loader, ModuleDescriptor.Builder... builders) {
        Map<String, ModuleReference> modules = new TreeMap<>();
        for (ModuleDescriptor.Builder builder : builders) modules.put(builder.build().name(), reference(builder.build()));
        ModuleFinder finder = new ModuleFinder() {
            public Optional<ModuleReference> find(String name) { return Optional.ofNullable(modules.get(name)); }
            public Set<ModuleReference> findAll() { return new HashSet<>(modules.values()); }
        };
        Configuration configuration = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), modules.keySet());
        return ModuleLayer.defineModules(configuration, List.of(ModuleLayer.boot()), name -> loader);
    }
    static ModuleDescriptor.Builder api() { return ModuleDescriptor.newModule("api").version("1.2").packages(Set.of("Modules.api")); }
    static ModuleDescriptor.Builder use() { return ModuleDescriptor.newModule("use").exports("Modules.use"); }

    interface Setup { void apply(ClassLoader loader) throws Exception; }
    static void show(String what, Setup setup) throws Exception {
        for (String user : List.of("Caller", "Heir")) {
            ClassLoader loader = new Packaging();
            Object outcome;
            try {
                setup.apply(loader);
                System.gc();
                outcome = ((Callable<?>) loader.loadClass("Modules.use." + user).getConstructor().newInstance()).call();
            } catch (LinkageError | RuntimeException e) { outcome = e; }
            System.out.println(what + ": " + outcome.toString().replaceAll(" @(0x)?[0-9a-f]+", ""));
        }
    }

    public static void main(String[] args) throws Exception {
        show("read and exported", loader -> layer(loader, api().exports("Modules.api"), use().requires("api")));
        show("not read", loader -> layer(loader, api().exports("Modules.api"), use()));
        show("not exported", loader -> layer(loader, api(), use().requires("api")));
        show("exported to it", loader -> layer(loader, api().exports("Modules.api", Set.of("use")), use().requires("api")));
        show("exported to another", loader -> layer(loader, api().exports("Modules.api", Set.of("java.sql")), use().requires("api")));
        show("open module", loader -> layer(loader, ModuleDescriptor.newOpenModule("api").packages(Set.of("Modules.api")), use().requires("api")));
        show("from the unnamed module", loader -> layer(loader, api()));
        show("to the unnamed module", loader -> layer(loader, use()));
        show("edges added later", loader -> {
            ModuleLayer.Controller controller = layer(loader, api(), use());
            Module api = controller.layer().findModule("api").get(), use = controller.layer().findModule("use").get();
            controller.addReads(use, api).addExports(api, "Modules.api", use);
        });
        show("package already in use", loader -> { loader.loadClass("Modules.api.Service"); layer(loader, api()); });
        show("cast", loader -> {
            layer(loader, api().exports("Modules.api"));
            String s = (String) loader.loadClass("Modules.api.Service").getConstructor().newInstance();
        });

        System.out.println(Object.class.getModule() + ", " + int[].class.getModule() + ", " + void.class.getModule() + ", " + java.sql.Date[].class.getModule());
        System.out.println(String.class.getPackage() + ", " + Arrays.asList(Package.getPackages()).contains(List.class.getPackage()));
    }
}
