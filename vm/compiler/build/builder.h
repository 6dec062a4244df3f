/* The builder lifts a translation to SSA in one pass, by abstract interpretation: it runs the instructions in order,
 * with a node in each slot where the interpreter would have a value. It speculates on the profile as it goes, leaving
 * out what has never run and guarding what has always held, and it inlines a call by running the callee the same way.
 *
 * The state along one way through the code is a path. Paths that reach the same instruction are merged, with phis, only
 * when they must be. So a path that brings a constant to a branch takes just the side that it would. */
#ifndef VM_COMPILER_BUILD_BUILDER_H
#define VM_COMPILER_BUILD_BUILDER_H

#include "vm/compiler/build/source.h"
#include "vm/compiler/compilation.h"
#include "vm/compiler/ir/memory.h"
#include "vm/compiler/ir/values.h"
#include "vm/intrinsics/intrinsics.h"
#include "vm/library/intrinsics.h"

struct path {
    struct path *next;
    struct basic_block *block; /* that it is adding nodes to; an unreachable one once it has ended */
    struct node **slots;       /* of the innermost method */
    struct node *value;        /* the result or the exception that it carries out of a method */
    uint32_t count;            /* how often the profile saw it enter its last block; 0 if unknown */
    struct known_memory memory;
};

/* A loop of the graph whose back edges are still to come. */
struct open_loop {
    struct basic_block *header;
    struct node **phis; /* by slot */
};

/* One method as it is built: the compiled one, or one that is inlined. */
struct builder {
    struct compilation *compilation;
    struct graph *graph;
    struct builder *caller;           /* NULL unless it is inlined */
    struct frame_state *caller_state; /* during the call */
    struct method *method;
    struct source *source;
    uint16_t scope;
    uint32_t depth, plain_depth;     /* of inlining; the second leaves out what the library forces */
    bool has_outer_handlers;         /* a caller has a handler round the call */
    bool is_scoped;                  /* it is inside a method that checks a memory session and then accesses it */
    uint32_t interpreted_slot_count; /* of the interpreter's frames, down to its own */

    /* Code that is entered at a loop inside others first finishes their current turns, in a copy of their blocks.
     * At level n the outermost n of `entered_loops` are still in that turn. All other code has only level 0. */
    struct source_loop **entered_loops;
    uint32_t level;
    struct path **waiting;         /* by level and block */
    struct open_loop **open_loops; /* the same */
    struct path *returns, *throws;

    const struct insn *insn;
    struct path *path;          /* that is running it */
    struct path *survivors;     /* those that have run it and go on to the next */
    struct frame_state *before; /* its state, once one has been needed on this path */
};

/* flow.c */
bool graph_build(struct compilation *compilation);
/* Runs the method from `path`, whose slots are not yet set. Fills `returns` and `throws`. */
void build_body(struct builder *builder, struct path *path, struct node *const *arguments);
struct source *source_of(struct compilation *compilation, struct method *method);
/* The path goes on at that block of the translation. */
void flow_to_block(struct builder *builder, struct path *path, uint32_t block);

/* paths.c */
static inline bool path_is_live(const struct path *path) {
    return path != NULL && !path->block->is_unreachable;
}

static inline void path_push(struct path **list, struct path *path) {
    if (path_is_live(path)) {
        path->next = *list;
        *list = path;
    }
}

/* A copy that goes on in `block`. */
struct path *path_fork(struct builder *builder, const struct path *path, struct basic_block *block);
/* Makes one path of a list. `live` is the slots to keep; NULL keeps those that every path has. */
struct path *paths_merge(struct builder *builder, struct path *list, const uint32_t *live);
/* Ends the current path with that node. */
struct node *end_path(struct builder *builder, struct node sketch);
/* The current path has run the instruction, with this result or NULL. */
void finish_insn(struct builder *builder, struct node *result);

struct frame_state *state_before(struct builder *builder);
/* While the instruction runs: a call that has not returned, or an exception on its way. */
struct frame_state *state_during(struct builder *builder);

/* nodes.c. These add to the current path. */
struct node *input_of(struct builder *builder, unsigned position);
struct node *add_value(struct builder *builder, struct node sketch);
struct node *add_effect(struct builder *builder, struct node sketch);
struct node *add_arithmetic(struct builder *builder, enum operation operation, struct node *a, struct node *b);
struct node *add_conversion(struct builder *builder, struct node *value, enum type to);
struct node *add_selection(struct builder *builder, struct condition condition, struct node *a, struct node *b);
struct node *add_answer(struct builder *builder, struct condition condition); /* 1 if it holds, else 0 */
struct node *add_load(struct builder *builder, struct node *base, struct node *index, struct access access);
void add_store(struct builder *builder, struct node *base, struct node *index, struct access access,
               struct node *value);
/* From a record of the VM's that never changes. */
struct node *add_record_load(struct builder *builder, struct node *address, size_t offset_bytes, enum type type);
struct node *add_class_of(struct builder *builder, struct node *object);

/* checks.c */
static inline bool has_seen(const struct builder *builder, enum history event) {
    return profile_has_seen(builder->source->profile, builder->insn->bci, event);
}

static inline bool may_speculate(const struct builder *builder, enum history against) {
    return !builder->compilation->is_cautious && !has_seen(builder, against);
}

