/* The translator turns bytecode into typed register instructions, once, for both the interpreter and the compiler.
 * Operands are constants or slots of the frame, so there is no operand stack: `a[i] = b + 1` is two instructions.
 *
 * A method always gets the same translation, whatever has been resolved or run. So a position in it names the same
 * place, with the same values in the same slots, in all the code that is made from it. That is what lets a running
 * frame move from one piece of code to another. The translator resolves nothing, and reaches no safepoint.
 *
 *     blocks.c      splits the bytecode into basic blocks, copying subroutines
 *     flow.c        runs each block on a stack of operands (operands.c)
 *     bytecodes.c   emits the instructions, with branches.c and members.c
 *     references.c  finds the slots that an interpreted frame holds references in
 *     liveness.c    finds the slots that are still needed, for the compiler
 */
#ifndef VM_TRANSLATE_TRANSLATION_H
#define VM_TRANSLATE_TRANSLATION_H

#include "vm/base/vector.h"
#include "vm/classfile/opcodes.h"
#include "vm/model/class.h"
#include "vm/translate/arithmetic.h"

enum { NO_SLOT = UINT16_MAX };

struct operand {
    uint8_t type; /* enum type, as the operand stack knows it: int, long, float, double or reference */
    bool is_constant;
    uint16_t slot;
    uint64_t bits; /* of a constant; a constant reference is null */
};

enum insn_trait {
    INSN_THROWS = 1 << 0, /* it may throw or reach a safepoint, so it has a reference map and catch clauses */
    INSN_ENDS = 1 << 1,   /* it is the last of its block */
};

/* clang-format off */
#define INSNS(X) /* name, traits; then its inputs and what else it uses */                                           \
    X(entry, INSN_THROWS)                /* the method's first instruction */                                        \
    X(loop_head, INSN_THROWS)            /* the first of a block that is jumped back to */                           \
    X(jump, INSN_ENDS)                   /* to `target` */                                                           \
    X(branch, INSN_ENDS)                 /* left, right: to `target` if `relation` holds, else to `otherwise` */     \
    X(switch, INSN_ENDS)                 /* key: to one of `cases`, else to `otherwise` */                           \
    X(return, INSN_ENDS)                 /* the result, unless the method is void */                                 \
    X(throw, INSN_THROWS | INSN_ENDS)    /* exception */                                                             \
    X(catch, 0)                          /* starts a landing block, and gives the exception */                       \
    X(move, 0)                           /* value */                                                                 \
    X(arithmetic, 0)                     /* one or two numbers: `operation` */                                       \
    X(division, INSN_THROWS)             /* two integers: `operation` */                                             \
    X(convert, 0)                        /* number: to `element_type` */                                             \
    X(compare, 0)                        /* left, right: -1, 0 or 1; `unordered` if either is NaN */                 \
    X(constant, INSN_THROWS)             /* the entry at `pool_index` that is no plain number */                     \
    X(own_class, 0)                      /* the Class object of the method's class */                                \
    X(get_field, INSN_THROWS)            /* object: `field` */                                                       \
    X(put_field, INSN_THROWS)            /* object, value: `field` */                                                \
    X(get_static, INSN_THROWS)           /* `field` */                                                               \
    X(put_static, INSN_THROWS)           /* value: `field` */                                                        \
    X(array_length, INSN_THROWS)         /* array */                                                                 \
    X(array_load, INSN_THROWS)           /* array, index: `element_type`; boolean[] counts as byte[] */              \
    X(array_store, INSN_THROWS)          /* array, index, value: the same */                                         \
    X(new, INSN_THROWS)                  /* `class` */                                                               \
    X(new_array, INSN_THROWS)            /* length: `class` is the array's */                                        \
    X(new_multi, INSN_THROWS)            /* lengths: the same */                                                     \
    X(cast, INSN_THROWS)                 /* object: `class` */                                                       \
    X(instance_of, INSN_THROWS)          /* object: `class` */                                                       \
    X(null_check, INSN_THROWS)           /* object */                                                                \
    X(call, INSN_THROWS)                 /* arguments: `call` */                                                     \
    X(constructed, INSN_THROWS)          /* object: Object's constructor, which makes it finalizable */              \
    X(lock, INSN_THROWS)                 /* object */                                                                \
    X(unlock, INSN_THROWS)               /* object */                                                                \
    X(keep, 0)                           /* object: must stay reachable until here */                                \
    X(native, INSN_THROWS)               /* the body of a native method */                                           \
    X(abstract, INSN_THROWS | INSN_ENDS) /* the body of an abstract one */
/* clang-format on */

#define AS_ENUM(name, traits) INSN_##name,
enum insn_kind { INSNS(AS_ENUM) INSN_KIND_LIMIT };
#undef AS_ENUM

enum dispatch {
    DISPATCH_STATIC,
    DISPATCH_DIRECT,  /* runs exactly that method, once the receiver is known not to be null */
    DISPATCH_SELECTED /* by the receiver's class */
};

