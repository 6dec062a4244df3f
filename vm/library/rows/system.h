/* What JNI, Unsafe and the system's native methods touch. */
#ifndef VM_LIBRARY_ROWS_SYSTEM_H
#define VM_LIBRARY_ROWS_SYSTEM_H

#define JDK_SYSTEM(CLASS, FIELD, INJECT, METHOD)                               \
    FIELD(loader, application, "scl")                                          \
    METHOD(throwable, print, "printStackTrace", "()V")                         \
    CLASS(native_libraries, "jdk/internal/loader/NativeLibraries")             \
    METHOD(native_libraries, requester, "getFromClass", "()Ljava/lang/Class;") \
    CLASS(file_mapper, "sun/nio/ch/FileChannelImpl", ONLY_17)                  \
    METHOD(file_mapper, map, "map0", "(IJJZ)J", ONLY_17)                       \
    CLASS(virtual_thread, "java/lang/BaseVirtualThread", SINCE_21)             \
    CLASS(thread_snapshot, "jdk/internal/vm/ThreadSnapshot", SINCE_25)         \
    FIELD(thread_snapshot, name, "name", SINCE_25)                             \
    FIELD(thread_snapshot, status, "threadStatus", SINCE_25)                   \
    FIELD(thread_snapshot, carrier, "carrierThread", SINCE_25)                 \
    FIELD(thread_snapshot, trace, "stackTrace", SINCE_25)                      \
    FIELD(thread_snapshot, locks, "locks", SINCE_25)                           \
    FIELD(thread_snapshot, blocker, "blockerObject", SINCE_25)                 \
    FIELD(thread_snapshot, blocker_kind, "blockerTypeOrdinal", SINCE_25)       \
    CLASS(thread_lock, "jdk/internal/vm/ThreadSnapshot$ThreadLock", SINCE_25)  \
    FIELD(thread_lock, depth, "depth", SINCE_25)                               \
    FIELD(thread_lock, object, "obj", SINCE_25)                                \
    CLASS(buffer, "java/nio/Buffer")                                           \
    FIELD(buffer, address, "address")                                          \
    FIELD(buffer, capacity, "capacity")                                        \
    CLASS(direct_buffer, "sun/nio/ch/DirectBuffer")                            \
    CLASS(direct_byte_buffer, "java/nio/DirectByteBuffer")                     \
    METHOD(direct_byte_buffer, init, "<init>", "(JI)V", ONLY_17)               \
    JDK_FOREIGN(CLASS, FIELD)                                                  \
    JDK_MANAGEMENT(CLASS, FIELD, METHOD)

#define JDK_FOREIGN(CLASS, FIELD)                                                    \
    CLASS(native_entry_point, "jdk/internal/foreign/abi/NativeEntryPoint", SINCE_21) \
    FIELD(native_entry_point, plan, "downcallStubAddress", SINCE_21)                 \
    CLASS(storage, "jdk/internal/foreign/abi/VMStorage", SINCE_21)                   \
    FIELD(storage, type, "type", SINCE_21)                                           \
    FIELD(storage, index, "indexOrOffset", SINCE_21)                                 \
    CLASS(upcall_places, "jdk/internal/foreign/abi/UpcallLinker$CallRegs", SINCE_21) \
    FIELD(upcall_places, arguments, "argRegs", SINCE_21)                             \
    FIELD(upcall_places, results, "retRegs", SINCE_21)

#define JDK_MANAGEMENT(CLASS, FIELD, METHOD)                                                                         \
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
    CLASS(modules, "jdk/internal/module/Modules")                                                                    \
    METHOD(modules, load, "loadModule", "(Ljava/lang/String;)Ljava/lang/Module;")                                    \
    CLASS(jmx_agent, "jdk/internal/agent/Agent")                                                                     \
    METHOD(jmx_agent, start, "startAgent", "()V")                                                                    \
    METHOD(jmx_agent, start_local, "startLocalManagementAgent", "()V")                                               \
    CLASS(vm_support, "jdk/internal/vm/VMSupport")                                                                   \
    METHOD(vm_support, system_properties, "serializePropertiesToByteArray", "()[B")                                  \
    METHOD(vm_support, agent_properties, "serializeAgentPropertiesToByteArray", "()[B")                              \
    METHOD(finalizer, run_all, "runFinalization", "()V")                                                             \
    CLASS(finalizer_histogram, "java/lang/ref/FinalizerHistogram")                                                   \
    METHOD(finalizer_histogram, take, "getFinalizerHistogram", "()[Ljava/lang/ref/FinalizerHistogram$Entry;")        \
    CLASS(finalizer_tally, "java/lang/ref/FinalizerHistogram$Entry")                                                 \
    FIELD(finalizer_tally, name, "className")                                                                        \
    FIELD(finalizer_tally, count, "instanceCount")                                                                   \
    CLASS(io_exception, "java/io/IOException")                                                                       \
    CLASS(sensor, "sun/management/Sensor")                                                                           \
    METHOD(sensor, trigger, "trigger", "(ILjava/lang/management/MemoryUsage;)V")                                     \
    METHOD(sensor, clear, "clear", "()V")                                                                            \
    CLASS(thread_info, "java/lang/management/ThreadInfo")                                                            \
    METHOD(thread_info, init, "<init>",                                                                              \
           "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;"              \
           "[Ljava/lang/Object;[I[Ljava/lang/Object;)V")

#endif
