/* The library's native methods that the VM provides directly, without JNI. A row gives the function (see BUILTIN in
 * vm/natives/binding.h), the class, the names of the methods, and the releases if it does not hold for all. */
#ifndef VM_LIBRARY_ROWS_NATIVES_H
#define VM_LIBRARY_ROWS_NATIVES_H

#include "vm/classfile/specified_names.h"
#include "vm/library/rows/continuations.h"

#define NATIVES(X)          \
    LANGUAGE_NATIVES(X)     \
    THREAD_NATIVES(X)       \
    CONTINUATION_NATIVES(X) \
    REFLECTION_NATIVES(X) HANDLE_NATIVES(X) UNSAFE_NATIVES(X) FOREIGN_NATIVES(X) OTHER_NATIVES(X)

#define LANGUAGE_NATIVES(X)                                                  \
    X(identity_hash, OBJECT_CLASS, "hashCode")                               \
    X(get_class, OBJECT_CLASS, "getClass")                                   \
    X(clone_object, OBJECT_CLASS, "clone")                                   \
    X(wait_on, OBJECT_CLASS, "wait", ONLY_17)                                \
    X(wait_on, OBJECT_CLASS, "wait0", SINCE_21)                              \
    X(notify_one, OBJECT_CLASS, "notify")                                    \
    X(notify_all, OBJECT_CLASS, "notifyAll")                                 \
    X(intern, STRING_CLASS, "intern")                                        \
    X(identity_hash, "java/lang/System", "identityHashCode")                 \
    X(copy_array, "java/lang/System", "arraycopy")                           \
    X(nano_time, "java/lang/System", "nanoTime")                             \
    X(current_time_millis, "java/lang/System", "currentTimeMillis")          \
    X(same_bits, "java/lang/Float", "floatToRawIntBits intBitsToFloat")      \
    X(same_bits, "java/lang/Double", "doubleToRawLongBits longBitsToDouble") \
    X(reference_refers_to, "java/lang/ref/Reference", "refersTo0")           \
    X(reference_refers_to, "java/lang/ref/PhantomReference", "refersTo0")    \
    X(reference_clear, "java/lang/ref/Reference", "clear0")                  \
    X(reference_clear, "java/lang/ref/PhantomReference", "clear0", SINCE_25)

#define THREAD_CLASS "java/lang/Thread"
#define WALKER_CLASS "java/lang/StackStreamFactory$AbstractStackWalker"
#define THREAD_NATIVES(X)                                                                         \
    X(current_thread, THREAD_CLASS, "currentThread")                                              \
    X(current_carrier_thread, THREAD_CLASS, "currentCarrierThread", SINCE_21)                     \
    X(current_holds_lock, THREAD_CLASS, "holdsLock")                                              \
    X(interrupt, THREAD_CLASS, "interrupt0")                                                      \
    X(sleep_ms, THREAD_CLASS, "sleep", ONLY_17)                                                   \
    X(sleep_ns, THREAD_CLASS, "sleep0", ONLY_21)                                                  \
    X(sleep_ns, THREAD_CLASS, "sleepNanos0", SINCE_25)                                            \
    X(get_scoped_value_cache, THREAD_CLASS, "scopedValueCache", SINCE_21)                         \
    X(set_scoped_value_cache, THREAD_CLASS, "setScopedValueCache", SINCE_21)                      \
    X(find_scoped_value_bindings, THREAD_CLASS, "findScopedValueBindings", SINCE_21)              \
    X(nothing_to_do, THREAD_CLASS, "ensureMaterializedForStackWalk", SINCE_21)                    \
    X(fill_in_stack_trace, THROWABLE_CLASS, "fillInStackTrace")                                   \
    X(elements_from_throwable, "java/lang/StackTraceElement", "initStackTraceElements", ONLY_17)  \
    X(elements_from_backtrace, "java/lang/StackTraceElement", "initStackTraceElements", SINCE_21) \
    X(begin_walk, WALKER_CLASS, "callStackWalk")                                                  \
    X(continue_walk, WALKER_CLASS, "fetchStackFrames")

