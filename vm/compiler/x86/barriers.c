/* The fast paths of <midden/barrier.h>, from the kinds that the collector declares. Each test here that cannot rule a
 * slow path out calls the C function of that header, through a stub that keeps every register, and that makes the test
 * again. No safepoint falls between an access and its barriers. */
#include "vm/compiler/x86/emitter.h"

#include "vm/compiler/x86/stubs.h"
#include "vm/heap/access.h"
#include "vm/thread/thread.h"

/* Leaves the slot's address in `to`. */
static void emit_slot_address(struct emitter *emitter, int to, const struct node *node) {
    struct x86_operand slot = access_operand(emitter, node);
    slot.size_bytes = 8;
    EMIT(emitter, LEA, r64(to), slot);
}

/* The slot's address is in the scratch register. */
static void call_barrier(struct emitter *emitter, stub *function, struct x86_operand holder, struct x86_operand value) {
    EMIT(emitter, PUSH, holder);
    EMIT(emitter, PUSH, value);
    assemble_call(&emitter->assembler, function);
}

static void test_flag(struct emitter *emitter, const bool *flag, uint32_t if_set) {
    EMIT(emitter, CMP, absolute(1, flag), imm(0));
    jump(emitter, IF_NOT_EQUAL, if_set);
}

/* The reference is in `deferred->reg`, which may be the scratch register. */
static void emit_healing(struct emitter *emitter, const struct deferred *deferred) {
    int value = deferred->reg;
    if (value != SCRATCH) {
        EMIT(emitter, MOV, r32(SCRATCH), r32(value));
        EMIT(emitter, SHR, r32(SCRATCH), imm(heap_barriers.region_shift - OBJECT_ALIGN_SHIFT));
        EMIT(emitter, ADD, r64(SCRATCH), absolute(8, &heap_barriers.collection_set));
        EMIT(emitter, CMP, at(1, SCRATCH, 0), imm(0));
        jump(emitter, IF_EQUAL, deferred->resume);
    }
    EMIT(emitter, PUSH, imm(0));
    EMIT(emitter, PUSH, r64(value));
    if (deferred->node->kind == NODE_object)
        emit_address(emitter, SCRATCH, deferred->node->object->root);
    else
        emit_slot_address(emitter, SCRATCH, deferred->node);
    assemble_call(&emitter->assembler, stub_heal);
    EMIT(emitter, MOV, r32(value), r32(SCRATCH));
    jump(emitter, ALWAYS, deferred->resume);
}

static void emit_load_barrier(struct emitter *emitter, const struct node *node, int value) {
    if (!(heap_barriers.kinds & BARRIER_LOAD))
        return;
    struct deferred *slow = defer(emitter, node, emit_healing);
    slow->reg = (int8_t)value;
    test_flag(emitter, &heap_barriers.healing, slow->entry);
    bind(emitter, slow->resume);
}

void emit_root_load(struct emitter *emitter, int to, const struct node *constant) {
    const narrow_ref *root = constant->object->root;
    if (is_within_reach(root)) {
        EMIT(emitter, MOV, r32(to), absolute(4, root));
    } else {
        emit_address(emitter, to, root);
        EMIT(emitter, MOV, r32(to), at(4, to, 0));
    }
    emit_load_barrier(emitter, constant, to);
}

static struct x86_operand stored_operand(const struct node *node, unsigned size_bytes) {
    int value = input_register(node, node->input_count - 1);
    return value == NO_REGISTER ? imm(0) : reg(value, size_bytes);
}

/* Leaves the subject's address in `to`, or jumps if it is a null value. */
static void emit_subject(struct emitter *emitter, const struct node *node, int to, enum barrier_subject subject,
                         uint32_t if_null) {
    if (subject == BARRIER_OF_NONE) {
        EMIT(emitter, XOR, r32(to), r32(to));
    } else if (subject == BARRIER_OF_SLOT) {
        emit_slot_address(emitter, to, node);
    } else if (subject == BARRIER_OF_MUTATOR) {
        EMIT(emitter, LEA, r64(to), at(8, THREAD, offsetof(struct thread, mutator)));
    } else {
        EMIT(emitter, MOV, r32(to),
             subject == BARRIER_OF_HOLDER                              ? r32(input_register(node, 0))
             : subject == BARRIER_OF_VALUE && node->kind == NODE_store ? stored_operand(node, 4)
                                                                       : access_operand(emitter, node));
        EMIT(emitter, SHL, r64(to), imm(OBJECT_ALIGN_SHIFT));
        jump(emitter, IF_EQUAL, if_null);
    }
}

