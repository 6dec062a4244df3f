/* Where steps go when their fast path does not apply. Each is entered with `pc` at the instruction, unless noted. */
#ifndef VM_INTERP_SLOW_PATHS_H
#define VM_INTERP_SLOW_PATHS_H

#include "vm/interp/machine.h"

#pragma GCC visibility push(hidden)

/* throwing.c. `slow_unwind` carries the pending exception outwards from the thread's anchor. */
handler slow_unwind, slow_throw, slow_null, slow_divide, slow_load_index, slow_store_index, slow_array_store, slow_cast,
    slow_abstract;

/* slow_paths.c */
handler slow_new, slow_new_array, slow_new_multi, slow_constructed, slow_lock, slow_unlock, slow_cast_other,
    slow_is_other, slow_store_ref, slow_put_ref, slow_put_volatile, slow_remember_field, slow_remember_element;
handler slow_root, slow_get_ref, slow_load_ref;
handler slow_poll; /* at a branch's target */

/* calls.c */
handler slow_call, slow_select, slow_native;
handler slow_enter, slow_translate, slow_overflow; /* in the callee's new frame, with the method in `last` */

/* continuations.c */
handler slow_thaw; /* in the new frame of `continuation_resumer` */

/* linkage.c */
handler slow_link;

/* tiers.c */
handler slow_hot, slow_hot_loop, slow_compile, slow_compile_loop, slow_new_class;

#pragma GCC visibility pop

/* These end a slow path with a jump: to the next instruction, or with a result, or to the handler of a pending
 * exception. */
#define GO_ON(name)                             \
    do {                                        \
        if (exception_pending(self))            \
            GO(slow_unwind, pc, fp, self, 0);   \
        pc = op_at(pc, SIZE_OF_##name);         \
        GO(op_handler(pc), pc, fp, self, last); \
    } while (0)

#define GO_ON_WITH(name, result)          \
    do {                                  \
        last = (result);                  \
        if (!exception_pending(self))     \
            fp[pc->slots[0]].bits = last; \
        GO_ON(name);                      \
    } while (0)

/* For work that a slow path calls: were it inlined, its locals could stop the path's own tail call. */
#define OUT_OF_LINE static __attribute__((noinline))

#endif
