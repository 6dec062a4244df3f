/* A method's compiled code, through its life. It is installed; retired, when no new frame may enter it; perhaps
 * invalidated, when the frames that it has must not go on in it either; and freed, once no stack has a frame of it. */
#ifndef VM_COMPILER_RUNTIME_COMPILED_CODE_H
#define VM_COMPILER_RUNTIME_COMPILED_CODE_H

#include "vm/code/state.h"
#include "vm/compiler/compilation.h"

enum { NULL_PAGE_BYTES = 4096 };

struct null_check {
    uint32_t fault_bytes, exit_bytes; /* the instruction that may fault, and where to go if it does */
};

/* A removed object, as one of the code's numbers. In a state, each of its fields is named by its offset, shifted left
 * by FIELD_SIZE_BITS, and the log2 of its size. */
union shape {
    struct {
        uint32_t class_index;
        uint16_t length, lock_count;
    };
    uint64_t bits;
};

enum { FIELD_SIZE_BITS = 2 };

/* What the emitter hands over. */
struct code_tables {
    VECTOR(struct site) sites;
    VECTOR(struct site_action) actions;
    VECTOR(uint32_t) maps;
    VECTOR(struct state_entry) states;
    VECTOR(uint64_t) numbers;
    VECTOR(struct null_check) null_checks;
    uint32_t slot_count, map_words;
    uint32_t needed_slots; /* on the stack, for the frame or for those that deoptimisation would make of it */
};

struct compiled_code {
    struct code code;
    const struct site_action *actions; /* by site */
    const uint64_t *numbers;
    const struct null_check *null_checks;
    const void **dependency_keys;
    narrow_ref **owned_roots; /* those of `code.objects` that are its own */
    narrow_ref *holder;       /* a weak root for the method's class, if that can be unloaded */
    narrow_ref *keeper;       /* in that case, a weak root for the array through which the class holds its constants */
    uint32_t null_check_count, dependency_count, owned_root_count;
    uint32_t size_bytes, slot_count, needed_slots;
    uint32_t id, loop_insn;          /* as in its compilation */
    uint32_t trap_count;             /* racy */
    bool is_retired;                 /* under the records' lock */
    bool is_invalid;                 /* changed while the world is stopped */
    bool is_on_a_stack;              /* the sweeper's */
    struct compiled_code *next_loop; /* in its method's record */
};

static inline struct compiled_code *compiled_code_of(const struct code *code) {
    return CONTAINER_OF(code, struct compiled_code, code);
}

void code_tables_free(struct code_tables *tables);

/* install.c. On the compile thread, running, in this order. Each sets the compilation's `failure` if it fails. The
 * first settles the addresses of the roots, so it comes before the code is emitted. The second finds room in the cache,
 * where the caller then writes the instructions. */
bool weaken_constants(struct compilation *compilation);
struct compiled_code *install_prepare(struct compilation *compilation, const struct code_tables *tables,
                                      uint32_t size_bytes);
bool install_publish(struct compilation *compilation, struct compiled_code *code);

/* For these, `mutator` is NULL if the method's class has been unloaded. */
void release_keeper(struct mutator *mutator, const struct class *holder, narrow_ref *root);
void compiled_code_free(struct compiled_code *code, struct mutator *mutator);

/* sweeper.c */
void sweeper_initialize(void);
void sweeper_add(struct compiled_code *code);
/* With the world stopped. */
void compiled_code_invalidate(const struct code *code);
void invalidate_all_code(void);
/* On the compile thread: frees the retired code that no stack has a frame of, if there is much or `is_urgent`. */
void sweep_code(struct thread *self, bool is_urgent);
/* In the form that `perf` reads. */
void write_perf_map(void);

#endif
