/* The tiers that a method passes through. Its first code counts calls and loop turns. When a counter runs out, it gets
 * code that fills in a profile, and then the compiler takes over. Without a compiler, or when that gives up, it gets
 * hot code instead. Old code stays valid, so a frame that is running it carries on until the head of a loop.
 *
 * The compiler lies in a later layer. This header is all that the two know of each other. */
#ifndef VM_INTERP_TIERS_H
#define VM_INTERP_TIERS_H

#include "vm/code/profile.h"
#include "vm/interp/threaded_code.h"

struct compiler {
    bool profiles_at_once;   /* a method's first code is its profiling code */
    int32_t first_countdown; /* of a new profile */
    /* What a compiled method has as its `code`. Its handler finds the method in `last`. */
    const struct code *entry_code;
    /* Runs `slow_enter`, having saved the registers that C expects back and that compiled code uses freely. */
    handler *enter_from_c;
    /* Goes on in a thawed compiled frame whose callee has ended, by a jump: the processor expects no such return. */
    handler *resume_thawed;

    /* The profile's countdown has run out in the frame at the anchor; these wind it up again, and may reach a
     * safepoint. `on_hot_loop` may turn that frame into a compiled one: it then returns the op that enters it. */
    void (*on_hot_method)(struct thread *self, struct method *method);
    const struct op *(*on_hot_loop)(struct thread *self, struct method *method, uint32_t insn, uint32_t turns);

    /* The pending exception has reached the compiled frame at the anchor. Returns the op that enters its handler, with
     * the exception in `last`. Else it returns NULL, and has moved the anchor: to the caller, or to the innermost of
     * the interpreted frames that it has put in this one's place. */
    const struct op *(*on_exception)(struct thread *self);
};

/* NULL without a compiler; set before `interpreter_initialize`. */
extern const struct compiler *tiers_compiler;

/* Its present code, made now if it has none. NULL if the method is past the translator's limits. No safepoint. */
const struct code *tiers_first_code(struct method *method);
/* Its profile, with the profiling code, made now if it has none; NULL as above. No safepoint. */
struct profile *tiers_profile(struct method *method);
/* For a method that will not be compiled. */
void tiers_stop_profiling(struct method *method);

/* These carry on from the frame at the anchor: at a resume point, which `last` points to; in a frame that has just been
 * entered, for the method in `last`; and with the search for the pending exception's handler. */
extern const struct op op_resume, op_enter, op_unwind;

#endif
