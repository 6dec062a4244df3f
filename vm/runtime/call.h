/* Calling Java from C. The interpreter sits above this layer, and is reached through `call_engine`. */
#ifndef VM_RUNTIME_CALL_H
#define VM_RUNTIME_CALL_H

#include "vm/library/calls.h"
#include "vm/model/class.h"
#include "vm/thread/thread.h"

extern union value (*call_engine)(struct thread *self, struct method *method, const union value *arguments);

/* Runs exactly this method; the caller has initialised its class. References among `arguments` are raw, and become
 * roots before the first safepoint. A reference result is raw too. Returns 0 if it leaves an exception pending. */
static inline union value call_method(struct thread *self, struct method *method, const union value *arguments) {
    return call_engine(self, method, arguments);
}

static inline union value call_library(struct thread *self, struct library_call call) {
    return call_engine(self, call.method, call.arguments);
}

#define CALL(self, method, ...) call_method(self, method, (const union value[]){__VA_ARGS__})

#endif
