package midden;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/**
 * Marks the part of a run that midden-lab measures. Where there are several windows, the last one counts. Outside the lab
 * these methods do nothing.
 *
 * <p>The marks go to the file that the property midden.marks names, which any VM can write. midden also puts them in
 * its event file, with its running totals.
 */
public final class Window {
    private static final String FILE = System.getProperty("midden.marks");
    private static boolean isOpen, vmHasMarks = true;
    private static long beginNs;
    private static String ticksAtBegin;

    private Window() {}

    /** Collects the heap, so that the window inherits no garbage, and begins it. An open window starts again. */
    public static synchronized void begin() {
        if (FILE == null) return;
        append("begin");
        System.gc();
        ticksAtBegin = cpuTicks();
        isOpen = true;
        tellVm(true);
        beginNs = System.nanoTime();
    }

    /** Ends the window, if one is open. */
    public static synchronized void end() {
        if (!isOpen) return;
        long endNs = System.nanoTime();
        tellVm(false);
        isOpen = false;
        append("end " + beginNs + " " + ticksAtBegin + " " + endNs + " " + cpuTicks());
    }

    private static native void mark(boolean begin);

    private static void tellVm(boolean begin) {
        try {
            if (vmHasMarks) mark(begin);
        } catch (UnsatisfiedLinkError anotherVm) {
            vmHasMarks = false;
        }
    }

    /** The CPU time of this process, then that of its children, from fields 14 to 17 of proc_pid_stat(5). */
    private static String cpuTicks() {
        try (InputStream in = new FileInputStream("/proc/self/stat")) {
            String line = new String(in.readNBytes(1024), StandardCharsets.ISO_8859_1);
            String[] fields = line.substring(line.lastIndexOf(')') + 2).split(" ");
            return (Long.parseLong(fields[11]) + Long.parseLong(fields[12])) + " "
                + (Long.parseLong(fields[13]) + Long.parseLong(fields[14]));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void append(String line) {
        try (OutputStream out = new FileOutputStream(FILE, true)) {
            out.write((line + "\n").getBytes(StandardCharsets.ISO_8859_1));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
