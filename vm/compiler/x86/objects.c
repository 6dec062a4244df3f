/* Loads and stores, and the fast paths of allocation and of locking. Those follow `mutator_try_allocate`,
 * `monitor_try_enter` and `monitor_try_exit` step for step. */
#include "vm/compiler/x86/emitter.h"

#include "vm/compiler/x86/stubs.h"
#include "vm/heap/heap.h"
#include "vm/runtime/monitor.h"

/* An element is at 8 * array + size * index. One address has room for only one scale, so the scratch register takes
 * array * (8 / size) + index first. A loop has the array's address instead. */
struct x86_operand access_operand(struct emitter *emitter, const struct node *node) {
    int base = input_register(node, 0);
    if (node->kind == NODE_length)
        return field(4, base, ARRAY_LENGTH_OFFSET);
    unsigned size_bytes = 1U << type_size_shift(node->access.type);
    int32_t offset_bytes = node->access.offset_bytes;
    const struct node *index = access_index(node);
    unsigned scale = index != NULL && index->type == TYPE_INT ? size_bytes : 1;
    int index_register = index == NULL ? NO_REGISTER : input_register(node, 1);
    if (index != NULL && index_register == NO_REGISTER)
        offset_bytes += (int32_t)(node_integer(index) * scale);
    if (node->inputs[0]->type == TYPE_LONG)
        return indexed(size_bytes, base, index_register, scale, offset_bytes);
    if (index_register == NO_REGISTER)
        return field(size_bytes, base, offset_bytes);
    if (scale == 1)
        return indexed(size_bytes, input_register(node, 1), base, OBJECT_ALIGN_BYTES, offset_bytes);
    EMIT(emitter, LEA, r64(SCRATCH), indexed(8, input_register(node, 1), base, OBJECT_ALIGN_BYTES / scale, 0));
    return indexed(size_bytes, NO_REGISTER, SCRATCH, scale, offset_bytes);
}

static ZydisMnemonic move_of(enum type type) {
    return type == TYPE_FLOAT ? ZYDIS_MNEMONIC_MOVSS : type == TYPE_DOUBLE ? ZYDIS_MNEMONIC_MOVSD : ZYDIS_MNEMONIC_MOV;
}

void emit_memory_load(struct emitter *emitter, const struct node *node) {
    enum type type = node->kind == NODE_length ? TYPE_INT : node->access.type;
    if (type == TYPE_REF) {
        emit_reference_load(emitter, node);
        return;
    }
    ZydisMnemonic mnemonic = type == TYPE_CHAR    ? ZYDIS_MNEMONIC_MOVZX
                             : type != node->type ? ZYDIS_MNEMONIC_MOVSX
                                                  : move_of(type);
    ASSEMBLE(&emitter->assembler, mnemonic, reg(result_register(node), width_of(type)), access_operand(emitter, node));
}

static void emit_fence(struct emitter *emitter) {
    EMIT_LOCKED(emitter, ADD, at(4, RSP, -(int)sizeof(void *)), imm(0));
}

void emit_memory_store(struct emitter *emitter, const struct node *node) {
    if (node->access.type == TYPE_REF) {
        emit_reference_store(emitter, node);
    } else {
        struct x86_operand target = access_operand(emitter, node),
                           value = input_operand(emitter, node, node->input_count - 1);
        if (value.kind == X86_IMMEDIATE)
            value.value = target.size_bytes == 1   ? (int8_t)value.value
                          : target.size_bytes == 2 ? (int16_t)value.value
                                                   : value.value;
        else
            value.size_bytes = target.size_bytes;
        ASSEMBLE(&emitter->assembler, move_of(node->access.type), target, value);
    }
    if (node->access.flags & ACCESS_VOLATILE)
        emit_fence(emitter);
}

void emit_atomic(struct emitter *emitter, const struct node *node) {
    unsigned size_bytes = width_of(node->inputs[2]->type);
    struct x86_operand target =
        indexed(size_bytes, input_register(node, 1), input_register(node, 0), OBJECT_ALIGN_BYTES, 0);
    emit_move_to_register(emitter, result_register(node), input_location(node, 2));
    if (node->kind == NODE_fetch_and_add) {
        EMIT_LOCKED(emitter, XADD, target, reg(result_register(node), size_bytes));
        return;
    }
    EMIT_LOCKED(emitter, CMPXCHG, target, input_operand(emitter, node, 3));
    EMIT(emitter, SETZ, reg(RAX, 1));
    EMIT(emitter, MOVZX, r32(RAX), reg(RAX, 1));
}

void emit_class_index(struct emitter *emitter, int to, int object) {
    EMIT(emitter, MOV, r32(to), field(4, object, offsetof(struct object, status)));
    EMIT(emitter, SHR, r32(to), imm(STATUS_CLASS_SHIFT));
}

void emit_class_of(struct emitter *emitter, int to, int index) {
    int table = to == index ? SCRATCH : to;
    emit_address(emitter, table, class_table);
    EMIT(emitter, MOV, r64(to), indexed(8, table, index, sizeof *class_table, 0));
}

