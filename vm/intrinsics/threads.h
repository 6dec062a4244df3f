/* Intrinsics for the current thread. The library calls them several times in each switch of virtual threads. */
#ifndef VM_INTRINSICS_THREADS_H
#define VM_INTRINSICS_THREADS_H

#include "vm/intrinsics/body.h"
#include "vm/runtime/continuation.h"

INTRINSIC(current_thread) {
    return give_i(ref_encode(thread_current_object(call.self)));
}

INTRINSIC(current_carrier_thread) {
    return give_i(ref_encode(thread_java_object(call.self)));
}

/* The receiver is the carrier. */
INTRINSIC(set_current_thread) {
    root_store(&call.self->object, OBJECT_ARGUMENT(1));
    return give_nothing();
}

INTRINSIC(scoped_value_cache) {
    narrow_ref cache = HEAP_LOAD(narrow_ref, thread_java_object(call.self), known.thread_scoped_value_cache_offset);
    return barrier_is_stale(&heap_barriers, cache) ? DECLINED : give_i(cache);
}

/* Only for a cache that does not change, as when it stays null. That needs no barrier. */
INTRINSIC(keep_scoped_value_cache) {
    struct intrinsic_result cache = intrinsic_scoped_value_cache(call);
    return cache.is_done && cache.bits == ARGUMENT(0).ref ? give_nothing() : DECLINED;
}

INTRINSIC(pin_continuation) {
    return continuation_change_pins(call.self, 1) ? give_nothing() : DECLINED;
}

INTRINSIC(unpin_continuation) {
    return continuation_change_pins(call.self, -1) ? give_nothing() : DECLINED;
}

/* No debugger listens. */
INTRINSIC(notify_debugger) {
    return give_nothing();
}

INTRINSIC(hide_from_debugger) {
    return give_nothing();
}

INTRINSIC(hold_off_debugger) {
    return give_nothing();
}

INTRINSIC(tell_debugger) {
    return give_nothing();
}

/* Compiled code does call this, so the argument escapes, and is a real object when the stack is searched for it. */
INTRINSIC(materialize) {
    return give_nothing();
}

#endif
