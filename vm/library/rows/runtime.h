/* Threads, exceptions and start-up. */
#ifndef VM_LIBRARY_ROWS_RUNTIME_H
#define VM_LIBRARY_ROWS_RUNTIME_H

#define JDK_RUNTIME(CLASS, FIELD, INJECT, METHOD)                                                                   \
    CLASS(system, "java/lang/System")                                                                               \
    METHOD(system, init_phase1, "initPhase1", "()V")                                                                \
    METHOD(system, init_phase2, "initPhase2", "(ZZ)I")                                                              \
    METHOD(system, init_phase3, "initPhase3", "()V")                                                                \
    CLASS(thread_death, "java/lang/ThreadDeath")                                                                    \
    CLASS(thread_group, "java/lang/ThreadGroup")                                                                    \
    METHOD(thread_group, init_system, "<init>", "()V")                                                              \
    METHOD(thread_group, init, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V")                            \
    METHOD(thread_group, add, "add", "(Ljava/lang/Thread;)V", ONLY_17)                                              \
    CLASS(thread, "java/lang/Thread")                                                                               \
    FIELD(thread, name, "name")                                                                                     \
    FIELD(thread, eetop, "eetop")                                                                                   \
    FIELD(thread, interrupted, "interrupted")                                                                       \
    FIELD(thread, stillborn, "stillborn", ONLY_17)                                                                  \
    FIELD(thread, context_loader, "contextClassLoader")                                                             \
    FIELD(thread, tid, "tid")                                                                                       \
    FIELD(thread, park_blocker, "parkBlocker")                                                                      \
    FIELD(thread, inherited_context, "inheritedAccessControlContext", UNTIL_21)                                     \
    METHOD(thread, init_named, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V")                            \
    METHOD(thread, init_unnamed, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V")                        \
    METHOD(thread, run, "run", "()V")                                                                               \
    METHOD(thread, exit, "exit", "()V")                                                                             \
    METHOD(thread, dispatch_uncaught, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V")                      \
    FIELD(thread, scoped_value_bindings, "scopedValueBindings", SINCE_21)                                           \
    INJECT(thread, scoped_value_cache, "[Ljava/lang/Object;", SINCE_21)                                             \
    FIELD(thread, holder, "holder", SINCE_21)                                                                       \
    CLASS(thread_holder, "java/lang/Thread$FieldHolder", SINCE_21)                                                  \
    FIELD(thread_holder, priority, "priority", SINCE_21)                                                            \
    FIELD(thread_holder, daemon, "daemon", SINCE_21)                                                                \
    FIELD(thread_holder, stack_size, "stackSize", SINCE_21)                                                         \
    FIELD(thread_holder, status, "threadStatus", SINCE_21)                                                          \
    CLASS(synchronizer, "java/util/concurrent/locks/AbstractOwnableSynchronizer")                                   \
    FIELD(synchronizer, owner, "exclusiveOwnerThread")                                                              \
    CLASS(throwable, "java/lang/Throwable")                                                                         \
    FIELD(throwable, backtrace, "backtrace")                                                                        \
    FIELD(throwable, depth, "depth")                                                                                \
    FIELD(throwable, message, "detailMessage")                                                                      \
    FIELD(throwable, stack_trace, "stackTrace")                                                                     \
    FIELD(throwable, cause, "cause")                                                                                \
    FIELD(throwable, suppressed, "suppressedExceptions")                                                            \
    FIELD(throwable, unassigned_stack, "UNASSIGNED_STACK")                                                          \
    FIELD(throwable, none_suppressed, "SUPPRESSED_SENTINEL")                                                        \
    METHOD(throwable, fill_in_stack_trace, "fillInStackTrace", "()Ljava/lang/Throwable;")                           \
    FIELD(null_pointer, message_state, "extendedMessageState")                                                      \
    CLASS(stack_element, "java/lang/StackTraceElement")                                                             \
    FIELD(stack_element, mirror, "declaringClassObject")                                                            \
    FIELD(stack_element, loader_name, "classLoaderName")                                                            \
    FIELD(stack_element, module_name, "moduleName")                                                                 \
    FIELD(stack_element, module_version, "moduleVersion")                                                           \
    FIELD(stack_element, class_name, "declaringClass")                                                              \
    FIELD(stack_element, method_name, "methodName")                                                                 \
    FIELD(stack_element, file_name, "fileName")                                                                     \
    FIELD(stack_element, line, "lineNumber")                                                                        \
    METHOD(stack_element, format, "of", "([Ljava/lang/StackTraceElement;)[Ljava/lang/StackTraceElement;", SINCE_25) \
    CLASS(unsafe_constants, "jdk/internal/misc/UnsafeConstants")                                                    \
    FIELD(unsafe_constants, address_bytes, "ADDRESS_SIZE0")                                                         \
    FIELD(unsafe_constants, page_bytes, "PAGE_SIZE")                                                                \
    FIELD(unsafe_constants, allows_unaligned, "UNALIGNED_ACCESS")                                                   \
    CLASS(signal, "jdk/internal/misc/Signal")                                                                       \
    METHOD(signal, dispatch, "dispatch", "(I)V")                                                                    \
    CLASS(shutdown, "java/lang/Shutdown")                                                                           \
    METHOD(shutdown, run_hooks, "shutdown", "()V")                                                                  \
    CLASS(assertions, "java/lang/AssertionStatusDirectives")                                                        \
    FIELD(assertions, classes, "classes")                                                                           \
    FIELD(assertions, class_enabled, "classEnabled")                                                                \
    FIELD(assertions, packages, "packages")                                                                         \
    FIELD(assertions, package_enabled, "packageEnabled")                                                            \
    FIELD(assertions, by_default, "deflt")                                                                          \
    CLASS(finalizer, "java/lang/ref/Finalizer")                                                                     \
    METHOD(finalizer, register, "register", "(Ljava/lang/Object;)V")

