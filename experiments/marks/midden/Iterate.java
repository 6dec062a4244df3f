package midden;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.Charset;
import java.util.Arrays;

/**
 * Calls a program's main method several times in one process, each time in a window of its own.
 *
 * <p>Usage: midden.Iterate COUNT INPUT_FILE PREPARE_COMMAND MAIN_CLASS ARGUMENT...
 *
 * <p>Each call starts as a fresh process would: after the command, if it is not empty, and with standard input at its
 * beginning. Static fields keep their values.
 */
public final class Iterate {
    private Iterate() {}

    public static void main(String[] args) throws Throwable {
        int count = Integer.parseInt(args[0]);
        String inputFile = args[1], prepareCommand = args[2];
        Class<?> program = Class.forName(args[3].replace('/', '.'), false, ClassLoader.getSystemClassLoader());
        Method main = findMain(program);
        for (int iteration = 0; iteration < count; iteration++) {
            if (iteration > 0) prepare(prepareCommand); // The lab has prepared the first.
            try (InputStream input = new BufferedInputStream(new FileInputStream(inputFile))) {
                System.setIn(input);
                System.setOut(unclosable(FileDescriptor.out, "stdout.encoding"));
                System.setErr(unclosable(FileDescriptor.err, "stderr.encoding"));
                Window.begin();
                call(program, main, Arrays.copyOfRange(args, 4, args.length));
                awaitOtherThreads();
                Window.end();
            }
        }
    }

    /** As the launcher of Java 25 looks for it: with a String[] if there is such a one, and static or not. */
    private static Method findMain(Class<?> program) throws NoSuchMethodException {
        for (Class<?>[] parameters : new Class<?>[][] {{String[].class}, {}}) {
            for (Class<?> owner = program; owner != null; owner = owner.getSuperclass()) {
                try {
                    Method main = owner.getDeclaredMethod("main", parameters);
                    main.setAccessible(true);
                    return main;
                } catch (NoSuchMethodException notHere) {
                    continue;
                }
            }
        }
        throw new NoSuchMethodException(program.getName() + ".main");
    }

    private static void call(Class<?> program, Method main, String[] arguments) throws Throwable {
        try {
            Object receiver = null;
            if (!Modifier.isStatic(main.getModifiers())) {
                Constructor<?> constructor = program.getDeclaredConstructor();
                constructor.setAccessible(true);
                receiver = constructor.newInstance();
            }
            main.invoke(receiver, main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    /** A program is over when all its threads but the daemons are, and main may return long before that. */
    private static void awaitOtherThreads() throws InterruptedException {
        Thread self = Thread.currentThread();
        ThreadGroup group = self.getThreadGroup();
        for (boolean waited = true; waited; ) {
            waited = false;
            Thread[] threads = new Thread[2 * group.activeCount() + 16];
            for (int i = group.enumerate(threads) - 1; i >= 0; i--) {
                if (threads[i] == self || threads[i].isDaemon()) continue;
                threads[i].join();
                waited = true;
            }
        }
    }

    private static void prepare(String command) throws IOException, InterruptedException {
        String latencies = System.getenv("MIDDEN_LATENCY_FILE");
        if (latencies != null) new File(latencies).delete();
        if (command.isEmpty()) return;
        Process shell = new ProcessBuilder("/bin/sh", "-c", command).redirectInput(new File("/dev/null"))
            .redirectOutput(ProcessBuilder.Redirect.DISCARD).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        if (shell.waitFor() != 0) throw new IOException("the --prepare command failed: " + command);
    }

    /** Many programs close System.out at their end, which would silence the calls that follow. */
    private static PrintStream unclosable(FileDescriptor descriptor, String encodingProperty) {
        FileOutputStream file = new FileOutputStream(descriptor) {
            @Override
            public void close() {}
        };
        Charset charset = Charset.forName(System.getProperty(encodingProperty, Charset.defaultCharset().name()));
        return new PrintStream(new BufferedOutputStream(file), true, charset);
    }
}
