/* Choosing the ops for constants, fields, allocations and type tests. What is not resolved yet becomes a `link` and the
 * ops that it will complete, in the order that linkage.c expects them. */
#include "vm/interp/binder/draft.h"

#include "vm/interp/binding.h"
#include "vm/library/known.h"
#include "vm/runtime/objects.h"

void add_link(struct draft *draft, enum op_kind kind) {
    add_op(draft, kind, NO_SLOT, draft->insn->inputs)->op.countdown =
        draft->plan->tier == TIER_HOT ? draft->plan->countdown : INT32_MAX;
    draft->is_block_cold |= kind == DO_link;
}

void add_constant(struct draft *draft, uint16_t slot, uint32_t position) {
    for (unsigned part = 0; part < constant_op_count(); part++) {
        struct draft_op *op =
            add_op(draft, part == 0 ? root_op_kind() : DO_get_ref, slot, &(struct operand){.slot = slot});
        op->kind = bind_constant(&op->op, part, draft->translation->method->holder, position);
        op->is_linked_later = position == 0;
    }
}

static void add_mirror(struct draft *draft, uint16_t slot, const struct class *class) {
    struct draft_op *op = add_op(draft, root_op_kind(), slot, NULL);
    op->is_linked_later = class == NULL;
    if (class != NULL)
        bind_root(&op->op, class);
}

/* A dynamic constant of a primitive type is kept in a box. */
static void lower_constant(struct draft *draft) {
    const struct insn *insn = draft->insn;
    if (draft->translation->method->holder->file->tags[insn->pool_index] == CONSTANT_CLASS)
        add_mirror(draft, insn->result, insn->constant.class);
    else
        add_constant(draft, insn->result, insn->constant.position);
    if (insn->element_type != TYPE_REF) {
        struct draft_op *unbox = add_op(draft, DO_get_32, insn->result, &(struct operand){.slot = insn->result});
        unbox->kind = bind_get(&unbox->op, insn->element_type, sizeof(struct object));
    }
}

void add_field_access(struct draft *draft, const struct field *field, const struct operand *inputs, bool is_store) {
    struct draft_op *access =
        is_store ? add_op(draft, DO_put_32, NO_SLOT, inputs) : add_op(draft, DO_get_32, draft->insn->result, inputs);
    access->is_linked_later = field == NULL;
    if (field != NULL)
        access->kind = bind_field(&access->op, field, is_store);
}

static bool is_constant_now(const struct field *field) {
    return field != NULL && (field->access & ACC_FINAL) && field->type != TYPE_REF &&
           class_is_initialized(field->holder);
}

static void lower_static(struct draft *draft) {
    const struct insn *insn = draft->insn;
    const struct field *field = insn->field;
    bool is_store = insn->kind == INSN_put_static;
    if (!is_store && is_constant_now(field)) {
        union value value = value_load(NULL, class_mirror(field->holder), field->offset_bytes, field->type);
        add_move(
            draft, insn->result,
            (struct operand){.is_constant = true, .bits = type_is_wide(field->type) ? value.bits : (uint32_t)value.i});
        return;
    }
    struct operand inputs[2] = {{.slot = scratch_slot(draft, 0)}};
    if (is_store) {
        inputs[1].slot = insn->inputs[0].is_constant ? scratch_slot(draft, 1) : insn->inputs[0].slot;
        add_move(draft, inputs[1].slot, insn->inputs[0]);
    }
    add_mirror(draft, inputs[0].slot, field == NULL ? NULL : field->holder);
    add_field_access(draft, field, inputs, is_store);
}

static void add_class_use(struct draft *draft, enum op_kind unbound, enum opcode opcode) {
    const struct insn *insn = draft->insn;
    struct draft_op *op = add_op(draft, unbound, insn->result, insn->inputs);
    op->is_linked_later = insn->class == NULL;
    if (insn->kind == INSN_new_multi) {
        op->op.first_length = scratch_slot(draft, 0);
        op->op.dimension_count = insn->input_count;
    }
    if (insn->class != NULL)
        op->kind = bind_class(&op->op, opcode, insn->class, draft->translation->method, insn->bci);
}

void lower_member_use(struct draft *draft) {
    const struct insn *insn = draft->insn;
    bool is_type_test = insn->kind == INSN_cast || insn->kind == INSN_instance_of;
    if (is_type_test)
        add_class_counter(draft);
    if (!insn_is_ready(insn))
        add_link(draft, is_type_test ? DO_link_unless_null : DO_link);
    switch (insn->kind) {
    case INSN_constant:
        lower_constant(draft);
        break;
    case INSN_own_class:
        add_mirror(draft, insn->result, draft->translation->method->holder);
        break;
    case INSN_get_field:
    case INSN_put_field:
        add_field_access(draft, insn->field, insn->inputs, insn->kind == INSN_put_field);
        break;
    case INSN_get_static:
    case INSN_put_static:
        lower_static(draft);
        break;
    case INSN_new:
        add_class_use(draft, DO_new, OP_new);
        break;
    case INSN_new_array:
        add_class_use(draft, DO_new_array, OP_anewarray);
        break;
    case INSN_new_multi:
        for (unsigned i = 0; i < insn->input_count; i++)
            add_move(draft, scratch_slot(draft, i), insn->inputs[i]);
        add_class_use(draft, DO_new_multi, OP_multianewarray);
        break;
    case INSN_instance_of:
        add_class_use(draft, DO_is_other, OP_instanceof);
        break;
    default:
        CHECK(insn->kind == INSN_cast);
        if (insn->class != known.object_class)
            add_class_use(draft, DO_cast_other, OP_checkcast);
    }
}