#define CONTINUATION_NATIVES(X)                                                                                   \
    X(enter_continuation, CONTINUATION_CLASS, "enterSpecial", SINCE_21)                                           \
    X(yield_continuation, CONTINUATION_CLASS, "doYield", SINCE_21)                                                \
    X(pin_continuation, CONTINUATION_CLASS, "pin", SINCE_21)                                                      \
    X(unpin_continuation, CONTINUATION_CLASS, "unpin", SINCE_21)                                                  \
    X(find_pin_reason, CONTINUATION_CLASS, "isPinned0", SINCE_21)                                                 \
    X(set_current_thread, THREAD_CLASS, "setCurrentThread", SINCE_21)                                             \
    X(nothing_to_do, WALKER_CLASS, "setContinuation", SINCE_21)                                                   \
    X(nothing_to_do, VIRTUAL_THREAD_CLASS, "notifyJvmtiStart notifyJvmtiEnd notifyJvmtiMount notifyJvmtiUnmount", \
      SINCE_21)                                                                                                   \
    X(nothing_to_do, VIRTUAL_THREAD_CLASS, "notifyJvmtiHideFrames", ONLY_21)                                      \
    X(nothing_to_do, VIRTUAL_THREAD_CLASS, "notifyJvmtiDisableSuspend postPinnedEvent", SINCE_25)

#define ARRAY_CLASS "java/lang/reflect/Array"
#define REFLECTION_NATIVES(X)                                                                                     \
    X(is_instance, CLASS_CLASS, "isInstance")                                                                     \
    X(is_assignable_from, CLASS_CLASS, "isAssignableFrom")                                                        \
    X(get_superclass, CLASS_CLASS, "getSuperclass")                                                               \
    X(is_hidden, CLASS_CLASS, "isHidden")                                                                         \
    X(class_is_record, CLASS_CLASS, "isRecord0")                                                                  \
    X(class_is_interface, CLASS_CLASS, "isInterface", UNTIL_21)                                                   \
    X(is_array, CLASS_CLASS, "isArray", UNTIL_21)                                                                 \
    X(is_primitive, CLASS_CLASS, "isPrimitive", UNTIL_21)                                                         \
    X(class_modifiers, CLASS_CLASS, "getModifiers", UNTIL_21)                                                     \
    X(access_flags, "jdk/internal/reflect/Reflection", "getClassAccessFlags")                                     \
    X(get_caller_class, "jdk/internal/reflect/Reflection", "getCallerClass")                                      \
    X(get_stack_context, "java/security/AccessController", "getStackAccessControlContext", UNTIL_21)              \
    X(invoke, "jdk/internal/reflect/NativeMethodAccessorImpl", "invoke0", UNTIL_21)                               \
    X(invoke, "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", "invoke0", SINCE_21)              \
    X(construct, "jdk/internal/reflect/NativeConstructorAccessorImpl", "newInstance0", UNTIL_21)                  \
    X(construct, "jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor", "newInstance0", SINCE_21) \
    X(new_array, ARRAY_CLASS, "newArray")                                                                         \
    X(get_length, ARRAY_CLASS, "getLength")                                                                       \
    X(get_boxed, ARRAY_CLASS, "get")                                                                              \
    X(set_boxed, ARRAY_CLASS, "set")                                                                              \
    X(get_primitive, ARRAY_CLASS, "getBoolean getByte getChar getShort getInt getLong getFloat getDouble")        \
    X(set_primitive, ARRAY_CLASS, "setBoolean setByte setChar setShort setInt setLong setFloat setDouble")

