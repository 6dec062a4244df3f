/* The exceptions that instructions raise, and the search for a handler (JVMS 2.10). */
#include "vm/interp/slow_paths.h"

#include "vm/base/log.h"
#include "vm/base/memory.h"
#include "vm/interp/failures.h"
#include "vm/interp/tiers.h"
#include "vm/loader/resolving/resolve.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/stack_text.h"
#include "vm/thread/safepoint.h"

/* If the clause's class cannot be resolved, that error replaces the pending exception. */
static bool clause_catches(struct thread *self, struct class *holder, const struct catch_clause *clause) {
    if (clause->catch_type == 0)
        return true;
    struct class *caught = resolved_class(holder, clause->catch_type);
    if (caught == NULL) {
        HANDLE_SCOPE(scope, &self->handles);
        struct handle exception = handle_new(&scope, exception_take(self));
        caught = resolve_class(self, holder, clause->catch_type);
        if (caught == NULL)
            return false;
        throw_object(self, handle_get(exception));
    }
    return class_is_subtype(object_class(exception_peek(self)), caught);
}

/* In the interpreted frame at the anchor; NULL if it has none for the pending exception. */
static const struct op *find_handler(struct thread *self, const struct code *code) {
    const struct site *site = code_site_at(code, self->stack.anchor.pc);
    struct profile *profile = method_profile(code->method);
    if (profile != NULL)
        profile_note(profile, site->bci, HISTORY_THREW);
    for (const struct catch_clause *clause = &threaded_code_of(code)->catches[site->catches]; clause->offset_bytes != 0;
         clause++)
        if (clause_catches(self, code->method->holder, clause)) {
            if (profile != NULL)
                profile_note(profile, clause->handler_bci, HISTORY_CAUGHT);
            return op_at(code_first_op(code), clause->offset_bytes);
        }
    return NULL;
}

/* Pops frames until one catches, and returns its handler; or NULL on reaching a call from C. */
OUT_OF_LINE const struct op *unwind(struct thread *self) {
    /* A loop may go round by exceptions alone. This comes before the search, as Thread.stop may replace the exception.
     */
    if (__atomic_load_n(&self->poll_limit, __ATOMIC_RELAXED) == NULL)
        thread_poll(self);
    if (UNLIKELY(log_enabled("exceptions")))
        exception_log(self);
    for (const struct code *code; (code = frame_code(self->stack.anchor)) != NULL;) {
        bool is_compiled = frame_is_compiled(self->stack.anchor);
        const struct op *found = is_compiled ? tiers_compiler->on_exception(self) : find_handler(self, code);
        if (found != NULL)
            return found;
        if (!is_compiled)
            self->stack.anchor = frame_caller(self->stack.anchor);
    }
    return NULL;
}

HANDLER(slow_unwind) {
    pc = unwind(self);
    if (pc == NULL)
        return 0;
    fp = self->stack.anchor.slots;
    GO(op_handler(pc), pc, fp, self, ref_encode(exception_take(self)));
}

#define THROWING(name, statement)         \
    HANDLER(name) {                       \
        anchor_at(self, pc, fp);          \
        statement;                        \
        GO(slow_unwind, pc, fp, self, 0); \
    }

static struct object *operand(const struct op *pc, const union value *fp, unsigned position) {
    return ref_decode(fp[pc->slots[position]].ref);
}

static void throw_element(struct thread *self, const struct op *pc, const union value *fp, unsigned array_position) {
    throw_index(self, fp[pc->slots[array_position + 1]].i, array_length(operand(pc, fp, array_position)));
}

/* The caller's frame throws, and selection words the error. */
OUT_OF_LINE void throw_abstract(struct thread *self, union value *fp) {
    struct method *method = frame_header(fp)->code->method;
    self->stack.anchor = caller_of(fp);
    if (method_select(self, object_class(ref_decode(fp[0].ref)), method) == NULL)
        return;
    SCOPED_FREE char *name = method_source_name(method);
    throw_new(self, EXC_ABSTRACT_METHOD, "Method '%s' is abstract", name);
}

THROWING(slow_throw, throw_object(self, operand(pc, fp, 0)))
THROWING(slow_null, throw_plain(self, EXC_NULL_POINTER))
THROWING(slow_divide, throw_zero_divisor(self))
THROWING(slow_load_index, throw_element(self, pc, fp, 1))
THROWING(slow_store_index, throw_element(self, pc, fp, 0))
THROWING(slow_array_store, throw_array_store(self, object_class(operand(pc, fp, 2))))
THROWING(slow_cast, throw_cast(self, object_class(operand(pc, fp, 0)), pc->class))
THROWING(slow_abstract, throw_abstract(self, fp))
