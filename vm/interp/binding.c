/* Choosing ops for resolved things, by their types and by the barriers that the collector declared. */
#include "vm/interp/binding.h"

#include "vm/heap/allocation_sites.h"
#include "vm/interp/steps/memory.h"
#include "vm/intrinsics/intrinsics.h"
#include "vm/model/dispatch.h"

#define AS_KIND(unused, id, ...) [INTRINSIC_##id] = DO_##id,
static const enum op_kind intrinsic_kinds[] = {INTRINSICS(AS_KIND, )};

/* By the number of arguments that the op itself copies. */
#define KINDS_BY_COUNT(name) [1] = DO_##name##_1, DO_##name##_2, DO_##name##_3, DO_##name##_4
static const enum op_kind static_kinds[] = {DO_static_0, KINDS_BY_COUNT(static)},
                          direct_kinds[] = {KINDS_BY_COUNT(direct)}, virtual_kinds[] = {KINDS_BY_COUNT(virtual)},
                          interface_kinds[] = {KINDS_BY_COUNT(interface)};

static bool has_read_barrier(void) {
    return heap_barriers.kinds & (BARRIER_CALL_READ | BARRIER_LOAD);
}

enum op_kind root_op_kind(void) {
    return heap_barriers.kinds & BARRIER_LOAD ? DO_healed_root : DO_root;
}

enum op_kind bind_root(struct op *op, const struct class *class) {
    op->root = class->mirror;
    return root_op_kind();
}

enum op_kind bind_get(struct op *op, enum type type, uint32_t offset_bytes) {
    static const enum op_kind by_size[] = {DO_get_i8, DO_get_i16, DO_get_32, DO_get_64};
    op->offset_bytes = offset_bytes;
    if (type == TYPE_REF && has_read_barrier())
        return DO_get_ref;
    return type == TYPE_CHAR ? DO_get_u16 : by_size[type_size_shift(type)];
}

static enum op_kind bind_put(struct op *op, const struct field *field) {
    static const enum op_kind by_size[] = {DO_put_8, DO_put_16, DO_put_32, DO_put_64};
    op->offset_bytes = field->offset_bytes;
    if (field->access & ACC_VOLATILE) {
        if (field->type != TYPE_REF && type_size_shift(field->type) >= 2)
            return type_is_wide(field->type) ? DO_put_fenced_64 : DO_put_fenced_32;
        op->offset_bytes = field->offset_bytes << VOLATILE_TYPE_BITS | field->type;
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

enum op_kind bind_class(struct op *op, enum opcode opcode, struct class *class, const struct method *user,
                        uint32_t bci) {
    if (opcode == OP_new || opcode == OP_anewarray) {
        bool is_inline = allocation_site_is_inline(user, bci, class->index);
        op->header = class->index << STATUS_CLASS_SHIFT;
        if (opcode == OP_new) {
            op->size_bytes = class->instance_bytes;
            return is_inline ? DO_new : DO_new_slowly;
        }
        op->element_shift = layout_table[class->index].element_shift;
        op->base_bytes = (uint16_t)layout_table[class->index].base_bytes;
        return is_inline ? DO_new_array : DO_new_array_slowly;
    }
    op->class = class;
    if (opcode == OP_multianewarray)
        return DO_new_multi;
    if (!class->is_in_display)
        return opcode == OP_checkcast ? DO_cast_other : DO_is_other;
    op->display_depth = class->depth;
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
    op->constants_offset = (uint16_t)known.class_constants_offset;
    op->offset_bytes = element_offset;
    return DO_constant;
}

enum op_kind bind_call(struct op *op, struct method *method, enum dispatch dispatch) {
    op->method = method;
    if (method->linker == LINKER_INVOKE_BASIC)
        return DO_invoke_basic;
    if (method->linker != LINKER_NONE) {
        op->key = method->argument_count - 1U;
        return method->linker == LINKER_STATIC || method->linker == LINKER_SPECIAL ? DO_link_direct : DO_link_selected;
    }
    unsigned count = method->argument_count < CALL_OPERANDS ? method->argument_count : CALL_OPERANDS;
    if (dispatch == DISPATCH_SELECTED) {
        bool is_interface = method->vtable_index == VTABLE_INTERFACE;
        op->key = is_interface ? (uint32_t)dispatch_hash(method) : (uint32_t)method->vtable_index;
        return is_interface ? interface_kinds[count] : virtual_kinds[count];
    }
    if (intrinsics_are_on() && method_intrinsic(method) != INTRINSIC_NONE)
        return intrinsic_kinds[method_intrinsic(method)];
    return dispatch == DISPATCH_STATIC ? static_kinds[count] : direct_kinds[count];
}
