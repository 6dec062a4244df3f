/* The C that compiled code calls, through the stubs. */
#ifndef VM_COMPILER_RUNTIME_SLOW_PATHS_H
#define VM_COMPILER_RUNTIME_SLOW_PATHS_H

#include "vm/compiler/runtime/deoptimize.h"

#pragma GCC visibility push(hidden)

/* Carries out the action of the site that returns to that address. `registers` is every register, by number. */
struct next_step compiled_slow_path(struct thread *self, union value *slots, const char *return_address,
                                    union value *registers);
/* A call has returned `result` to code that was invalidated meanwhile. */
struct next_step compiled_return_to_invalid(struct thread *self, union value *callee_slots, const char *return_address,
                                            uint64_t result);
/* Allocates from a new buffer, with no safepoint. Null if it takes more than that. */
narrow_ref compiled_allocate_at_once(struct thread *self, uint32_t class_index, uint32_t length);
/* For an interface call that missed the dispatch cache. NULL if it has thrown. */
struct method *compiled_select(struct thread *self, union value *callee_slots, const char *return_address,
                               narrow_ref receiver, struct method *declared);

/* As `compiler.on_exception`. */
const struct op *compiled_catch(struct thread *self);

/* An interpreted method returns to a compiled caller as if that had called it from the first of these. */
extern const struct op ops_return_to_compiled[2];

#pragma GCC visibility pop

#endif
