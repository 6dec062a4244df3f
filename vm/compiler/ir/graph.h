/* The compiler's intermediate representation: a control-flow graph of basic blocks, whose nodes are in static single
 * assignment (SSA) form. A node is both an operation and the value that it gives.
 *
 * Invariants, which check.c tests after each pass:
 *  - A node's inputs dominate it; a phi's input dominates the matching predecessor. Constants lie in no block.
 *  - `graph.blocks` lists every block after its predecessors, back edges aside.
 *  - No edge is critical: a block with several successors is the only predecessor of each.
 *  - A loop has one entry, its header, whose first predecessor is the only one outside the loop.
 *
 * A check is a `guard`, which deoptimises if it fails, or a branch, after which a `fact` records the outcome. Whatever
 * is safe only because of a check, such as a load after a null check, uses its input through a `pin` that names that
 * guard or fact. So data dependences alone say how far a node may move. */
#ifndef VM_COMPILER_IR_GRAPH_H
#define VM_COMPILER_IR_GRAPH_H

#include "vm/base/fatal.h"
#include "vm/base/vector.h"
#include "vm/compiler/runtime/actions.h"
#include "vm/model/class.h"
#include "vm/translate/arithmetic.h"

enum node_trait {
    NODE_PURE = 1 << 0,     /* its value depends on its inputs alone, so equal nodes can be merged */
    NODE_EFFECT = 1 << 1,   /* it must stay, even if nothing uses its value */
    NODE_ENDS = 1 << 2,     /* it is the last of its block */
    NODE_CLOBBERS = 1 << 3, /* it may write to any field, or let another thread's writes be seen */
};

/* clang-format off */
#define NODE_KINDS(X) /* name, traits; then its inputs and what else it uses */                                      \
    X(constant, 0)                              /* `bits`: a number, an address or null */                           \
    X(object, 0)                                /* `object`: a constant reference */                                 \
    X(parameter, 0)                             /* `slot` of the frame on entry */                                   \
    X(phi, 0)                                   /* a value for each predecessor */                                   \
    X(pin, 0)                                   /* value, check: the value, with what the check shows of it */       \
    X(fact, 0)                                  /* left, right: `relation` is known to hold here */                  \
    X(guard, NODE_EFFECT)                       /* left, right: deoptimises unless `relation` holds */               \
    X(arithmetic, NODE_PURE)                    /* one or two numbers: `operation` */                                \
    X(convert, NODE_PURE)                       /* number: to `element_type` */                                      \
    X(compare, NODE_PURE)                       /* left, right: -1, 0 or 1, or `unordered` */                        \
    X(function, NODE_PURE)                      /* up to three numbers: `function` */                                \
    X(select, NODE_PURE)                        /* left, right, a, b: a if `relation` holds, else b */               \
    X(class_index, NODE_PURE)                   /* object */                                                         \
    X(class_of, NODE_PURE)                      /* class index: the address of its `struct class` */                 \
    X(length, NODE_PURE)                        /* array */                                                          \
    X(address, 0)                               /* array: where it is; see passes/addresses.c */                     \
    X(load, 0)                                  /* base, and perhaps an index: `access` */                           \
    X(store, NODE_EFFECT)                       /* base, perhaps an index, value: `access` */                        \
    X(compare_and_set, NODE_EFFECT | NODE_CLOBBERS) /* base, offset, expected, value: 1 if it was set */             \
    X(fetch_and_add, NODE_EFFECT | NODE_CLOBBERS)   /* base, offset, amount */                                       \
    X(order, NODE_EFFECT | NODE_CLOBBERS)       /* no load moves above it */                                         \
    X(current_thread, 0)                        /* the java.lang.Thread: `wants_carrier` */                          \
    X(new, NODE_EFFECT)                         /* `bound` */                                                        \
    X(new_array, NODE_EFFECT)                   /* length: `bound` */                                                \
    X(new_multi, NODE_EFFECT)                   /* lengths: `bound` */                                               \
    X(lock, NODE_EFFECT | NODE_CLOBBERS)        /* object */                                                         \
    X(unlock, NODE_EFFECT)                      /* object: `must_fence` */                                           \
    X(constructed, NODE_EFFECT)                 /* object: makes it finalizable if its class has a finalizer */      \
    X(keep, NODE_EFFECT)                        /* object: it stays reachable until here */                          \
    X(poll, NODE_EFFECT)                        /* at the method's entry, and first after a loop header's phis */    \
    X(loop_entry, NODE_EFFECT)                  /* ends a loop's preheader, with a state for guards hoisted there */ \
    X(call, NODE_EFFECT | NODE_CLOBBERS)        /* arguments, and the method if `call_kind` is indirect: `method` */ \
    X(leaf_call, NODE_EFFECT)                   /* arguments: `leaf`, a C function that reaches no safepoint */      \
    X(leaf_is_done, 0)                          /* follows the call of an intrinsic: 0 if that declined */           \
    X(vector_loop, NODE_EFFECT)                 /* `kernel`: see kernel.h */                                         \
    X(vector_total, 0)                          /* follows that: the bits of the total numbered `slot` */                \
    X(exception, 0)                             /* starts a landing block: what was thrown */                        \
    X(reload, NODE_EFFECT)                      /* value: the register allocator's move into a register */           \
    X(jump, NODE_EFFECT | NODE_ENDS)                                                                                 \
    X(branch, NODE_EFFECT | NODE_ENDS)          /* left, right: to the first successor if `relation` holds */        \
    X(switch, NODE_EFFECT | NODE_ENDS)          /* key: `cases` */                                                   \
    X(return, NODE_EFFECT | NODE_ENDS)          /* the result, if any */                                             \
    X(trap, NODE_EFFECT | NODE_ENDS)            /* deoptimises */                                                    \
    X(raise, NODE_EFFECT | NODE_ENDS)           /* what `action` needs: throws, to its successor if it has one */    \
    X(called, NODE_EFFECT | NODE_ENDS)          /* follows a call: to the second successor if that threw */