/* `barrier_passes_tests`: goes to the slow path if all pass, and else on from `slow->resume`, which comes next. */
static void emit_tests(struct emitter *emitter, const struct deferred *slow, int spare,
                       const struct barrier_test *tests, unsigned count) {
    for (const struct barrier_test *test = tests; test < tests + count; test++) {
        emit_subject(emitter, slow->node, spare, test->subject, slow->resume);
        if (test->shift != 0)
            EMIT(emitter, SHR, r64(spare), imm(test->shift));
        emit_address(emitter, SCRATCH, (const void *)test->base);
        EMIT(emitter, TEST, indexed(1, SCRATCH, spare, 1, 0), imm((int8_t)test->mask));
        bool is_last = test + 1 == tests + count;
        jump(emitter, test->wants_set == is_last ? IF_NOT_EQUAL : IF_EQUAL, is_last ? slow->entry : slow->resume);
    }
}

static void call_load(struct emitter *emitter, const struct node *node, stub *function) {
    emit_slot_address(emitter, SCRATCH, node);
    call_barrier(emitter, function, r64(input_register(node, 0)), imm(0));
    EMIT(emitter, MOV, r32(result_register(node)), r32(SCRATCH));
}

static void emit_referent_call(struct emitter *emitter, const struct deferred *deferred) {
    call_load(emitter, deferred->node, stub_load_referent);
    jump(emitter, ALWAYS, deferred->resume);
}

static void emit_read_call(struct emitter *emitter, const struct deferred *deferred) {
    call_load(emitter, deferred->node, stub_load);
    jump(emitter, ALWAYS, deferred->other);
}

static void emit_plain_load(struct emitter *emitter, const struct node *node) {
    EMIT(emitter, MOV, r32(result_register(node)), access_operand(emitter, node));
    emit_load_barrier(emitter, node, result_register(node));
}

static void emit_tested_load(struct emitter *emitter, const struct node *node) {
    struct deferred slow = *defer(emitter, node, emit_read_call);
    emit_tests(emitter, &slow, result_register(node), heap_barriers.read_tests, heap_barriers.read_test_count);
    bind(emitter, slow.resume);
    emit_plain_load(emitter, node);
    bind(emitter, slow.other);
}

void emit_reference_load(struct emitter *emitter, const struct node *node) {
    bool may_be_weak = (heap_barriers.kinds & BARRIER_WEAK_LOAD) && (node->access.flags & ACCESS_REFERENT);
    struct deferred weak = may_be_weak ? *defer(emitter, node, emit_referent_call) : (struct deferred){0};
    if (may_be_weak)
        test_flag(emitter, &heap_barriers.marking, weak.entry);
    if (!(heap_barriers.kinds & BARRIER_CALL_READ) || node->inputs[0]->type != TYPE_REF)
        emit_plain_load(emitter, node);
    else if (heap_barriers.read_test_count > 0)
        emit_tested_load(emitter, node);
    else
        call_load(emitter, node, stub_load);
    if (may_be_weak)
        bind(emitter, weak.resume);
}

static void call_store_barrier(struct emitter *emitter, const struct node *node, stub *function) {
    emit_slot_address(emitter, SCRATCH, node);
    call_barrier(emitter, function, r64(input_register(node, 0)), stored_operand(node, 8));
}

static void emit_before_write_call(struct emitter *emitter, const struct deferred *deferred) {
    call_store_barrier(emitter, deferred->node, stub_before_write);
    jump(emitter, ALWAYS, deferred->resume);
}

static void emit_before_write(struct emitter *emitter, const struct node *node, uint32_t kinds) {
    if ((kinds & BARRIER_CALL_WRITE) && heap_barriers.write_test_count == 0) {
        call_store_barrier(emitter, node, stub_before_write);
        return;
    }
    if (!(kinds & (BARRIER_SNAPSHOT | BARRIER_LOG_BIT | BARRIER_CALL_WRITE)))
        return;
    struct deferred slow = *defer(emitter, node, emit_before_write_call);
    if (kinds & BARRIER_SNAPSHOT)
        test_flag(emitter, &heap_barriers.marking, slow.entry);
    if (kinds & BARRIER_LOG_BIT) {
        int bit = temporary(node);
        emit_slot_address(emitter, bit, node);
        EMIT(emitter, SHR, r64(bit), imm(heap_barriers.log_shift));
        EMIT(emitter, MOV, r64(SCRATCH), r64(bit));
        EMIT(emitter, SHR, r64(SCRATCH), imm(3));
        EMIT(emitter, ADD, r64(SCRATCH), absolute(8, &heap_barriers.log_bits));
        EMIT(emitter, MOVZX, r32(SCRATCH), at(1, SCRATCH, 0));
        EMIT(emitter, AND, r32(bit), imm(7));
        EMIT(emitter, BT, r32(SCRATCH), r32(bit));
        jump(emitter, IF_BELOW, slow.entry);
    }
    if (kinds & BARRIER_CALL_WRITE)
        emit_tests(emitter, &slow, temporary(node), heap_barriers.write_tests, heap_barriers.write_test_count);
    bind(emitter, slow.resume);
}