/* The holder that the row for NullPointerException names; its class is in the table below. */
#define null_pointer_class exceptions[EXC_NULL_POINTER]

/* Loaded while booting, so that throwing never loads a class. */
#define JDK_EXCEPTIONS(X)                                                  \
    X(ERROR, "java/lang/Error")                                            \
    X(LINKAGE, "java/lang/LinkageError")                                   \
    X(ABSTRACT_METHOD, "java/lang/AbstractMethodError")                    \
    X(CLASS_CIRCULARITY, "java/lang/ClassCircularityError")                \
    X(CLASS_FORMAT, "java/lang/ClassFormatError")                          \
    X(EXCEPTION_IN_INITIALIZER, "java/lang/ExceptionInInitializerError")   \
    X(ILLEGAL_ACCESS_ERROR, "java/lang/IllegalAccessError")                \
    X(INCOMPATIBLE_CLASS_CHANGE, "java/lang/IncompatibleClassChangeError") \
    X(INSTANTIATION_ERROR, "java/lang/InstantiationError")                 \
    X(INTERNAL, "java/lang/InternalError")                                 \
    X(NO_CLASS_DEF_FOUND, "java/lang/NoClassDefFoundError")                \
    X(NO_SUCH_FIELD, "java/lang/NoSuchFieldError")                         \
    X(NO_SUCH_METHOD, "java/lang/NoSuchMethodError")                       \
    X(OUT_OF_MEMORY, "java/lang/OutOfMemoryError")                         \
    X(STACK_OVERFLOW, "java/lang/StackOverflowError")                      \
    X(UNSATISFIED_LINK, "java/lang/UnsatisfiedLinkError")                  \
    X(UNSUPPORTED_CLASS_VERSION, "java/lang/UnsupportedClassVersionError") \
    X(VERIFY, "java/lang/VerifyError")                                     \
    X(ARITHMETIC, "java/lang/ArithmeticException")                         \
    X(ARRAY_INDEX, "java/lang/ArrayIndexOutOfBoundsException")             \
    X(ARRAY_STORE, "java/lang/ArrayStoreException")                        \
    X(CLASS_CAST, "java/lang/ClassCastException")                          \
    X(CLASS_NOT_FOUND, "java/lang/ClassNotFoundException")                 \
    X(CLONE_NOT_SUPPORTED, "java/lang/CloneNotSupportedException")         \
    X(ILLEGAL_ACCESS, "java/lang/IllegalAccessException")                  \
    X(ILLEGAL_ARGUMENT, "java/lang/IllegalArgumentException")              \
    X(ILLEGAL_MONITOR_STATE, "java/lang/IllegalMonitorStateException")     \
    X(ILLEGAL_STATE, "java/lang/IllegalStateException")                    \
    X(ILLEGAL_THREAD_STATE, "java/lang/IllegalThreadStateException")       \
    X(INDEX_OUT_OF_BOUNDS, "java/lang/IndexOutOfBoundsException")          \
    X(INSTANTIATION, "java/lang/InstantiationException")                   \
    X(INTERRUPTED, "java/lang/InterruptedException")                       \
    X(NEGATIVE_ARRAY_SIZE, "java/lang/NegativeArraySizeException")         \
    X(NULL_POINTER, "java/lang/NullPointerException")                      \
    X(SECURITY, "java/lang/SecurityException")                             \
    X(STRING_INDEX, "java/lang/StringIndexOutOfBoundsException")           \
    X(UNSUPPORTED_OPERATION, "java/lang/UnsupportedOperationException")

#endif