/* clang-format on */

#define AS_ENUM(name, traits) NODE_##name,
enum node_kind { NODE_KINDS(AS_ENUM) NODE_KIND_LIMIT };
#undef AS_ENUM

/* Further relations, between an object and the address of a class. Null is castable, but is no instance. */
enum { RELATION_INSTANCE = RELATION_LIMIT, RELATION_NOT_INSTANCE, RELATION_CASTABLE, RELATION_NOT_CASTABLE };

enum function {
    FUNCTION_ABS, /* of a float or a double, as are the next seven */
    FUNCTION_SQRT,
    FUNCTION_FLOOR,
    FUNCTION_CEIL,
    FUNCTION_RINT,
    FUNCTION_MIN,
    FUNCTION_MAX,
    FUNCTION_FMA,
    FUNCTION_SAME_BITS, /* between an int and a float, or a long and a double */
    FUNCTION_LEADING_ZEROS,
    FUNCTION_TRAILING_ZEROS,
    FUNCTION_BIT_COUNT,
    FUNCTION_REVERSE_BYTES,
    FUNCTION_ROTATE_LEFT,
    FUNCTION_MULTIPLY_HIGH,
};

enum call_kind {
    CALL_DIRECT,
    CALL_INDIRECT,  /* its last input is the address of a `struct method` */
    CALL_INTERFACE, /* `method` is the declared one */
    CALL_FOREIGN    /* of a C function, with the arguments of linkToNative; it has `downcall` for `method` */
};

enum access_trait {
    ACCESS_VOLATILE = 1 << 0, /* a load acquires; a store is followed by a full fence */
    ACCESS_FINAL = 1 << 1,    /* no call changes it */
    ACCESS_REFERENT = 1 << 2, /* it may be a Reference's referent */
    ACCESS_IN_PLACE = 1 << 3, /* a load that must be made each time, just where it is */
    ACCESS_TO_FRESH = 1 << 4, /* a store into an object that was allocated since the last safepoint */
    ACCESS_PEEK = 1 << 5,     /* a referent that only the next node compares: a later use would keep it alive */
};

/* The base is an object, or an address if its type is long. An index that is an int counts elements of `type`, and one
 * that is a long counts bytes. */
struct access {
    const void *location; /* accesses with different locations never overlap; NULL may overlap any */
    int32_t offset_bytes;
    uint8_t type;  /* enum type */
    uint8_t flags; /* enum access_trait */
};

/* An object that the compiler has read from the heap. There is one record for each. */
struct constant_object {
    narrow_ref *root;
    bool owns_root;       /* else it is the class's own root for its mirror */
    uint8_t stable_depth; /* how many levels of array elements never change once set */
    uint32_t position;    /* among the graph's */
    uint32_t class_index, length;
    struct class *mirrored; /* the class that it stands for, if it is a Class */
    struct node *node;
};

/* One interpreter frame, as deoptimisation would build it. */
struct frame_state {
    struct frame_state *caller; /* NULL unless it is inlined */
    uint16_t scope, insn, bci, count;
    uint16_t *slots; /* those that are live */
    struct node **values;
};

struct virtual_field {
    struct node *value;
    int32_t offset_bytes;
    uint8_t type;
};

/* An object that escape analysis has removed, as it is at one node's state. */
struct virtual_object {
    struct virtual_object *next;
    struct node *allocation;
    uint32_t lock_count, field_count;
    struct virtual_field fields[];
};

struct switch_target {
    int32_t key;
    uint32_t successor;
};

