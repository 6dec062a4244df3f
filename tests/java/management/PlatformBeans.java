// The platform MBean server, every attribute in it, and the options that libraries probe.
// flags: -Xmx64m -Dmarker=given -Xlog:class+load:file=classes.log
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.*;
import java.nio.file.*;
import javax.management.*;

public class PlatformBeans {
    static class Late {}

    public static void main(String[] args) throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        System.gc();
        int read = 0;
        for (ObjectName name : server.queryNames(null, null))
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes())
                try {
                    server.getAttribute(name, attribute.getName());
                    read++;
                } catch (RuntimeMBeanException e) {
                    if (!(e.getCause() instanceof UnsupportedOperationException)) throw e;
                }
        System.out.println("attributes " + (read > 100));

        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        System.out.println("pid " + (runtime.getPid() == ProcessHandle.current().pid()) + ", name " + runtime.getName().startsWith(runtime.getPid() + "@")
            + ", arguments " + runtime.getInputArguments().contains("-Dmarker=given") + ", start " + (Math.abs(runtime.getStartTime() + runtime.getUptime() - System.currentTimeMillis()) < 5000));
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        System.out.println("compiler named " + !compiler.getName().isEmpty() + ", timed " + (compiler.getTotalCompilationTime() > 0));
        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        long loaded = classes.getTotalLoadedClassCount();
        new Late();
        System.out.println("classes " + (classes.getTotalLoadedClassCount() > loaded && loaded > 400) + ", verbose " + classes.isVerbose());

        HotSpotDiagnosticMXBean diagnostics = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String name : new String[] {"UseCompressedOops", "ObjectAlignmentInBytes", "MaxHeapSize"})
            System.out.println(name + " " + diagnostics.getVMOption(name).getValue() + " " + diagnostics.getVMOption(name).isWriteable());
        System.out.println(diagnostics.getVMOption("MaxHeapSize").getOrigin() + " " + diagnostics.getVMOption("ObjectAlignmentInBytes").getOrigin());
        try { diagnostics.getVMOption("Absent"); } catch (IllegalArgumentException e) { System.out.println(e.getMessage()); }
        try { diagnostics.setVMOption("MaxHeapSize", "1"); } catch (IllegalArgumentException e) { System.out.println(e.getMessage()); }
        diagnostics.setVMOption("HeapDumpOnOutOfMemoryError", "true");
        System.out.println(diagnostics.getVMOption("HeapDumpOnOutOfMemoryError") + " " + diagnostics.getDiagnosticOptions().stream().anyMatch(o -> o.getName().equals("HeapDumpPath")));

        Path folder = Files.createTempDirectory("dump"), dump = folder.resolve("heap.hprof");
        diagnostics.dumpHeap(dump.toString(), true);
        System.out.println(new String(Files.readAllBytes(dump), 0, 18));
        try { diagnostics.dumpHeap(dump.toString(), true); } catch (java.io.IOException e) { System.out.println(e); }
        Files.delete(dump);
        Files.delete(folder);

        ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
        Object[] noOptions = {new String[0]};
        String[] signature = {String[].class.getName()};
        System.out.println("commands " + server.invoke(commands, "threadPrint", noOptions, signature).toString().contains("PlatformBeans.main") + " "
            + server.invoke(commands, "gcClassHistogram", noOptions, signature).toString().contains("java.lang.String") + " [" + server.invoke(commands, "gcRun", null, null) + "]");
    }
}
