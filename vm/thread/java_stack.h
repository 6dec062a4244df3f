/* What a Java thread needs in order to run: its frames and its light locks. Neither names the system thread
 * (`struct thread`) that it runs on, so both can be copied off one and onto another. */
#ifndef VM_THREAD_JAVA_STACK_H
#define VM_THREAD_JAVA_STACK_H

#include "vm/model/value.h"

/* The innermost Java frame. Java code saves it before it calls anything that may look at the stack. */
struct frame_anchor {
    union value *slots; /* NULL if there is no Java frame */
    const char *pc;
};

/* Beyond a stack's `end`, STACK_SLACK_BYTES are always mapped, so that a call can push a small frame before it checks
 * for overflow. An overflow may be handled in STACK_RESERVE_BYTES more. */
enum { STACK_SLACK_BYTES = 8192, STACK_RESERVE_BYTES = 64 * 1024 };

/* Frames grow upwards from `base`. This record is the way into them: whoever moves the frames corrects it. */
struct java_stack {
    struct frame_anchor anchor;
    union value *base, *end;
    struct continuation_entry *continuation; /* the innermost that is mounted, or NULL; the runtime layer's */
};

static inline size_t java_stack_size_bytes(const struct java_stack *stack) {
    return (size_t)((char *)stack->end - (char *)stack->base);
}

/* Counts the slack and the reserve as part of the stack. */
static inline bool java_stack_contains(const struct java_stack *stack, const void *address) {
    return (const char *)address >= (char *)stack->base &&
           (const char *)address < (char *)stack->end + STACK_SLACK_BYTES + STACK_RESERVE_BYTES;
}

enum { LOCK_STACK_DEPTH = 8 };

/* What a monitor knows its owner by: the address of a platform thread's `struct thread`, or an odd number that is made
 * from a virtual thread's id. */
typedef uint64_t lock_owner;

/* The objects that a Java thread holds light locks on (see vm/runtime/monitor.h), the oldest first. An object has one
 * entry for each time that it was entered, and its entries are adjacent. The first `count` entries are roots. */
struct lock_stack {
    uint32_t count;
    narrow_ref objects[LOCK_STACK_DEPTH];
    uint32_t monitor_holds; /* how many more of its entries are counted in monitors */
    lock_owner owner;
};

#endif
