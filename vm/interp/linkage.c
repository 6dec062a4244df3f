/* Running a `link` op: resolve what the bytecode names, complete the ops that wait for it, and step
 * aside. Racing threads all write the same values. */
#include "vm/interp/binding.h"
#include "vm/interp/handlers.h"
#include "vm/interp/slow_paths.h"
#include "vm/loader/call_sites/call_sites.h"
#include "vm/loader/linking/link.h"
#include "vm/loader/loading/load.h"
#include "vm/loader/resolving/constants.h"
#include "vm/loader/resolving/resolve.h"
#include "vm/runtime/exceptions.h"

struct linking {
    struct method *method;
    uint32_t bci;
    struct instruction instruction;
    struct op *next;           /* the next instruction to complete */
    struct class *initialized; /* the class that had to be, if any */
};

static void complete(struct linking *linking, enum op_kind kind) {
    op_set_handler(linking->next, single_handlers[kind][0]);
    linking->next = (struct op *)op_at(linking->next, op_infos[kind].size_bytes);
}

static void complete_constant(struct linking *linking, uint32_t position) {
    for (unsigned part = 0; part < constant_op_count(); part++)
        complete(linking, bind_constant(linking->next, part, linking->method->holder, position));
}

static bool initialize(struct thread *self, struct linking *linking, struct class *class) {
    linking->initialized = class;
    return class_initialize(self, class);
}

static void link_field(struct thread *self, struct linking *linking) {
    enum opcode opcode = linking->instruction.opcode;
    struct field *field = resolve_field(self, linking->method, linking->instruction.index, opcode);
    if (field == NULL)
        return;
    if (field->access & ACC_STATIC) {
        if (!initialize(self, linking, field->holder))
            return;
        complete(linking, bind_root(linking->next, field->holder));
    }
    complete(linking, bind_field(linking->next, field, opcode == OP_putfield || opcode == OP_putstatic));
}

static void link_class(struct thread *self, struct linking *linking) {
    enum opcode opcode = linking->instruction.opcode;
    struct class *class = resolve_class(self, linking->method->holder, linking->instruction.index);
    if (class != NULL && opcode == OP_anewarray)
        class = class_array_of(self, class);
    if (class == NULL)
        return;
    if (opcode == OP_new && (class->access & (ACC_ABSTRACT | ACC_INTERFACE)))
        throw_new(self, EXC_INSTANTIATION_ERROR, "%s", class->external_name);
    else if (opcode != OP_new || initialize(self, linking, class))
        complete(linking, opcode == OP_ldc ? bind_root(linking->next, class)
                                           : bind_class(linking->next, opcode, class, linking->method, linking->bci));
}

static void link_constant(struct thread *self, struct linking *linking) {
    uint32_t position = resolve_constant(self, linking->method->holder, linking->instruction.index);
    if (position != 0)
        complete_constant(linking, position);
}

static void link_call_site(struct linking *linking, const struct call_site *site) {
    if (site == NULL)
        return;
    /* With no appendix, the same instructions load a value that the target ignores. */
    if (site->appendix != 0)
        complete_constant(linking, site->appendix);
    else
        for (unsigned part = 0; part < constant_op_count(); part++)
            complete(linking, part == 0 ? bind_root(linking->next, linking->method->holder) : DO_move);
    complete(linking, bind_call(linking->next, site->target, dispatch_of(OP_invokespecial, site->target)));
}

static void link_call(struct thread *self, struct linking *linking) {
    struct class *holder = linking->method->holder;
    struct instruction call = linking->instruction;
    if (call_is_polymorphic(holder->file, &call)) {
        const struct call_site *site = resolve_polymorphic(self, holder, call.index);
        link_call_site(linking, site);
        return;
    }
    struct method *method = resolve_method(self, holder, call.index, call.opcode);
    if (method == NULL || (call.opcode == OP_invokestatic && !initialize(self, linking, method->holder)))
        return;
    complete(linking, bind_call(linking->next, method, dispatch_of(call.opcode, method)));
}

static void link_instruction(struct thread *self, struct linking *linking) {
    enum opcode opcode = linking->instruction.opcode;
    if (opcode >= OP_getstatic && opcode <= OP_putfield)
        link_field(self, linking);
    else if (opcode >= OP_invokevirtual && opcode <= OP_invokeinterface)
        link_call(self, linking);
    else if (opcode == OP_invokedynamic)
        link_call_site(linking, resolve_call_site(self, linking->method, linking->bci));
    else if ((opcode == OP_ldc || opcode == OP_ldc2_w) &&
             linking->method->holder->file->tags[linking->instruction.index] != CONSTANT_CLASS)
        link_constant(self, linking);
    else
        link_class(self, linking);
}

/* Returns the kind that the link itself becomes. */
OUT_OF_LINE enum op_kind link_at(struct thread *self, struct op *link, const struct code *code) {
    const struct site *site = code_site_at(code, self->stack.anchor.pc);
    struct method *method = code->method;
    struct linking linking = {
        .method = method,
        .bci = site->bci,
        .instruction = instruction_decode(method->info->code, method->info->code_length, site->bci),
        .next = (struct op *)op_at(link, link->words_ahead * sizeof(uint64_t)),
    };
    link_instruction(self, &linking);
    if (linking.initialized != NULL && !class_is_initialized(linking.initialized)) {
        link->awaited = linking.initialized;
        return DO_await_initialization;
    }
    return DO_linked;
}

HANDLER(slow_link) {
    anchor_at(self, pc, fp);
    enum op_kind kind = link_at(self, (struct op *)pc, frame_header(fp)->code);
    if (exception_pending(self))
        GO(slow_unwind, pc, fp, self, 0);
    op_set_handler((struct op *)pc, single_handlers[kind][0]);
    GO(single_handlers[kind][0], pc, fp, self, last);
}
