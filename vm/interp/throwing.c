/* The exceptions that instructions raise, and the search for a handler (JVMS 2.10). */
#include "vm/interp/slow_paths.h"

#include "vm/base/log.h"
#include "vm/base/memory.h"
#include "vm/loader/resolving/access_control.h"
#include "vm/loader/resolving/resolve.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/stack_text.h"
#include "vm/thread/safepoint.h"

/* If the clause's class cannot be resolved, that error replaces the pending exception. */
static bool clause_catches(struct thread *self, const struct code *code, const struct catch_clause *clause) {
    if (clause->catch_type == 0)
        return true;
    struct class *holder = code->scopes[clause->scope].method->holder;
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

/* Pops frames until one catches, and returns its handler; or NULL on reaching a call from C. */
OUT_OF_LINE const struct op *unwind(struct thread *self) {
    if (UNLIKELY(log_enabled("exceptions")))
        exception_log(self);
    for (;; self->stack.anchor = frame_caller(self->stack.anchor.slots)) {
        const struct code *code = frame_header(self->stack.anchor.slots)->code;
        if (code == NULL)
            return NULL;
        const struct catch_clause *clause = &code->catches[code_site_at(code, self->stack.anchor.pc)->catches];
        for (; clause->offset_bytes != 0; clause++)
            if (clause_catches(self, code, clause)) {
                /* A loop may go round by exceptions alone. */
                if (__atomic_load_n(&self->poll_limit, __ATOMIC_RELAXED) == NULL)
                    thread_poll(self);
                return op_at((const struct op *)code->instructions, clause->offset_bytes);
            }
    }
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
    return ref_decode(fp[pc->r[position]].ref);
}

static void throw_index(struct thread *self, const struct op *pc, const union value *fp, unsigned array_position) {
    throw_new(self, EXC_ARRAY_INDEX, "Index %d out of bounds for length %u", fp[pc->r[array_position + 1]].i,
              array_length(operand(pc, fp, array_position)));
}

/* The cast stands for a checkcast, or for the test of an invokespecial's receiver. */
OUT_OF_LINE void throw_cast(struct thread *self, const struct class *class, const struct class *target) {
    const struct code *code = frame_header(self->stack.anchor.slots)->code;
    const struct site *site = code_site_at(code, self->stack.anchor.pc);
    if (code->scopes[site->scope].method->info->code[site->bci] == OP_invokespecial) {
        throw_new(self, EXC_ILLEGAL_ACCESS_ERROR,
                  "Receiver class %s must be the current class or a subtype of interface %s", class->external_name,
                  target->external_name);
        return;
    }
    SCOPED_FREE char *origins = classes_describe_origins(&self->mutator, class, target);
    throw_new(self, EXC_CLASS_CAST, "class %s cannot be cast to class %s (%s)", class->external_name,
              target->external_name, origins);
}

/* The caller's frame throws, and selection words the error. */
OUT_OF_LINE void throw_abstract(struct thread *self, union value *fp) {
    struct method *method = frame_header(fp)->code->method;
    self->stack.anchor = frame_caller(fp);
    if (method_select(self, object_class(ref_decode(fp[0].ref)), method) == NULL)
        return;
    SCOPED_FREE char *name = method_source_name(method);
    throw_new(self, EXC_ABSTRACT_METHOD, "Method '%s' is abstract", name);
}

THROWING(slow_throw, throw_object(self, operand(pc, fp, 0)))
THROWING(slow_null, throw_plain(self, EXC_NULL_POINTER))
THROWING(slow_divide, throw_new(self, EXC_ARITHMETIC, "/ by zero"))
THROWING(slow_load_index, throw_index(self, pc, fp, 1))
THROWING(slow_store_index, throw_index(self, pc, fp, 0))
THROWING(slow_array_store, throw_new(self, EXC_ARRAY_STORE, "%s", object_class(operand(pc, fp, 2))->external_name))
THROWING(slow_cast, throw_cast(self, object_class(operand(pc, fp, 0)), pc->class))
THROWING(slow_abstract, throw_abstract(self, fp))
