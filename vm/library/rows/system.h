/* JDK 17: what JNI, Unsafe and the system's native methods touch. */
#ifndef VM_LIBRARY_ROWS_SYSTEM_H
#define VM_LIBRARY_ROWS_SYSTEM_H

#define JDK_SYSTEM(CLASS, FIELD, INJECT, METHOD)                               \
    FIELD(loader, application, "scl")                                          \
    METHOD(throwable, print, "printStackTrace", "()V")                         \
    CLASS(native_libraries, "jdk/internal/loader/NativeLibraries")             \
    METHOD(native_libraries, requester, "getFromClass", "()Ljava/lang/Class;") \
    CLASS(file_channel, "sun/nio/ch/FileChannelImpl")                          \
    METHOD(file_channel, map, "map0", "(IJJZ)J")                               \
    CLASS(buffer, "java/nio/Buffer")                                           \
    FIELD(buffer, address, "address")                                          \
    FIELD(buffer, capacity, "capacity")                                        \
    CLASS(direct_buffer, "sun/nio/ch/DirectBuffer")                            \
    CLASS(direct_byte_buffer, "java/nio/DirectByteBuffer")                     \
    METHOD(direct_byte_buffer, init, "<init>", "(JI)V")                        \
    JDK_MANAGEMENT(CLASS, METHOD)

#define JDK_MANAGEMENT(CLASS, METHOD)                                                                                \
    CLASS(bean_factory, "sun/management/ManagementFactoryHelper")                                                    \
    METHOD(bean_factory, pool, "createMemoryPool", "(Ljava/lang/String;ZJJ)Ljava/lang/management/MemoryPoolMXBean;") \
    METHOD(bean_factory, manager, "createMemoryManager",                                                             \
           "(Ljava/lang/String;)Ljava/lang/management/MemoryManagerMXBean;")                                         \
    METHOD(bean_factory, collector, "createGarbageCollector",                                                        \
           "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/management/GarbageCollectorMXBean;")                    \
    CLASS(pool_bean, "java/lang/management/MemoryPoolMXBean")                                                        \
    CLASS(manager_bean, "java/lang/management/MemoryManagerMXBean")                                                  \
    CLASS(collector_bean, "com/sun/management/internal/GarbageCollectorExtImpl")                                     \
    METHOD(collector_bean, init, "<init>", "(Ljava/lang/String;)V")                                                  \
    METHOD(collector_bean, builder, "getGcInfoBuilder", "()Lcom/sun/management/internal/GcInfoBuilder;")             \
    METHOD(collector_bean, notify, "createGCNotification",                                                           \
           "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V")                  \
    CLASS(gc_info, "com/sun/management/GcInfo")                                                                      \
    METHOD(gc_info, init, "<init>",                                                                                  \
           "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;"                      \
           "[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V")                                               \
    CLASS(memory_usage, "java/lang/management/MemoryUsage")                                                          \
    METHOD(memory_usage, init, "<init>", "(JJJJ)V")                                                                  \
    CLASS(jmx_agent, "jdk/internal/agent/Agent")                                                                     \
    METHOD(jmx_agent, start, "startAgent", "()V")                                                                    \
    CLASS(io_exception, "java/io/IOException")                                                                       \
    CLASS(sensor, "sun/management/Sensor")                                                                           \
    METHOD(sensor, trigger, "trigger", "(ILjava/lang/management/MemoryUsage;)V")                                     \
    METHOD(sensor, clear, "clear", "()V")                                                                            \
    CLASS(thread_info, "java/lang/management/ThreadInfo")                                                            \
    METHOD(thread_info, init, "<init>",                                                                              \
           "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;"              \
           "[Ljava/lang/Object;[I[Ljava/lang/Object;)V")

#endif