/* Leaves the card's number in the temporary, and the table in the scratch register. */
static struct x86_operand card_operand(struct emitter *emitter, const struct node *node) {
    int card = temporary(node), holder = input_register(node, 0);
    const struct node *index = access_index(node);
    int32_t offset_bytes = node->access.offset_bytes;
    unsigned shift = CARD_SHIFT;
    if (node->inputs[0]->type == TYPE_REF && index == NULL) { /* One instruction, in units of a reference. */
        EMIT(emitter, LEA, r32(card), at(8, holder, offset_bytes >> OBJECT_ALIGN_SHIFT));
        shift -= OBJECT_ALIGN_SHIFT;
    } else if (node->inputs[0]->type == TYPE_REF && index->type == TYPE_INT && input_register(node, 1) != NO_REGISTER) {
        EMIT(emitter, LEA, r64(card),
             indexed(8, input_register(node, 1), holder, OBJECT_ALIGN_BYTES / sizeof(narrow_ref),
                     offset_bytes / (int32_t)sizeof(narrow_ref)));
        shift -= type_size_shift(TYPE_REF);
    } else {
        emit_slot_address(emitter, card, node);
    }
    EMIT(emitter, SHR, r64(card), imm(shift));
    emit_address(emitter, SCRATCH, heap_barriers.card_table.cards);
    return indexed(1, SCRATCH, card, 1, 0);
}

/* After `card_operand`. */
static void emit_dirtying(struct emitter *emitter, const struct node *node) {
    struct x86_operand entry = indexed(1, SCRATCH, temporary(node), 1, 0);
    uint32_t done = new_label(emitter);
    EMIT(emitter, MOV, entry, imm(CARD_DIRTY));
    EMIT(emitter, SHR, r32(entry.index), imm(CARD_GROUP_SHIFT - CARD_SHIFT));
    ptrdiff_t distance_bytes = heap_barriers.card_table.groups - heap_barriers.card_table.cards;
    if (distance_bytes == (int32_t)distance_bytes)
        entry.value = distance_bytes;
    else
        emit_address(emitter, SCRATCH, heap_barriers.card_table.groups);
    EMIT(emitter, CMP, entry, imm(CARD_CLEAN));
    skip(emitter, IF_NOT_EQUAL, done);
    EMIT(emitter, MOV, entry, imm(CARD_DIRTY));
    bind(emitter, done);
}

static void emit_first_dirtying(struct emitter *emitter, const struct deferred *deferred) {
    emit_dirtying(emitter, deferred->node);
    jump(emitter, ALWAYS, deferred->resume);
}

static void emit_card_mark(struct emitter *emitter, const struct node *node) {
    if (!heap_barriers.cleans_cards_in_pauses) {
        card_operand(emitter, node);
        emit_dirtying(emitter, node);
    } else if (stored_value(node)->kind != NODE_constant) {
        struct deferred slow = *defer(emitter, node, emit_first_dirtying);
        EMIT(emitter, CMP, card_operand(emitter, node), imm(CARD_CLEAN));
        jump(emitter, IF_EQUAL, slow.entry);
        bind(emitter, slow.resume);
    }
}

/* The card is clean. */
static void emit_cross_region_test(struct emitter *emitter, const struct deferred *deferred) {
    const struct node *node = deferred->node;
    int value = input_register(node, node->input_count - 1);
    EMIT(emitter, TEST, r32(value), r32(value));
    jump(emitter, IF_EQUAL, deferred->resume);
    emit_slot_address(emitter, temporary(node), node);
    EMIT(emitter, SHR, r64(temporary(node)), imm(OBJECT_ALIGN_SHIFT));
    EMIT(emitter, XOR, r32(temporary(node)), r32(value));
    EMIT(emitter, SHR, r32(temporary(node)), imm(heap_barriers.region_shift - OBJECT_ALIGN_SHIFT));
    jump(emitter, IF_EQUAL, deferred->resume);
    call_store_barrier(emitter, node, stub_remember);
    jump(emitter, ALWAYS, deferred->resume);
}

void emit_reference_store(struct emitter *emitter, const struct node *node) {
    uint32_t kinds =
        heap_barriers.kinds & ~(node->access.flags & ACCESS_TO_FRESH ? heap_barriers.skipped_when_fresh : 0);
    emit_before_write(emitter, node, kinds);
    EMIT(emitter, MOV, access_operand(emitter, node), stored_operand(node, 4));
    if (kinds & BARRIER_CARD_MARK)
        emit_card_mark(emitter, node);
    if ((kinds & BARRIER_CROSS_REGION) && stored_operand(node, 4).kind == X86_REGISTER) {
        struct deferred slow = *defer(emitter, node, emit_cross_region_test);
        EMIT(emitter, CMP, card_operand(emitter, node), imm(CARD_CLEAN));
        jump(emitter, IF_EQUAL, slow.entry);
        bind(emitter, slow.resume);
    }
}