/* Ends the path: the interpreter carries on with this instruction. */
void add_trap(struct builder *builder, enum history event);
/* The same unless the condition holds. Returns the check that pins depend on; NULL if none is needed. */
struct node *add_guard(struct builder *builder, struct condition condition, enum history event);
/* The current path goes on where the condition holds. Returns the path where it does not, which may be NULL; the
 * current one may have ended. Both learn what the condition shows. */
struct path *add_branch(struct builder *builder, struct condition condition, float probability);
/* The value, with what the current path has learnt of it since. */
struct node *refreshed(struct builder *builder, struct node *value);
/* These make the instruction's own checks, which throw when they fail, and return the value, pinned. */
struct node *check_nonnull(struct builder *builder, struct node *object);
struct node *check_index(struct builder *builder, struct node *index, struct node *length);
struct node *check_divisor(struct builder *builder, struct node *divisor);
struct node *check_castable(struct builder *builder, struct node *object, struct node *class, enum action failure);
/* For an object that is known here, for some other reason, to be null or an instance of the class. */
struct node *pin_here(struct builder *builder, struct node *object, struct class *class);
/* These speculate. */
struct node *guard_nonnull(struct builder *builder, struct node *object, enum history event);
struct node *guard_index(struct builder *builder, struct node *index, struct node *length, enum history event);
struct condition has_class(struct builder *builder, struct node *object, const struct class *class);
/* The instruction's profile of classes; NULL if it has none that means anything. */
const struct class_profile *class_profile_of(const struct builder *builder);
/* If the profile has only ever seen one class in the object, guards for that. */
struct node *speculate_on_class(struct builder *builder, struct node *object);
/* Takes a number from -XX:CompilerStressSeed's sequence, below `limit`; 0 without the flag. */
uint32_t stress_choice(struct compilation *compilation, uint32_t limit);

/* declared_types.c. Each adds to what is known of a node that has just been made. */
bool class_has_no_subtypes(const struct class *class);
/* `type` starts with a field descriptor, which `declarer` has written. */
void note_declared_type(struct node *value, const struct class *declarer, const char *type);
void note_parameter_types(struct node *const *arguments, const struct method *method);
void note_result_type(struct node *result, const struct method *method);
void note_element_type(struct node *load, const struct node *array);

/* exceptions.c */
/* For a node that is being added and that seldom throws. */
enum handling handling_without_landing(const struct builder *builder);
/* After a call has been added. If it has thrown before, this adds its landing block. */
void add_exception_edge(struct builder *builder, struct node *call);
/* Ends the current path by throwing. */
void add_raise(struct builder *builder, enum action action, struct node **operands, unsigned count);
void dispatch_exception(struct builder *builder, struct node *exception);

/* insns.c, members.c, calls.c and intrinsics.c */
void build_insn(struct builder *builder);
void build_member_use(struct builder *builder);
struct access element_access(enum type type); /* a boolean[] takes TYPE_BYTE */
struct access field_access(const struct field *field);
struct access known_field_access(const struct class *holder, uint32_t offset_bytes); /* of an instance */
struct node *add_referent_load(struct builder *builder, struct node *reference);     /* which is not null */
struct node *add_allocation(struct builder *builder, struct class *class, struct node *length);
void build_call(struct builder *builder);
/* False, with nothing built, if the method is not linkToNative or its downcall needs the native method. */
bool build_downcall(struct builder *builder, const struct method *method, struct node **arguments);
/* False if it is left to be called or inlined. Else the current path has finished the instruction, or has ended; and
 * `*declined` may be a path that still has to make the call. */
bool build_intrinsic(struct builder *builder, struct method *method, struct node **arguments, struct path **declined);
/* `sketch` is a leaf call. `*is_done` holds unless the body has declined. */
struct node *add_body_call(struct builder *builder, enum intrinsic intrinsic, struct node sketch,
                           struct condition *is_done);

/* class_intrinsics.c and string_intrinsics.c: as `build_intrinsic`, for the ones that they know. */
bool build_class_intrinsic(struct builder *builder, const struct method *method, struct node **arguments);
bool build_string_intrinsic(struct builder *builder, const struct method *method, struct node **arguments,
                            struct path **declined);
bool build_concatenation(struct builder *builder, const struct method *method, struct node **arguments,
                         struct path **declined);

/* clone_intrinsics.c. False if the current path, which may be another one now, is left to make the copy. */
bool try_cloning(struct builder *builder, struct node *object);

/* inlining.c. False if it is not inlined. */
bool try_inlining(struct builder *builder, struct method *method, struct node **arguments);

/* constants.c: reading the heap. */
struct node *mirror_constant(struct compilation *compilation, struct class *class);
struct node *pool_constant(struct compilation *compilation, const struct class *holder, uint32_t position);
/* A field or an element of a constant object, as it is now. */
struct node *read_constant(struct compilation *compilation, const struct constant_object *holder, uint32_t offset_bytes,
                           enum type type);
/* The int that an intrinsic with no effects gives for two constants; NULL if it declines. */
struct node *call_on_constants(struct compilation *compilation, intrinsic_function *function,
                               const struct constant_object *first, const struct constant_object *second);
uint32_t constant_identity_hash(struct compilation *compilation, const struct constant_object *object);
/* The code refers to the class, so it must stay loaded. */
void keep_class(struct compilation *compilation, struct class *class);

#endif