/* An immediate, or the temporary once `emit_allocation` has filled it. */
static struct x86_operand allocation_size(const struct node *node) {
    if (node->kind == NODE_new)
        return imm(node->bound->instance_bytes);
    if (input_register(node, 0) != NO_REGISTER)
        return r64(temporary(node));
    return imm((int64_t)layout_array_bytes(&layout_table[node->bound->index], (uint32_t)node->inputs[0]->bits));
}

/* The bump region is full, or the collector has none: take a cell from the list of that size, or ask the runtime. */
static void emit_cell_allocation(struct emitter *emitter, const struct deferred *deferred) {
    const struct node *node = deferred->node;
    int result = result_register(node);
    struct x86_operand size = allocation_size(node), list = THREAD_FIELD(mutator.cells[0]);
    uint32_t slow = new_label(emitter);
    enum { LIST_SHIFT = OBJECT_ALIGN_SHIFT - 2 }; /* from a size to its list's offset */
    if (size.kind == X86_REGISTER) {
        EMIT(emitter, CMP, size, imm(CELL_MAX_BYTES));
        skip(emitter, IF_ABOVE, slow);
        EMIT(emitter, SHR, size, imm(LIST_SHIFT));
        list = indexed(4, THREAD, size.base, 1, list.value);
    } else {
        list.value += size.value >> LIST_SHIFT;
    }
    if (size.kind == X86_REGISTER || size.value <= CELL_MAX_BYTES) {
        EMIT(emitter, MOV, r32(result), list);
        EMIT(emitter, SHL, r64(result), imm(OBJECT_ALIGN_SHIFT));
        skip(emitter, IF_EQUAL, slow);
        EMIT(emitter, MOV, r32(SCRATCH), at(4, result, offsetof(struct object, hash)));
        EMIT(emitter, MOV, list, r32(SCRATCH));
        if (size.kind == X86_REGISTER)
            EMIT(emitter, SHL, size, imm(LIST_SHIFT));
        EMIT(emitter, ADD, THREAD_FIELD(mutator.cell_bytes), size);
        if (node->kind == NODE_new && size.value > (int64_t)sizeof(struct object))
            EMIT(emitter, MOV, at(4, result, ARRAY_LENGTH_OFFSET), imm(0));
        jump(emitter, ALWAYS, deferred->other);
    }
    bind(emitter, slow);
    EMIT(emitter, PUSH, imm(node->bound->index));
    EMIT(emitter, PUSH,
         node->kind == NODE_new      ? imm(0)
         : size.kind == X86_REGISTER ? r64(input_register(node, 0))
                                     : imm(node_integer(node->inputs[0])));
    assemble_call(&emitter->assembler, stub_compiled_allocate_at_once);
    EMIT(emitter, MOV, r32(result), r32(SCRATCH));
    EMIT(emitter, TEST, r32(result), r32(result));
    jump(emitter, IF_NOT_EQUAL, deferred->resume);
    emit_slow_path(emitter, deferred);
}

void emit_allocation(struct emitter *emitter, const struct node *node) {
    if (node->kind == NODE_new_multi || !node->allocates_inline) {
        emit_slow_call(emitter, node);
        return;
    }
    struct deferred slow = *defer(emitter, node, emit_cell_allocation);
    const struct layout *layout = &layout_table[node->bound->index];
    int result = result_register(node);
    struct x86_operand size = allocation_size(node);

    if (size.kind == X86_REGISTER) {
        EMIT(emitter, LEA, size,
             indexed(8, NO_REGISTER, input_register(node, 0), 1U << layout->element_shift,
                     layout->base_bytes + OBJECT_ALIGN_BYTES - 1));
        EMIT(emitter, AND, size, imm(-OBJECT_ALIGN_BYTES));
        EMIT(emitter, TEST, r32(input_register(node, 0)), r32(input_register(node, 0)));
        jump(emitter, IF_SIGN, slow.entry);
    }
    EMIT(emitter, MOV, r64(result), THREAD_FIELD(mutator.top));
    EMIT(emitter, LEA, r64(SCRATCH),
         size.kind == X86_REGISTER ? indexed(8, result, size.base, 1, 0) : at(8, result, size.value));
    EMIT(emitter, CMP, r64(SCRATCH), THREAD_FIELD(mutator.limit));
    jump(emitter, IF_ABOVE, slow.entry);
    EMIT(emitter, MOV, THREAD_FIELD(mutator.top), r64(SCRATCH));
    bind(emitter, slow.other);
    uint32_t status = node->bound->index << STATUS_CLASS_SHIFT;
    if (status > INT32_MAX)
        EMIT(emitter, MOV, r32(SCRATCH), imm((int32_t)status));
    EMIT(emitter, MOV, at(8, result, 0), status > INT32_MAX ? r64(SCRATCH) : imm(status));
    if (node->kind == NODE_new_array)
        EMIT(emitter, MOV, at(4, result, ARRAY_LENGTH_OFFSET), input_operand(emitter, node, 0));
    EMIT(emitter, SHR, r64(result), imm(OBJECT_ALIGN_SHIFT));
    bind(emitter, slow.resume);
}

