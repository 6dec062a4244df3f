/* Entries of `known` that some releases spell in another way. The entry's own row, in another table, names the
 * releases that it holds for, and a row here covers the rest. FIELD and METHOD give the holder and the whole entry. */
#ifndef VM_LIBRARY_ROWS_CHANGES_H
#define VM_LIBRARY_ROWS_CHANGES_H

#define JDK_CHANGES(CLASS, FIELD, METHOD)                                                                 \
    FIELD(thread, thread_holder_priority, "priority", ONLY_17)                                            \
    FIELD(thread, thread_holder_daemon, "daemon", ONLY_17)                                                \
    FIELD(thread, thread_holder_stack_size, "stackSize", ONLY_17)                                         \
    FIELD(thread, thread_holder_status, "threadStatus", ONLY_17)                                          \
    CLASS(file_mapper, "sun/nio/ch/UnixFileDispatcherImpl", SINCE_21)                                     \
    METHOD(file_mapper, file_mapper_map, "map0", "(Ljava/io/FileDescriptor;IJJZ)J", SINCE_21)             \
    METHOD(direct_byte_buffer, direct_byte_buffer_init, "<init>", "(JJ)V", SINCE_21)                      \
    METHOD(linkage, linkage_call_site, "linkCallSite",                                                    \
           "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"  \
           "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;",                                           \
           SINCE_21)                                                                                      \
    METHOD(linkage, linkage_dynamic_constant, "linkDynamicConstant",                                      \
           "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)" \
           "Ljava/lang/Object;",                                                                          \
           SINCE_21)                                                                                      \
    FIELD(class, class_protection_domain, "protectionDomain", SINCE_25)                                   \
    FIELD(class, class_signers, "signers", SINCE_25)                                                      \
    FIELD(class_frame, stack_frame_member, "classOrMemberName", SINCE_25)                                 \
    METHOD(loader, loader_find_native, "findNative",                                                      \
           "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J", SINCE_25)

#endif