struct call_target {
    struct method *method;
    uint32_t appendix; /* for a call site: the position of a last argument among the caller's constants, or 0 */
    uint8_t dispatch;  /* enum dispatch */
    bool is_call_site; /* invokedynamic, or signature-polymorphic: it may turn out to have an appendix */
};

struct switch_case {
    int32_t key;
    uint32_t target;
};

struct insn {
    uint8_t kind;         /* enum insn_kind */
    uint8_t result_type;  /* as an operand's */
    uint8_t element_type; /* enum type: of a field, an array's elements or a conversion's result */
    union {
        uint8_t operation; /* enum operation */
        uint8_t relation;  /* enum relation */
        int8_t unordered;
    };
    uint16_t result; /* a slot, or NO_SLOT */
    uint16_t input_count;
    uint16_t bci, pool_index;
    uint16_t idle_from; /* if it THROWS: no slot from this one on holds a value while it runs, but for its inputs */
    uint32_t catches;   /* where its list starts in `clauses` */
    uint32_t counters;  /* where its own start in the method's profile; see `insn_counter_count` */
    const struct operand *inputs;
    /* If it THROWS: the slots that hold references all the while that it runs. Its inputs need not be among them. */
    uint32_t *references;
    /* What it names is NULL unless it can be used as it is: resolved, and initialised if the instruction demands so. */
    union {
        const struct field *field;
        struct class *class;
        struct call_target call;
        struct {
            uint32_t target, otherwise;      /* blocks */
            const struct switch_case *cases; /* by rising key */
            uint32_t case_count;
        };
        struct {
            struct class *class; /* if the constant is one */
            uint32_t position;   /* else its place among the constants of the method's class, or 0 */
        } constant;
    };
};

/* Block 0 is the method's entry. */
struct block {
    uint32_t first, count; /* its instructions */
    uint32_t order;        /* rises with the place that the bytecode gave it; landing blocks come last */
    uint32_t catches;
    uint16_t bci;
    uint32_t *references; /* the slots that hold references on entry */
};

/* One entry of the list that an exception is matched against. A clause whose `landing` is 0 ends the list. */
struct clause {
    uint32_t landing;    /* a block that starts with `catch` */
    uint16_t catch_type; /* a pool index; 0 catches all */
};

struct translation {
    struct method *method;
    struct arena arena;
    VECTOR(struct insn) insns;
    VECTOR(struct block) blocks;
    VECTOR(struct clause) clauses; /* starts with the empty list */
    /* The arguments have the first slots, and the other locals follow. Then come the temporaries, which stand in for
     * the operand stack, up to `slot_count`. Last are scratch slots, which hold nothing across an instruction that
     * THROWS. */
    uint32_t local_count, slot_count, scratch_count;
    uint32_t counter_count;
    uint16_t *local_slots; /* by the bytecode's number for a local; NO_SLOT if it is never used */
    uint16_t lock_slot;    /* where a synchronized method keeps the object that it has locked */
};

/* False if the method needs more slots or blocks than there can be. Either way, the translation must be freed. */
bool translate(struct method *method, struct translation *translation);
/* As `frame_slot_of_local`. */
uint32_t translation_slot_of_local(struct method *method, int32_t local);
void translation_free(struct translation *translation);

extern const uint8_t insn_kind_traits[INSN_KIND_LIMIT];

static inline unsigned insn_traits(const struct insn *insn) {
    return insn_kind_traits[insn->kind];
}

/* False if it has to be resolved, or a class initialised, before it can run. */
bool insn_is_ready(const struct insn *insn);

/* A loop's head counts its turns. A branch counts `target` and then `otherwise`, and a switch each case and then
 * `otherwise`. An instruction that depends on the class of its first input has a `struct class_profile`. */
uint32_t insn_counter_count(const struct translation *translation, const struct insn *insn);

/* How a resolved method is called by that bytecode. */
enum dispatch dispatch_of(enum opcode opcode, const struct method *method);
/* False for one made with the wrong opcode, so that ordinary resolution reports it. */
bool call_is_polymorphic(const struct classfile *file, const struct instruction *call);

/* The blocks that the last instruction of a block may go to, exceptions aside, by number. */
uint32_t insn_successor_count(const struct insn *insn);
uint32_t insn_successor(const struct insn *insn, uint32_t number);

/* Sets of slots are arrays of bits. */
static inline uint32_t slot_set_words(uint32_t slot_count) {
    return (slot_count + 31) / 32;
}

static inline bool slot_set_has(const uint32_t *set, uint32_t slot) {
    return set[slot / 32] >> slot % 32 & 1;
}

static inline void slot_set_add(uint32_t *set, uint32_t slot) {
    set[slot / 32] |= 1U << slot % 32;
}

static inline void slot_set_remove(uint32_t *set, uint32_t slot) {
    set[slot / 32] &= ~(1U << slot % 32);
}

#endif
