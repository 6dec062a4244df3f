/* Choosing instructions for resolved things, by their types and by the barriers that the collector declared. */
#include "vm/interp/binding.h"

#include "vm/heap/heap.h"
#include "vm/interp/steps/memory.h"
#include "vm/library/intrinsics.h"
#include "vm/loader/call_sites/call_sites.h"
#include "vm/model/dispatch.h"

#include <string.h>

#define AS_KIND(unused, id, ...) [INTRINSIC_##id] = DO_##id,
static const enum op_kind intrinsic_kinds[] = {INTRINSICS(AS_KIND, )};
static bool binds_intrinsics;

static bool has_read_barrier(void) {
    return heap_barriers.kinds & BARRIER_CALL_READ;
}

void binding_initialize(bool use_intrinsics) {
    binds_intrinsics = use_intrinsics && !has_read_barrier();
}

bool method_is_intrinsic(const struct method *method) {
    return binds_intrinsics && method_intrinsic(method) != INTRINSIC_NONE;
}

enum op_kind bind_root(struct op *op, const struct class *class) {
    op->root = class->mirror;
    return DO_root;
}

enum op_kind bind_get(struct op *op, enum type type, uint32_t offset_bytes) {
    static const enum op_kind by_size[] = {DO_get_i8, DO_get_i16, DO_get_32, DO_get_64};
    op->k = (int32_t)offset_bytes;
    if (type == TYPE_REF && has_read_barrier())
        return DO_get_ref;
    return type == TYPE_CHAR ? DO_get_u16 : by_size[type_size_shift(type)];
}

static enum op_kind bind_put(struct op *op, const struct field *field) {
    static const enum op_kind by_size[] = {DO_put_8, DO_put_16, DO_put_32, DO_put_64};
    op->k = (int32_t)field->offset_bytes;
    if (field->access & ACC_VOLATILE) {
        if (field->type != TYPE_REF && type_size_shift(field->type) >= 2)
            return type_is_wide(field->type) ? DO_put_fenced_64 : DO_put_fenced_32;
        op->k = (int32_t)(field->offset_bytes << VOLATILE_TYPE_BITS | field->type);
        return DO_put_volatile;
    }
    if (field->type == TYPE_REF && heap_barriers.kinds != 0)
        return heap_barriers.kinds == BARRIER_CARD_MARK ? DO_put_card : DO_put_ref;
    return field->type == TYPE_BOOLEAN ? DO_put_bit : by_size[type_size_shift(field->type)];
}

enum op_kind bind_field(struct op *op, const struct field *field, bool is_store) {
    if (is_store)
        return bind_put(op, field);
    enum op_kind kind = bind_get(op, field->type, field->offset_bytes);
    bool is_referent = field->holder == known.reference_class && !(field->access & ACC_STATIC) &&
                       field->offset_bytes == REFERENT_OFFSET;
    return is_referent && (heap_barriers.kinds & BARRIER_WEAK_LOAD) ? DO_get_referent : kind;
}

enum op_kind bind_class(struct op *op, enum opcode opcode, struct class *class) {
    if (opcode == OP_new || opcode == OP_anewarray) {
        op->bits = class->index << STATUS_CLASS_SHIFT;
        if (opcode == OP_new) {
            op->k = (int32_t) class->instance_bytes;
            return heap_allocates_inline ? DO_new : DO_new_slowly;
        }
        op->r[2] = layout_table[class->index].element_shift;
        op->r[3] = (uint16_t)layout_table[class->index].base_bytes;
        return heap_allocates_inline ? DO_new_array : DO_new_array_slowly;
    }
    op->class = class;
    if (opcode == OP_multianewarray)
        return DO_new_multi;
    if (!class->is_in_display)
        return opcode == OP_checkcast ? DO_cast_other : DO_is_other;
    op->k = (int32_t) class->depth;
    return opcode == OP_checkcast ? DO_cast_class : DO_is_class;
}

unsigned constant_op_count(void) {
    return has_read_barrier() ? 3 : 1;
}

enum op_kind bind_constant(struct op *op, unsigned part, const struct class *class, uint32_t position) {
    uint32_t element_offset = ARRAY_BASE_OFFSET + position * sizeof(narrow_ref);
    if (has_read_barrier())
        return part == 0 ? bind_root(op, class)
                         : bind_get(op, TYPE_REF, part == 1 ? known.class_constants_offset : element_offset);
    op->root = class->mirror;
    op->r[1] = (uint16_t)known.class_constants_offset;
    op->k = (int32_t)element_offset;
    return DO_constant;
}

bool call_is_polymorphic(const struct classfile *file, const struct instruction *call) {
    if (!pool_is_polymorphic(file, call->index))
        return false;
    bool is_linker = strncmp(pool_member_name(file, call->index)->text, "linkTo", strlen("linkTo")) == 0;
    return call->opcode == (is_linker ? OP_invokestatic : OP_invokevirtual);
}

enum dispatch dispatch_of(enum opcode opcode, const struct method *method) {
    if (method->access & ACC_STATIC)
        return DISPATCH_STATIC;
    bool is_exact =
        opcode == OP_invokespecial || method->vtable_index == VTABLE_DIRECT || (method->holder->access & ACC_FINAL);
    return is_exact ? DISPATCH_DIRECT : DISPATCH_SELECTED;
}

enum op_kind bind_call(struct op *op, struct method *method, enum dispatch dispatch) {
    op->method = method;
    if (method->linker == LINKER_INVOKE_BASIC)
        return DO_invoke_basic;
    if (method->linker != LINKER_NONE) {
        op->key = method->argument_count - 1U;
        return method->linker == LINKER_STATIC || method->linker == LINKER_SPECIAL ? DO_link_direct : DO_link_selected;
    }
    int past_first = (method->argument_count < CALL_OPERANDS ? method->argument_count : CALL_OPERANDS) - 1;
    if (dispatch == DISPATCH_SELECTED) {
        bool is_interface = method->vtable_index == VTABLE_INTERFACE;
        op->key = is_interface ? (uint32_t)dispatch_hash(method) : (uint32_t)method->vtable_index;
        return (is_interface ? DO_interface_1 : DO_virtual_1) + past_first;
    }
    if (method_is_intrinsic(method))
        return intrinsic_kinds[method_intrinsic(method)];
    return (dispatch == DISPATCH_STATIC ? DO_static_1 : DO_direct_1) + past_first;
}
