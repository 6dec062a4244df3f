/* What the parts of the type checker share. A check that fails records why and returns false; the first one counts. */
#ifndef VM_LOADER_VERIFYING_CHECKER_H
#define VM_LOADER_VERIFYING_CHECKER_H

#include "vm/base/fatal.h"
#include "vm/classfile/opcodes.h"
#include "vm/loader/verifying/type_check.h"
#include "vm/loader/verifying/vtype.h"

/* A stack map's locals or stack, last slot first. Frames share their tails, so a table takes no more memory than its
 * encoding suggests. */
struct slot_list {
    vtype type;
    const struct slot_list *below;
};

struct map_frame {
    const struct slot_list *locals, *stack;
    uint32_t bci, local_count, stack_depth;
    bool this_is_uninitialized;
};

enum bci_mark { STARTS_INSTRUCTION = 1, STARTS_TRY = 2 };

struct checker {
    const struct classfile *file;
    struct verifier_host *host;
    vtype this_type;
    enum verdict verdict;
    char *message;

    /* The rest is of the current method, and lies in `arena`. */
    struct arena arena;
    const struct method_info *method;
    uint8_t *marks; /* by bci */
    struct map_frame *frames;
    uint32_t frame_count, bci;
    /* A long or a double takes two slots, the second being VTYPE_UPPER_HALF. A local is whole only if both still stand,
     * so a store need not clear its neighbours. The locals from `local_count` up are all VTYPE_TOP. */
    vtype *locals, *stack;
    uint32_t local_count, stack_depth;
    bool this_is_uninitialized;
    bool handlers_are_stale; /* the locals have changed since the handlers last agreed with them */
};

/* These reject the class, and return false. */
__attribute__((cold)) bool checker_reject(struct checker *checker, const char *format, ...) PRINTF_LIKE(2);
__attribute__((cold)) bool checker_reject_format(struct checker *checker, enum verdict verdict, const char *format, ...)
    PRINTF_LIKE(3);
/* Adds a reason to the rejection just made; `place` is "locals" or "stack". */
__attribute__((cold)) bool checker_explain(struct checker *checker, const char *place, unsigned slot, vtype found,
                                           vtype wanted);
/* If the host could not answer, this records that failure as the verdict, and returns false. */
bool checker_is_yes(struct checker *checker, enum answer answer);

static inline bool checker_is_instruction(const struct checker *checker, uint32_t bci) {
    return bci < checker->method->code_length && (checker->marks[bci] & STARTS_INSTRUCTION);
}

static inline vtype checker_class_at(const struct checker *checker, unsigned index) {
    return index == checker->file->this_class ? checker->this_type : vtype_of_symbol(pool_text(checker->file, index));
}

bool checker_search_supertypes(struct checker *checker, vtype from, vtype to);

/* May load classes. */
static inline bool is_assignable(struct checker *checker, vtype from, vtype to) {
    return from == to || checker_search_supertypes(checker, from, to);
}

static inline bool checker_push(struct checker *checker, vtype type) {
    bool is_wide = vtype_is_wide(type);
    if (UNLIKELY(checker->stack_depth + is_wide >= checker->method->max_stack))
        return checker_reject(checker, "Operand stack overflow");
    checker->stack[checker->stack_depth++] = type;
    if (is_wide)
        checker->stack[checker->stack_depth++] = VTYPE_UPPER_HALF;
    return true;
}

/* Returns the type that was there, or VTYPE_TOP, which is false. The stack's halves are always in pairs. */
static inline vtype checker_pop_or(struct checker *checker, vtype wanted, const char *fault) {
    unsigned slots = 1 + vtype_is_wide(wanted);
    if (UNLIKELY(checker->stack_depth < slots))
        return checker_reject(checker, "Operand stack underflow");
    checker->stack_depth -= slots;
    vtype found = checker->stack[checker->stack_depth];
    if (LIKELY(is_assignable(checker, found, wanted)))
        return found;
    checker_reject(checker, "%s", fault);
    return checker_explain(checker, "stack", checker->stack_depth, found, wanted);
}

#define BAD_OPERAND "Bad type on operand stack"

static inline vtype checker_pop(struct checker *checker, vtype wanted) {
    return checker_pop_or(checker, wanted, BAD_OPERAND);
}

/* Reads the method's StackMapTable into `frames`, and makes the state that of the method's entry. */
bool frames_read(struct checker *checker);
/* Makes `frame` the state; if control falls into it, the state must fit it first. */
bool frames_enter(struct checker *checker, const struct map_frame *frame, bool is_fallen_into);
bool frames_check_branch(struct checker *checker, int32_t target_bci);
/* For the handlers that cover the current instruction. */
bool frames_check_handlers(struct checker *checker);
vtype checker_catch_type(const struct checker *checker, const struct handler_info *handler);

/* `tags` has a bit for each that the pool entry may have. */
bool check_pool_entry(struct checker *checker, unsigned index, unsigned tags);
bool check_instruction(struct checker *checker, const struct instruction *instruction);
bool check_field_instruction(struct checker *checker, const struct instruction *instruction);
bool check_invocation(struct checker *checker, const struct instruction *instruction);

#endif
