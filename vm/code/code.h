/* A method's code, interpreted or compiled, as the rest of the VM sees it: the tables that map its instructions back to
 * bytecode and say which slots hold references. Nothing here depends on how the instructions are executed. */
#ifndef VM_CODE_CODE_H
#define VM_CODE_CODE_H

#include "vm/model/class.h"

/* A method's body within the code. Scope 0 is the method itself; the compiler inlined the others. */
struct scope {
    struct method *method;
    uint16_t caller, caller_bci;
};

/* A place where a frame can be seen: an instruction that may call, throw or stop, or the head of a loop. */
struct site {
    uint32_t offset_bytes; /* from `start`: the lowest pc that belongs to the site */
    uint16_t scope, bci;
    uint16_t idle_from; /* at a call: the slots from this one on hold nothing; 0 if that is not known */
    union {
        uint32_t catches; /* interpreted: where its list of catch clauses starts */
        uint32_t state;   /* compiled: where its frame state starts in `states` */
    };
};

struct code {
    struct method *method;
    const char *start; /* of the instructions */
    const struct scope *scopes;
    const struct site *sites; /* by rising offset */
    /* The reference maps, `map_words` for each site. Bit n is set if slot n holds a reference or null. */
    const uint32_t *maps;
    uint32_t site_count, map_words;
    uint32_t frame_slots; /* how many a frame may use */

    /* These are for compiled code alone. */
    uint32_t callee_distance_slots;   /* from its frame to that of a method which it calls */
    const struct state_entry *states; /* see state.h */
    narrow_ref *const *objects;       /* the roots that hold its constant objects */
    bool was_frozen; /* a continuation in the heap may have a frame of it; only a search of the heap clears this */
};

/* What every method starts with, for interpreted and for compiled callers. The engines set these. */
extern const struct code *code_untranslated;
extern const char *code_interpreter_entry;

static inline void method_set_first_code(struct method *method) {
    method->code = code_untranslated;
    method->entry = code_interpreter_entry;
}

/* Relaxed: it is read in a pause or a handshake. Tested first, so that carriers do not fight over the cache line. */
static inline void code_note_frozen(const struct code *code) {
    if (!__atomic_load_n(&code->was_frozen, __ATOMIC_RELAXED))
        __atomic_store_n(&((struct code *)code)->was_frozen, true, __ATOMIC_RELAXED);
}

/* The last site at or before `pc`. */
const struct site *code_site_at(const struct code *code, const char *pc);

static inline const uint32_t *code_map_of(const struct code *code, const struct site *site) {
    return &code->maps[(size_t)(site - code->sites) * code->map_words];
}

#endif
