/* Continuations and virtual threads. */
#ifndef VM_LIBRARY_ROWS_CONTINUATIONS_H
#define VM_LIBRARY_ROWS_CONTINUATIONS_H

#define CONTINUATION_CLASS "jdk/internal/vm/Continuation"
#define VIRTUAL_THREAD_CLASS "java/lang/VirtualThread"

#define JDK_CONTINUATIONS(CLASS, FIELD, INJECT, METHOD)                                           \
    CLASS(continuation, CONTINUATION_CLASS, SINCE_21)                                             \
    FIELD(continuation, scope, "scope", SINCE_21)                                                 \
    FIELD(continuation, parent, "parent", SINCE_21)                                               \
    FIELD(continuation, tail, "tail", SINCE_21)                                                   \
    METHOD(continuation, enter, "enter", "(L" CONTINUATION_CLASS ";Z)V", SINCE_21)                \
    METHOD(continuation, native_enter, "enterSpecial", "(L" CONTINUATION_CLASS ";ZZ)V", SINCE_21) \
    METHOD(continuation, native_yield, "doYield", "()I", SINCE_21)                                \
    CLASS(stack_chunk, "jdk/internal/vm/StackChunk", SINCE_21)                                    \
    FIELD(stack_chunk, depth, "size", SINCE_21)                                                   \
    FIELD(stack_chunk, word_count, "sp", SINCE_21) /* The library takes 0 for empty. */           \
    INJECT(stack_chunk, reference_count, "I", SINCE_21)                                           \
    INJECT(stack_chunk, state, "I", SINCE_21)                                                     \
    INJECT(stack_chunk, words, "[J", SINCE_21)                                                    \
    INJECT(stack_chunk, references, "[Ljava/lang/Object;", SINCE_21)                              \
    CLASS(vthread, VIRTUAL_THREAD_CLASS, SINCE_21)                                                \
    FIELD(vthread, continuation, "cont", SINCE_21)                                                \
    FIELD(vthread, carrier, "carrierThread", SINCE_21)                                            \
    FIELD(vthread, state, "state", SINCE_21)                                                      \
    FIELD(vthread, notified, "notified", SINCE_25)                                                \
    FIELD(vthread, timeout, "timeout", SINCE_25)                                                  \
    FIELD(vthread, is_listed, "onWaitingList", SINCE_25)                                          \
    FIELD(vthread, next, "next", SINCE_25)                                                        \
    CLASS(thread_dumper, "jdk/internal/vm/ThreadDumper", SINCE_21)                                \
    METHOD(thread_dumper, plain, "dumpThreads", "(Ljava/lang/String;Z)[B", SINCE_21)              \
    METHOD(thread_dumper, json, "dumpThreadsToJson", "(Ljava/lang/String;Z)[B", SINCE_21)         \
    CLASS(vthread_commands, "jdk/internal/vm/JcmdVThreadCommands", SINCE_25)                      \
    METHOD(vthread_commands, scheduler, "printScheduler", "()[B", SINCE_25)                       \
    METHOD(vthread_commands, pollers, "printPollers", "()[B", SINCE_25)

/* The values of VirtualThread.state that the VM deals with, as the releases that unmount with monitors number them. */
enum vthread_state {
    VTHREAD_NEW = 0,
    VTHREAD_RUNNING = 2,
    VTHREAD_PARKED = 4,
    VTHREAD_TIMED_PARKED = 7,
    VTHREAD_BLOCKING = 12,
    VTHREAD_BLOCKED = 13,
    VTHREAD_WAITING = 15,
    VTHREAD_WAIT = 16,
    VTHREAD_TIMED_WAITING = 17,
    VTHREAD_TIMED_WAIT = 18,
    VTHREAD_TERMINATED = 99,
    VTHREAD_SUSPENDED = 1 << 8, /* added to another, while the library takes the thread's stack trace */
};

#endif
