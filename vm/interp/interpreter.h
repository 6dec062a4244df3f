/* The interpreter, as start-up sees it. */
#ifndef VM_INTERP_INTERPRETER_H
#define VM_INTERP_INTERPRETER_H

#include "vm/model/class.h"

#include <midden/flag.h>

struct interpreter_options {
    uint64_t threshold;
    bool inlines, uses_intrinsics, fuses;
    const char *tally_path;
};

extern struct interpreter_options interpreter_options;
extern const struct flag interpreter_flags[];

/* Sets `method->native`, or throws UnsatisfiedLinkError and returns false. */
typedef bool native_binder(struct thread *self, struct method *method);

/* After the collector has declared its barriers, and before the first class is defined. */
void interpreter_initialize(native_binder *bind);

/* Summed over all threads. */
uint64_t interpreter_translation_ns(void);

#endif