#define LINKAGE_CLASS "java/lang/invoke/MethodHandleNatives"
#define HANDLE_NATIVES(X)                                                                       \
    X(nothing_to_do, LINKAGE_CLASS, "registerNatives getNamedCon")                              \
    X(nothing_to_do, LINKAGE_CLASS, "clearCallSiteContext", ONLY_17)                            \
    X(member_init, LINKAGE_CLASS, "init")                                                       \
    X(member_expand, LINKAGE_CLASS, "expand")                                                   \
    X(member_resolve, LINKAGE_CLASS, "resolve")                                                 \
    X(member_field_offset, LINKAGE_CLASS, "objectFieldOffset staticFieldOffset")                \
    X(member_field_base, LINKAGE_CLASS, "staticFieldBase")                                      \
    X(get_vm_info, LINKAGE_CLASS, "getMemberVMInfo")                                            \
    X(set_call_site_target, LINKAGE_CLASS, "setCallSiteTargetNormal setCallSiteTargetVolatile") \
    X(refuse_reflection, METHOD_HANDLE_CLASS, "invoke invokeExact")

#define UNSAFE_CLASS "jdk/internal/misc/Unsafe"
#define UNSAFE_PAIR(X, Name) X(get##Name, UNSAFE_CLASS, "get" #Name) X(put##Name, UNSAFE_CLASS, "put" #Name)
#define UNSAFE_ACCESSORS(X, Type) UNSAFE_PAIR(X, Type) UNSAFE_PAIR(X, Type##Volatile)
#define UNSAFE_ATOMICS(X, Type)                                 \
    X(compareAndSet##Type, UNSAFE_CLASS, "compareAndSet" #Type) \
    X(compareAndExchange##Type, UNSAFE_CLASS, "compareAndExchange" #Type)
#define UNSAFE_NATIVES(X)                                                          \
    UNSAFE_ACCESSORS(X, Boolean)                                                   \
    UNSAFE_ACCESSORS(X, Byte)                                                      \
    UNSAFE_ACCESSORS(X, Char)                                                      \
    UNSAFE_ACCESSORS(X, Short)                                                     \
    UNSAFE_ACCESSORS(X, Int)                                                       \
    UNSAFE_ACCESSORS(X, Long)                                                      \
    UNSAFE_ACCESSORS(X, Float)                                                     \
    UNSAFE_ACCESSORS(X, Double)                                                    \
    UNSAFE_ATOMICS(X, Int)                                                         \
    UNSAFE_ATOMICS(X, Long)                                                        \
    UNSAFE_ATOMICS(X, Reference)                                                   \
    X(getReference, UNSAFE_CLASS, "getReference getReferenceVolatile")             \
    X(putReference, UNSAFE_CLASS, "putReference")                                  \
    X(putReferenceVolatile, UNSAFE_CLASS, "putReferenceVolatile")                  \
    X(getUncompressedObject, UNSAFE_CLASS, "getUncompressedObject")                \
    X(nothing_to_do, UNSAFE_CLASS, "registerNatives")                              \
    X(park, UNSAFE_CLASS, "park")                                                  \
    X(unpark, UNSAFE_CLASS, "unpark")                                              \
    X(full_fence, UNSAFE_CLASS, "fullFence")                                       \
    X(acquire_release_fence, UNSAFE_CLASS, "loadFence storeFence", ONLY_17)        \
    X(allocate_memory, UNSAFE_CLASS, "allocateMemory0")                            \
    X(reallocate_memory, UNSAFE_CLASS, "reallocateMemory0")                        \
    X(free_memory, UNSAFE_CLASS, "freeMemory0")                                    \
    X(set_memory, UNSAFE_CLASS, "setMemory0")                                      \
    X(copy_memory, UNSAFE_CLASS, "copyMemory0 copySwapMemory0")                    \
    X(write_back, UNSAFE_CLASS, "writeback0 writebackPreSync0 writebackPostSync0") \
    X(get_load_average, UNSAFE_CLASS, "getLoadAverage0")                           \
    X(instance_field_offset, UNSAFE_CLASS, "objectFieldOffset0")                   \
    X(named_field_offset, UNSAFE_CLASS, "objectFieldOffset1")                      \
    X(static_field_offset, UNSAFE_CLASS, "staticFieldOffset0")                     \
    X(static_field_base, UNSAFE_CLASS, "staticFieldBase0")                         \
    X(array_base_offset, UNSAFE_CLASS, "arrayBaseOffset0")                         \
    X(array_index_scale, UNSAFE_CLASS, "arrayIndexScale0")                         \
    X(should_be_initialized, UNSAFE_CLASS, "shouldBeInitialized0")                 \
    X(ensure_initialized, UNSAFE_CLASS, "ensureClassInitialized0")                 \
    X(allocate_instance, UNSAFE_CLASS, "allocateInstance")                         \
    X(define_class, UNSAFE_CLASS, "defineClass0")                                  \
    X(throw_exception, UNSAFE_CLASS, "throwException")

#define FOREIGN_NATIVES(X)                                                                       \
    X(nothing_to_do, "jdk/internal/foreign/abi/NativeEntryPoint", "registerNatives", SINCE_21)   \
    X(make_downcall, "jdk/internal/foreign/abi/NativeEntryPoint", "makeDowncallStub", SINCE_21)  \
    X(free_downcall, "jdk/internal/foreign/abi/NativeEntryPoint", "freeDowncallStub0", SINCE_21) \
    X(link_to_native, METHOD_HANDLE_CLASS, "linkToNative", SINCE_21)                             \
    X(nothing_to_do, "jdk/internal/foreign/abi/UpcallLinker", "registerNatives", SINCE_21)       \
    X(make_upcall, "jdk/internal/foreign/abi/UpcallLinker", "makeUpcallStub", SINCE_21)          \
    X(nothing_to_do, "jdk/internal/foreign/abi/UpcallStubs", "registerNatives", SINCE_21)        \
    X(free_upcall, "jdk/internal/foreign/abi/UpcallStubs", "freeUpcallStub0", SINCE_21)

#define PERF_CLASS "jdk/internal/perf/Perf"
#define VECTOR_CLASS "jdk/internal/vm/vector/VectorSupport"
#define OTHER_NATIVES(X)                                                                               \
    X(nothing_to_do, "jdk/internal/misc/ScopedMemoryAccess", "registerNatives")                        \
    X(close_scope, "jdk/internal/misc/ScopedMemoryAccess", "closeScope0")                              \
    X(nothing_to_do, PERF_CLASS, "registerNatives")                                                    \
    X(create_long, PERF_CLASS, "createLong")                                                           \
    X(create_byte_array, PERF_CLASS, "createByteArray")                                                \
    X(detach_counters, PERF_CLASS, "detach")                                                           \
    X(attach_counters_of_user, PERF_CLASS, "attach", ONLY_17)                                          \
    X(attach_counters, PERF_CLASS, "attach0", SINCE_21)                                                \
    X(high_resolution_counter, PERF_CLASS, "highResCounter")                                           \
    X(high_resolution_frequency, PERF_CLASS, "highResFrequency")                                       \
    X(nothing_to_do, VECTOR_CLASS, "registerNatives")                                                  \
    X(get_max_lane_count, VECTOR_CLASS, "getMaxLaneCount")                                             \
    X(get_cpu_features, VECTOR_CLASS, "getCPUFeatures", SINCE_25)                                      \
    X(nothing_to_do, "jdk/internal/invoke/NativeEntryPoint", "registerNatives", ONLY_17)               \
    X(no_foreign_linker, "jdk/internal/invoke/NativeEntryPoint", "vmStorageToVMReg", ONLY_17)          \
    X(nothing_to_do, "jdk/internal/foreign/abi/ProgrammableInvoker", "registerNatives", ONLY_17)       \
    X(no_foreign_linker, "jdk/internal/foreign/abi/ProgrammableInvoker", "generateAdapter", ONLY_17)   \
    X(nothing_to_do, "jdk/internal/foreign/abi/ProgrammableUpcallHandler", "registerNatives", ONLY_17) \
    X(no_foreign_linker, "jdk/internal/foreign/abi/ProgrammableUpcallHandler",                         \
      "supportsOptimizedUpcalls allocateUpcallStub", ONLY_17)

#endif
