/* Each warm method's record: which compiled code it has, and how that has fared. */
#ifndef VM_COMPILER_RUNTIME_RECORDS_H
#define VM_COMPILER_RUNTIME_RECORDS_H

#include "vm/code/profile.h"
#include "vm/compiler/runtime/compiled_code.h"

#include <pthread.h>

struct method_record {
    struct compiled_code *code;  /* that calls enter, or NULL */
    struct compiled_code *loops; /* a list of those that are entered at a loop */
    uint32_t node_count;         /* of its latest code that calls enter */
    uint16_t retirement_count;
    bool is_abandoned; /* it cannot be compiled */
};

/* Guards the records, the queue and the sweeper's list. It is never held across a safepoint. */
extern pthread_mutex_t records_lock;

/* With the lock held. The method has a profile. */
struct method_record *record_of(const struct method *method);
struct compiled_code *record_loop_code(const struct method_record *record, uint32_t insn);

/* These take the lock. */
uint32_t record_node_count(const struct method *method); /* 0 if it was never compiled */
void record_install(struct compiled_code *code, uint32_t node_count);
/* The method goes back to the interpreter, and is compiled again when its profile has caught up. */
void record_retire(struct compiled_code *code, const char *reason);

/* The code that has been retired since this was last set to 0; under the lock. */
extern size_t retired_bytes;

/* For -XX:+PrintCompilation. */
void print_compilation(uint32_t id, const struct method *method, uint32_t loop_insn, const char *remark,
                       const char *detail);

#endif