/* The scratch register holds the lock stack's count. */
static struct x86_operand lock_entry(int from_top) {
    return indexed(4, THREAD, SCRATCH, sizeof(narrow_ref),
                   (int)offsetof(struct thread, locks.objects) - from_top * (int)sizeof(narrow_ref));
}

/* A lock that threads wait for stays inflated, so that case is spared the cost of the general slow path. */
static void emit_inflated_lock(struct emitter *emitter, const struct deferred *deferred) {
    EMIT(emitter, PUSH, r64(input_register(deferred->node, 0)));
    EMIT(emitter, PUSH, r64(input_register(deferred->node, 0)));
    assemble_call(&emitter->assembler, deferred->node->kind == NODE_lock ? stub_enter_inflated : stub_exit_inflated);
    EMIT(emitter, TEST, r32(SCRATCH), r32(SCRATCH));
    jump(emitter, IF_NOT_EQUAL, deferred->resume);
    emit_slow_path(emitter, deferred);
}

static void emit_recursive_lock(struct emitter *emitter, const struct deferred *deferred) {
    uint32_t slow = new_label(emitter);
    EMIT(emitter, LEA, r32(RAX), at(8, SCRATCH, -1));
    EMIT(emitter, CMP, r32(RAX), imm(LOCK_STACK_DEPTH - 1));
    skip(emitter, IF_NOT_BELOW, slow); /* It is empty, or full. */
    EMIT(emitter, CMP, lock_entry(1), r32(input_register(deferred->node, 0)));
    jump(emitter, IF_EQUAL, deferred->other);
    bind(emitter, slow);
    emit_inflated_lock(emitter, deferred);
}

void emit_lock(struct emitter *emitter, const struct node *node) {
    struct deferred slow = *defer(emitter, node, emit_recursive_lock);
    struct x86_operand status = field(4, input_register(node, 0), offsetof(struct object, status));
    EMIT(emitter, MOV, r32(SCRATCH), THREAD_FIELD(locks.count));
    EMIT(emitter, CMP, r32(SCRATCH), imm(LOCK_STACK_DEPTH));
    jump(emitter, IF_EQUAL, slow.entry);
    EMIT(emitter, MOV, r32(RAX), status);
    EMIT(emitter, TEST, reg(RAX, 1), imm(STATUS_LOCK_MASK));
    jump(emitter, IF_NOT_EQUAL, slow.entry);
    EMIT(emitter, LEA, r32(temporary(node)), at(8, RAX, LOCK_LIGHT));
    EMIT_LOCKED(emitter, CMPXCHG, status, r32(temporary(node)));
    jump(emitter, IF_NOT_EQUAL, slow.entry);
    bind(emitter, slow.other);
    EMIT(emitter, MOV, lock_entry(0), r32(input_register(node, 0)));
    EMIT(emitter, INC, THREAD_FIELD(locks.count));
    bind(emitter, slow.resume);
}

void emit_unlock(struct emitter *emitter, const struct node *node) {
    struct deferred slow = *defer(emitter, node, emit_inflated_lock);
    struct x86_operand object = r32(input_register(node, 0)),
                       status = field(4, object.base, offsetof(struct object, status));
    uint32_t is_last = new_label(emitter), pop = new_label(emitter);
    EMIT(emitter, MOV, r32(SCRATCH), THREAD_FIELD(locks.count));
    EMIT(emitter, CMP, lock_entry(1), object);
    jump(emitter, IF_NOT_EQUAL, slow.entry);
    EMIT(emitter, CMP, r32(SCRATCH), imm(1));
    jump(emitter, IF_BELOW, slow.entry);
    skip(emitter, IF_EQUAL, is_last);
    EMIT(emitter, CMP, lock_entry(2), object);
    if (node->must_fence) {
        skip(emitter, IF_NOT_EQUAL, is_last);
        emit_fence(emitter);
    }
    skip(emitter, node->must_fence ? ALWAYS : IF_EQUAL, pop);
    bind(emitter, is_last);
    EMIT(emitter, MOV, r32(temporary(node)), status);
    EMIT(emitter, AND, r32(temporary(node)), imm(~STATUS_LOCK_MASK));
    EMIT(emitter, LEA, r32(RAX), at(8, temporary(node), LOCK_LIGHT));
    EMIT_LOCKED(emitter, CMPXCHG, status, r32(temporary(node)));
    jump(emitter, IF_NOT_EQUAL, slow.entry);
    bind(emitter, pop);
    EMIT(emitter, DEC, THREAD_FIELD(locks.count));
    bind(emitter, slow.resume);
}

void emit_constructed(struct emitter *emitter, const struct node *node) {
    struct deferred slow = *defer(emitter, node, emit_slow_path);
    emit_class_index(emitter, SCRATCH, input_register(node, 0));
    emit_class_of(emitter, temporary(node), SCRATCH);
    EMIT(emitter, CMP, at(1, temporary(node), offsetof(struct class, has_finalizer)), imm(0));
    jump(emitter, IF_NOT_EQUAL, slow.entry);
    bind(emitter, slow.resume);
}