struct node {
    uint8_t kind; /* enum node_kind */
    uint8_t type; /* of its value, as an operand's; TYPE_VOID if it has none. An address is a long. */
    union {
        uint8_t variant; /* whichever of these it uses */
        uint8_t operation, relation, function, element_type, call_kind, action, wants_carrier, must_fence;
        int8_t unordered;
    };
    uint8_t event;    /* enum history: what a guard or a trap notes in the profile when it deoptimises */
    uint8_t handling; /* enum handling, if it may throw */
    bool is_nonnull, is_exact;
    bool allocates_inline; /* of an allocation: see vm/heap/allocation_sites.h */
    bool clobbers;         /* a leaf call that writes to the heap */
    bool stays_fresh;      /* an allocation: see fresh_stores.c */
    bool is_in_register;   /* a parameter that arrives in one */
    uint32_t id, input_count;
    struct node **inputs;
    struct basic_block *block;
    struct node *previous, *next;
    struct node *replacement; /* once it is removed: what its users should use */
    struct node *next_in_bucket;

    /* What is known of its value, with `is_nonnull` and `is_exact`. */
    union {
        struct class *bound; /* a reference is an instance of this, or null; NULL if nothing is known */
        struct {
            int32_t min, max; /* of an int */
        };
    };

    struct frame_state *state; /* if it may deoptimise or reach a safepoint */
    struct virtual_object *virtuals;
    union {
        uint64_t bits;
        struct constant_object *object;
        uint32_t slot;
        struct access access;
        struct method *method;
        const struct compiled_downcall *downcall;
        const void *leaf;
        const struct kernel *kernel;
        struct {
            const struct switch_target *cases; /* by rising key; the last successor takes the other keys */
            uint32_t case_count;
        };
    };
    struct node_allocation *allocation; /* the register allocator's */
};

struct loop {
    struct basic_block *header;
    struct loop *outer;
    uint32_t depth;   /* 1 if it is in no other */
    uint32_t last_id; /* its blocks are among those from its header's to this */
};

struct basic_block {
    uint32_t id;               /* its position in `graph.blocks` */
    struct node *first, *last; /* its phis come first */
    struct basic_block **predecessors, **successors;
    uint32_t predecessor_count, successor_count, predecessor_capacity;
    struct basic_block *dominator, *ancestor; /* the immediate one, and one further up for searching quickly */
    uint32_t dominator_depth;
    struct loop *loop; /* the innermost that it is in; set by `graph_find_loops` */
    float frequency;   /* how often it runs for each call of the method */
    bool is_unreachable;
    struct block_allocation *allocation; /* the register allocator's */
};

struct graph {
    struct arena arena;
    VECTOR(struct basic_block *) blocks; /* the first is the entry */
    VECTOR(struct loop *) loops;         /* each comes after the loops inside it */
    VECTOR(struct constant_object *) objects;
    uint32_t node_count;
    uint32_t parameter_slots; /* the slots that the frame has on entry */
    /* The pure nodes, the facts and the constants, hashed by what they compute. */
    struct node **buckets;
    uint32_t bucket_mask, hashed_count;
};

extern const uint8_t node_kind_traits[NODE_KIND_LIMIT];
extern const char *const node_kind_names[NODE_KIND_LIMIT];

#define GRAPH_ARRAY(graph, type, count) ARENA_ARRAY(&(graph)->arena, type, count)
#define FOR_EACH_BLOCK(block, graph)                                          \
    for (struct basic_block *block = (graph)->blocks.items[0]; block != NULL; \
         block = block->id + 1 < (graph)->blocks.count ? (graph)->blocks.items[block->id + 1] : NULL)
