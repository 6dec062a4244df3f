/* The classes that loading itself depends on. */
#ifndef VM_LIBRARY_ROWS_CORE_H
#define VM_LIBRARY_ROWS_CORE_H

#define JDK_CORE(CLASS, FIELD, INJECT, METHOD)                                                                         \
    CLASS(object, "java/lang/Object")                                                                                  \
    CLASS(cloneable, "java/lang/Cloneable")                                                                            \
    CLASS(serializable, "java/io/Serializable")                                                                        \
    CLASS(string, "java/lang/String")                                                                                  \
    FIELD(string, value, "value")                                                                                      \
    FIELD(string, coder, "coder")                                                                                      \
    CLASS(builder, "java/lang/AbstractStringBuilder")                                                                  \
    FIELD(builder, value, "value")                                                                                     \
    FIELD(builder, count, "count")                                                                                     \
    FIELD(builder, coder, "coder")                                                                                     \
    CLASS(class, "java/lang/Class")                                                                                    \
    FIELD(class, loader, "classLoader")                                                                                \
    FIELD(class, module, "module")                                                                                     \
    FIELD(class, component_type, "componentType")                                                                      \
    FIELD(class, name, "name")                                                                                         \
    FIELD(class, data, "classData")                                                                                    \
    FIELD(class, modifiers, "modifiers", SINCE_25)                                                                     \
    FIELD(class, is_primitive, "primitive", SINCE_25)                                                                  \
    INJECT(class, pointer, "J")                                                                                        \
    INJECT(class, constants, "[Ljava/lang/Object;")                                                                    \
    INJECT(class, protection_domain, "Ljava/lang/Object;", UNTIL_21)                                                   \
    INJECT(class, signers, "[Ljava/lang/Object;", UNTIL_21)                                                            \
    INJECT(class, compiled_constants, "[Ljava/lang/Object;")                                                           \
    INJECT(class, array, "Ljava/lang/Class;")                                                                          \
    INJECT(class, kept, "Ljava/lang/Class;")                                                                           \
    CLASS(loader, "java/lang/ClassLoader")                                                                             \
    FIELD(loader, parent, "parent")                                                                                    \
    FIELD(loader, name, "name")                                                                                        \
    FIELD(loader, name_and_id, "nameAndId")                                                                            \
    FIELD(loader, unnamed_module, "unnamedModule")                                                                     \
    FIELD(loader, parallel_locks, "parallelLockMap")                                                                   \
    INJECT(loader, classes, "Ljava/lang/Class;")                                                                       \
    INJECT(loader, kept, "[Ljava/lang/Object;")                                                                        \
    INJECT(loader, pointer, "J")                                                                                       \
    METHOD(loader, load_class, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;")                                   \
    METHOD(loader, find_native, "findNative", "(Ljava/lang/ClassLoader;Ljava/lang/String;)J", UNTIL_21)                \
    METHOD(loader, check_package_access, "checkPackageAccess", "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V", \
           UNTIL_21)                                                                                                   \
    FIELD(system, security_manager, "security", UNTIL_21)                                                              \
    METHOD(throwable, our_stack_trace, "getOurStackTrace", "()[Ljava/lang/StackTraceElement;")                         \
    CLASS(platform_loader, "jdk/internal/loader/ClassLoaders$PlatformClassLoader")                                     \
    CLASS(application_loader, "jdk/internal/loader/ClassLoaders$AppClassLoader")                                       \
    CLASS(reflection_loader, "jdk/internal/reflect/DelegatingClassLoader", UNTIL_21)                                   \
    CLASS(module, "java/lang/Module")                                                                                  \
    FIELD(module, loader, "loader")                                                                                    \
    FIELD(module, name, "name")                                                                                        \
    INJECT(module, pointer, "J")                                                                                       \
    CLASS(reference, "java/lang/ref/Reference")                                                                        \
    FIELD(reference, referent, "referent")                                                                             \
    FIELD(reference, next, "next")                                                                                     \
    FIELD(reference, discovered, "discovered")                                                                         \
    CLASS(soft_reference, "java/lang/ref/SoftReference")                                                               \
    FIELD(soft_reference, timestamp, "timestamp")                                                                      \
    FIELD(soft_reference, clock, "clock")                                                                              \
    CLASS(weak_reference, "java/lang/ref/WeakReference")                                                               \
    CLASS(final_reference, "java/lang/ref/FinalReference")                                                             \
    CLASS(phantom_reference, "java/lang/ref/PhantomReference")                                                         \
    CLASS(magic_accessor, "jdk/internal/reflect/MagicAccessorImpl", UNTIL_21)

#endif