/* The body may remove `node`. */
#define FOR_EACH_NODE(node, block)                                                                          \
    for (struct node *node = (block)->first, *node##_next = node == NULL ? NULL : node->next; node != NULL; \
         node = node##_next, node##_next = node == NULL ? NULL : node->next)

static inline unsigned node_traits(const struct node *node) {
    return node_kind_traits[node->kind];
}

static inline bool node_is_constant(const struct node *node) {
    return node->kind == NODE_constant || node->kind == NODE_object;
}

/* A constant int or long, with its sign. */
static inline int64_t node_integer(const struct node *constant) {
    return constant->type == TYPE_LONG ? (int64_t)constant->bits : (int32_t)constant->bits;
}

static inline bool node_is_integer(const struct node *node, int64_t value) {
    return node->kind == NODE_constant && !type_is_floating(node->type) && node_integer(node) == value;
}

/* What stands for the node now. */
static inline struct node *node_current(struct node *node) {
    while (node->replacement != NULL)
        node = node->replacement;
    return node;
}

/* The value itself, without what checks have shown of it. */
static inline struct node *node_unpinned(struct node *node) {
    for (node = node_current(node); node->kind == NODE_pin;)
        node = node_current(node->inputs[0]);
    return node;
}

/* The latest test of its class that a reference is pinned below, or NULL. The verifier counts on such a test from there
 * on, so no other may come before the object's fields are read. */
static inline const struct node *node_last_cast(struct node *reference) {
    for (reference = node_current(reference); reference->kind == NODE_pin;
         reference = node_current(reference->inputs[0]))
        if (node_current(reference->inputs[1])->relation != RELATION_NE)
            return node_current(reference->inputs[1]);
    return NULL;
}

/* Whether a collector must be told of the value. */
static inline bool node_is_traced(const struct node *node) {
    return node->type == TYPE_REF || node->kind == NODE_address;
}

static inline bool node_clobbers_memory(const struct node *node) {
    return (node_traits(node) & NODE_CLOBBERS) || node->clobbers ||
           (node->kind == NODE_load && (node->access.flags & ACCESS_VOLATILE)) ||
           (node->kind == NODE_store && node->access.location == NULL);
}

/* Of a load or a store; NULL if it has none. */
static inline struct node *access_index(const struct node *node) {
    return node->input_count == (node->kind == NODE_store ? 3 : 2) ? node->inputs[1] : NULL;
}

static inline struct node *stored_value(const struct node *store) {
    return store->inputs[store->input_count - 1];
}

/* A node that is in no graph yet, with nothing known of its value. Its inputs last until the end of the C block. */
#define NODE(kind_, type_, ...)                                                \
    node_sketch(NODE_##kind_, type_, (struct node *[]){NULL, __VA_ARGS__} + 1, \
                sizeof((struct node *[]){NULL, __VA_ARGS__}) / sizeof(struct node *) - 1)

static inline struct node node_sketch(enum node_kind kind, enum type type, struct node **inputs, uint32_t count) {
    struct node node = {.kind = kind, .type = type, .inputs = inputs, .input_count = count};
    if (type == TYPE_INT) {
        node.min = INT32_MIN;
        node.max = INT32_MAX;
    }
    return node;
}

/* graph.c */
void graph_free(struct graph *graph);
/* With a predecessor, or with NULL for the entry or a block that cannot be reached. */
struct basic_block *block_new(struct graph *graph, struct basic_block *predecessor, float frequency);
/* `from` ends with a jump. An edge that is not a back edge must be added before `to` has successors. */
void block_add_jump(struct graph *graph, struct basic_block *from, struct basic_block *to);
/* Ends the block with a copy of the sketch, and makes that many successors, of which it is the only predecessor. */
struct node *block_end(struct graph *graph, struct basic_block *block, const struct node *sketch, uint32_t successors);
/* Ends each of the blocks with a jump to a new one, and returns that. A single block is its own join. */
struct basic_block *blocks_join(struct graph *graph, struct basic_block *const *ways, size_t count, float frequency);
/* Lists all the blocks in that order, and finds their dominators again. */
void graph_reorder(struct graph *graph, struct basic_block *const *order);
bool block_dominates(const struct basic_block *dominator, const struct basic_block *block);
struct basic_block *common_dominator(struct basic_block *left, struct basic_block *right);

/* A copy of the sketch, in no block. */
struct node *node_new(struct graph *graph, const struct node *sketch);
/* `next` is NULL for the block's end. */
void node_insert(struct node *node, struct basic_block *block, struct node *next);
bool node_dominates(const struct node *earlier, const struct node *node);
void node_remove(struct node *node);
/* Removes it; its users find the replacement through `node_current`. */
void node_replace(struct node *node, struct node *replacement);
void node_update_inputs(struct node *node);
/* A phi with no inputs yet, and with room for that many. */
struct node *phi_new(struct graph *graph, struct basic_block *block, enum type type, uint32_t capacity);
/* Of a value for each of the join's predecessors: a phi, unless they are all the same. */
struct node *values_join(struct graph *graph, struct basic_block *join, struct node *const *values, size_t count);
/* Calls `visit` on each value of the node's state and of its removed objects. */
void node_visit_state(const struct node *node, void (*visit)(void *context, struct node **value), void *context);

/* loops.c */
void graph_find_loops(struct graph *graph);

static inline bool loop_contains(const struct loop *loop, const struct basic_block *block) {
    const struct loop *inner = block->loop;
    while (inner != NULL && inner->depth > loop->depth)
        inner = inner->outer;
    return inner == loop;
}

static inline bool block_is_loop_header(const struct basic_block *block) {
    return block->loop != NULL && block->loop->header == block;
}

/* check.c. Aborts if an invariant is broken. */
void graph_check(const struct graph *graph, const char *after_pass);
/* print.c */
void graph_print(const struct graph *graph);

#endif
