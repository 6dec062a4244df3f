/* Choosing the ops for each instruction; here, for those that name nothing. */
#include "vm/interp/binder/draft.h"

#include "vm/heap/access.h"
#include "vm/library/known.h"

#include <stdlib.h>

/* A call checks only where the new frame starts, and may write a whole list of arguments past the caller's end. */
enum { UNCHECKED_FRAME_SLOTS = STACK_SLACK_BYTES / sizeof(union value) / 2 };
enum { WARM_LOOP_TURNS = 4 };

/* clang-format off */
#define INTEGER_ROW(t, k) {                                                                                     \
    [OPERATION_ADD] = DO_##t##add##k, [OPERATION_MUL] = DO_##t##mul##k, [OPERATION_DIV] = DO_##t##div##k,       \
    [OPERATION_REM] = DO_##t##rem##k, [OPERATION_SHL] = DO_##t##shl##k, [OPERATION_SHR] = DO_##t##shr##k,       \
    [OPERATION_USHR] = DO_##t##ushr##k, [OPERATION_AND] = DO_##t##and##k, [OPERATION_OR] = DO_##t##or##k,       \
    [OPERATION_XOR] = DO_##t##xor##k, [OPERATION_SUB] = DO_##t##sub, [OPERATION_NEG] = DO_##t##neg}
#define FLOATING_ROW(t) {                                                                                       \
    [OPERATION_ADD] = DO_##t##add, [OPERATION_SUB] = DO_##t##sub, [OPERATION_MUL] = DO_##t##mul,                \
    [OPERATION_DIV] = DO_##t##div, [OPERATION_REM] = DO_##t##rem, [OPERATION_NEG] = DO_##t##neg}
#define INTEGER_TESTS(t, k) {[RELATION_EQ] = DO_if_##t##eq##k, [RELATION_NE] = DO_if_##t##ne##k,                \
                             [RELATION_LT] = DO_if_##t##lt##k, [RELATION_GE] = DO_if_##t##ge##k}
#define FLOATING_TESTS(t) {[RELATION_EQ] = DO_if_##t##eq, [RELATION_NE] = DO_if_##t##ne,                        \
                           [RELATION_LT] = DO_if_##t##lt, [RELATION_NOT_LT] = DO_if_##t##nlt,                   \
                           [RELATION_LE] = DO_if_##t##le, [RELATION_NOT_LE] = DO_if_##t##nle}

static const uint16_t arithmetic_kinds[TYPE_LIMIT][OPERATION_LIMIT] = {
    [TYPE_INT] = INTEGER_ROW(i, ), [TYPE_LONG] = INTEGER_ROW(l, ),
    [TYPE_FLOAT] = FLOATING_ROW(f), [TYPE_DOUBLE] = FLOATING_ROW(d)};
static const uint16_t constant_arithmetic_kinds[TYPE_LIMIT][OPERATION_LIMIT] = {
    [TYPE_INT] = INTEGER_ROW(i, _k), [TYPE_LONG] = INTEGER_ROW(l, _k)};
static const uint16_t test_kinds[TYPE_LIMIT][RELATION_LIMIT] = {
    [TYPE_INT] = INTEGER_TESTS(i, ), [TYPE_REF] = INTEGER_TESTS(i, ), [TYPE_LONG] = INTEGER_TESTS(l, ),
    [TYPE_FLOAT] = FLOATING_TESTS(f), [TYPE_DOUBLE] = FLOATING_TESTS(d)};
static const uint16_t constant_test_kinds[TYPE_LIMIT][RELATION_LIMIT] = {
    [TYPE_INT] = INTEGER_TESTS(i, _k), [TYPE_LONG] = INTEGER_TESTS(l, _k)};
static const uint16_t zero_test_kinds[RELATION_LIMIT] = {[RELATION_EQ] = DO_if_zero, [RELATION_NE] = DO_if_nonzero};
static const uint16_t conversion_kinds[TYPE_LIMIT][TYPE_LIMIT] = { /* from, to */
    [TYPE_INT] = {[TYPE_LONG] = DO_i2l, [TYPE_FLOAT] = DO_i2f, [TYPE_DOUBLE] = DO_i2d,
                  [TYPE_BYTE] = DO_i2b, [TYPE_CHAR] = DO_i2c, [TYPE_SHORT] = DO_i2s},
    [TYPE_LONG] = {[TYPE_INT] = DO_l2i, [TYPE_FLOAT] = DO_l2f, [TYPE_DOUBLE] = DO_l2d},
    [TYPE_FLOAT] = {[TYPE_INT] = DO_f2i, [TYPE_LONG] = DO_f2l, [TYPE_DOUBLE] = DO_f2d},
    [TYPE_DOUBLE] = {[TYPE_INT] = DO_d2i, [TYPE_LONG] = DO_d2l, [TYPE_FLOAT] = DO_d2f}};
static const uint16_t load_kinds[TYPE_LIMIT] = {
    [TYPE_BYTE] = DO_load_i8, [TYPE_CHAR] = DO_load_u16, [TYPE_SHORT] = DO_load_i16, [TYPE_INT] = DO_load_32,
    [TYPE_FLOAT] = DO_load_32, [TYPE_LONG] = DO_load_64, [TYPE_DOUBLE] = DO_load_64, [TYPE_REF] = DO_load_32};
static const uint16_t store_kinds_by_size[] = {DO_store_8, DO_store_16, DO_store_32, DO_store_64};
/* For the instructions that are always one op. */
static const uint16_t plain_kinds[INSN_KIND_LIMIT] = {
    [INSN_throw] = DO_throw, [INSN_catch] = DO_catch, [INSN_array_length] = DO_length, [INSN_lock] = DO_lock,
    [INSN_unlock] = DO_unlock, [INSN_null_check] = DO_null_check, [INSN_constructed] = DO_constructed,
    [INSN_abstract] = DO_abstract};
/* clang-format on */

uint16_t scratch_slot(struct draft *draft, uint32_t number) {
    uint32_t slot = draft->translation->slot_count + number;
    if (slot >= draft->frame_slots)
        draft->frame_slots = slot + 1;
    return (uint16_t)slot;
}

struct draft_op *add_op(struct draft *draft, enum op_kind kind, uint16_t written, const struct operand *inputs) {
    const struct op_info *info = &op_infos[kind];
    struct op op = {0};
    if (info->first_read != 0)
        op.slots[0] = written;
    for (unsigned i = 0; i < info->read_count; i++) {
        uint16_t slot = inputs[i].is_constant ? scratch_slot(draft, i) : inputs[i].slot;
        add_move(draft, slot, inputs[i]);
        op.slots[info->first_read + i] = slot;
    }
    struct draft_op *added = VECTOR_ADD(&draft->ops);
    *added = (struct draft_op){.op = op, .kind = kind, .written = written, .insn = draft->insn};
    return added;
}

struct draft_op *add_to_label(struct draft *draft, enum op_kind kind, uint32_t label, const struct operand *inputs) {
    struct draft_op *op = add_op(draft, kind, NO_SLOT, inputs);
    op->label = label;
    return op;
}

void add_move(struct draft *draft, uint16_t slot, struct operand from) {
    if (!from.is_constant && from.slot != slot)
        add_op(draft, DO_move, slot, &from);
    else if (from.is_constant && from.bits <= UINT32_MAX)
        add_op(draft, DO_const32, slot, NULL)->op.constant = (int32_t)from.bits;
    else if (from.is_constant)
        add_op(draft, DO_const64, slot, NULL)->op.wide_constant = from.bits;
}

void make_detour(struct draft *draft, size_t start) {
    for (size_t i = start; i < draft->ops.count; i++) {
        draft->ops.items[i].is_cold = true;
        VECTOR_PUSH(&draft->detours, draft->ops.items[i]);
    }
    draft->ops.count = start;
}

static bool is_profiling(const struct draft *draft) {
    return draft->plan->tier == TIER_PROFILING;
}

static uint32_t *counter(const struct draft *draft, uint32_t number) {
    return &draft->plan->profile->counters[draft->insn->counters + number];
}

void add_class_counter(struct draft *draft) {
    const struct insn *insn = draft->insn;
    if (is_profiling(draft) && insn_counter_count(draft->translation, insn) != 0 && !insn->inputs[0].is_constant)
        add_op(draft, DO_count_class, NO_SLOT, insn->inputs)->op.classes = (struct class_profile *)counter(draft, 0);
}

static int64_t integer_value(struct operand constant) {
    return constant.type == TYPE_LONG ? (int64_t)constant.bits : (int32_t)constant.bits;
}

/* Adds the form of an integer operation that holds its second input, if that is a constant that fits. */
static bool add_with_constant(struct draft *draft) {
    const struct insn *insn = draft->insn;
    enum operation operation = insn->operation;
    if (insn->input_count != 2 || type_is_floating(insn->result_type))
        return false;
    int position = operation_commutes(operation) && insn->inputs[0].is_constant ? 0 : 1;
    int64_t constant = integer_value(insn->inputs[position]);
    if (!insn->inputs[position].is_constant || constant <= INT32_MIN || constant > INT32_MAX ||
        (insn->kind == INSN_division && constant == 0))
        return false;
    enum op_kind kind =
        constant_arithmetic_kinds[insn->result_type][operation == OPERATION_SUB ? OPERATION_ADD : operation];
    add_op(draft, kind, insn->result, &insn->inputs[1 - position])->op.constant =
        (int32_t)(operation == OPERATION_SUB ? -constant : constant);
    return true;
}

static enum op_kind comparison_kind(const struct insn *insn) {
    if (insn->inputs[0].type == TYPE_LONG)
        return DO_lcmp;
    if (insn->inputs[0].type == TYPE_FLOAT)
        return insn->unordered < 0 ? DO_fcmpl : DO_fcmpg;
    return insn->unordered < 0 ? DO_dcmpl : DO_dcmpg;
}

static bool is_back_edge(const struct draft *draft, uint32_t target) {
    const struct translation *translation = draft->translation;
    const struct block *block = &translation->blocks.items[target];
    return translation->insns.items[block->first].kind == INSN_loop_head && block->bci <= draft->insn->bci &&
           draft->insn >= &translation->insns.items[translation->blocks.items[0].count];
}

static void add_jump(struct draft *draft, uint32_t target) {
    add_to_label(draft, DO_jump, target, NULL)->is_back_edge = is_back_edge(draft, target);
}

/* The label to branch to for that successor. Profiling code goes by way of a counter. */
static uint32_t edge_label(struct draft *draft, uint32_t successor) {
    uint32_t target = insn_successor(draft->insn, successor);
    if (!is_profiling(draft))
        return target;
    uint32_t label = draft_new_label(draft);
    size_t start = draft->ops.count;
    add_to_label(draft, DO_label, label, NULL);
    add_to_label(draft, DO_count_jump, target, NULL)->op.counter = counter(draft, successor);
    make_detour(draft, start);
    return label;
}

static void exchange(struct operand inputs[2], enum relation *relation) {
    struct operand left = inputs[0];
    inputs[0] = inputs[1];
    inputs[1] = left;
    *relation = relation_mirrored(*relation);
}

/* Integers have ops only for EQ, NE, LT and GE. */
static void lower_branch(struct draft *draft) {
    const struct insn *insn = draft->insn;
    struct operand inputs[2] = {insn->inputs[0], insn->inputs[1]};
    enum relation relation = insn->relation;
    enum type type = inputs[0].type;
    bool is_floating = type_is_floating(type);
    if (!is_floating && inputs[0].is_constant)
        exchange(inputs, &relation);
    int64_t constant = integer_value(inputs[1]);
    bool is_reversed = !is_floating && (relation == RELATION_GT || relation == RELATION_LE);
    const uint16_t *kinds = test_kinds[type];
    if (!is_floating && inputs[1].is_constant && constant >= INT16_MIN && constant < INT16_MAX) {
        bool tests_zero = constant == 0 && type != TYPE_LONG && (relation == RELATION_EQ || relation == RELATION_NE);
        kinds = tests_zero ? zero_test_kinds : constant_test_kinds[type];
        constant += is_reversed;
        relation = !is_reversed ? relation : relation == RELATION_GT ? RELATION_GE : RELATION_LT;
    } else if (is_reversed) {
        exchange(inputs, &relation);
    }
    struct draft_op *test = add_to_label(draft, kinds[relation], edge_label(draft, 0), inputs);
    test->opposite = kinds[relation_negated(relation, is_floating)];
    test->is_back_edge = !is_profiling(draft) && is_back_edge(draft, insn->target);
    if (kinds == constant_test_kinds[type])
        test->op.small_constant = (int16_t)constant;
    if (is_profiling(draft))
        add_op(draft, DO_count, NO_SLOT, NULL)->op.counter = counter(draft, 1);
    add_jump(draft, insn->otherwise);
}

static void lower_switch(struct draft *draft) {
    const struct insn *insn = draft->insn;
    uint32_t count = insn->case_count, *labels = DRAFT_ARRAY(draft, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        labels[i] = edge_label(draft, i);
    bool is_dense = (int64_t)insn->cases[count - 1].key - insn->cases[0].key == count - 1;
    add_to_label(draft, is_dense ? DO_switch_table : DO_switch_search, edge_label(draft, count), insn->inputs)
        ->case_labels = labels;
}

static void lower_entry(struct draft *draft) {
    add_op(draft, DO_poll, NO_SLOT, NULL);
    add_op(draft, DO_check_stack, NO_SLOT, NULL); /* `draft_lower` completes it. */
    if (is_profiling(draft))
        add_op(draft, DO_profile_entry, NO_SLOT, NULL)->op.profile = draft->plan->profile;
    else if (draft->plan->tier == TIER_FIRST && draft->translation->method->info->code != NULL)
        add_op(draft, DO_count_entry, NO_SLOT, NULL)->op.countdown = draft->plan->countdown;
}

/* Hot code goes on counting a loop that has hardly run, since what is in it may be unresolved. */
static bool is_loop_counted(const struct draft *draft) {
    const struct threaded_code *previous = draft->plan->previous;
    if (previous == NULL)
        return draft->plan->tier == TIER_FIRST;
    const struct loop_entry *loop = &previous->loops[draft->loops.count];
    return loop->is_counted && draft->plan->countdown != INT32_MAX &&
           op_at(code_first_op(&previous->code), loop->offset_bytes)->count < WARM_LOOP_TURNS;
}

static void lower_loop_head(struct draft *draft, uint32_t block) {
    bool is_counted = is_loop_counted(draft);
    VECTOR_PUSH(&draft->loops, (struct draft_loop){block, is_counted});
    add_op(draft, DO_poll, NO_SLOT, NULL);
    if (is_counted)
        add_op(draft, DO_count_loop, NO_SLOT, NULL)->op.countdown = draft->plan->countdown;
    if (is_profiling(draft)) {
        struct op *op = &add_op(draft, DO_profile_loop, NO_SLOT, NULL)->op;
        op->insn = (uint32_t)(draft->insn - draft->translation->insns.items);
        op->counter = counter(draft, 0);
        op->profile = draft->plan->profile;
    }
}

static void lower_array_store(struct draft *draft) {
    const struct insn *insn = draft->insn;
    uint32_t barriers = heap_barriers.kinds;
    enum op_kind kind = insn->element_type != TYPE_REF  ? store_kinds_by_size[type_size_shift(insn->element_type)]
                        : barriers == 0                 ? DO_store_plain
                        : barriers == BARRIER_CARD_MARK ? DO_store_card
                                                        : DO_store_ref;
    add_class_counter(draft);
    struct op *op = &add_op(draft, kind, NO_SLOT, insn->inputs)->op;
    if (kind == DO_store_8)
        op->boolean_array_index = (uint16_t)known.arrays[TYPE_BOOLEAN]->index;
}

static void lower_insn(struct draft *draft, uint32_t block) {
    const struct insn *insn = draft->insn;
    struct method *method = draft->translation->method;
    switch (insn->kind) {
    case INSN_entry:
        lower_entry(draft);
        break;
    case INSN_loop_head:
        lower_loop_head(draft, block);
        break;
    case INSN_jump:
        add_jump(draft, insn->target);
        break;
    case INSN_branch:
        lower_branch(draft);
        break;
    case INSN_switch:
        lower_switch(draft);
        break;
    case INSN_return:
        add_op(draft,
               insn->input_count == 0                ? DO_return_void
               : method->result_type == TYPE_BOOLEAN ? DO_return_boolean
                                                     : DO_return_value,
               NO_SLOT, insn->inputs);
        break;
    case INSN_move:
        add_move(draft, insn->result, insn->inputs[0]);
        break;
    case INSN_arithmetic:
    case INSN_division:
        if (!add_with_constant(draft))
            add_op(draft, arithmetic_kinds[insn->result_type][insn->operation], insn->result, insn->inputs);
        break;
    case INSN_convert:
        add_op(draft, conversion_kinds[insn->inputs[0].type][insn->element_type], insn->result, insn->inputs);
        break;
    case INSN_compare:
        add_op(draft, comparison_kind(insn), insn->result, insn->inputs);
        break;
    case INSN_array_load:
        add_op(draft,
               insn->element_type == TYPE_REF && (heap_barriers.kinds & (BARRIER_CALL_READ | BARRIER_LOAD))
                   ? DO_load_ref
                   : load_kinds[insn->element_type],
               insn->result, insn->inputs);
        break;
    case INSN_array_store:
        lower_array_store(draft);
        break;
    case INSN_call:
        lower_call(draft);
        break;
    case INSN_native:
        add_op(draft, DO_native, insn->result != NO_SLOT ? insn->result : scratch_slot(draft, 0), NULL)->op.method =
            method;
        break;
    case INSN_keep: /* An interpreted frame keeps its locals anyway. */
        break;
    default:
        if (plain_kinds[insn->kind] != 0)
            add_op(draft, plain_kinds[insn->kind], insn->result, insn->inputs);
        else
            lower_member_use(draft);
    }
}

static void lower_block(struct draft *draft, const struct block *block) {
    uint32_t number = (uint32_t)(block - draft->translation->blocks.items);
    const struct insn *first = &draft->translation->insns.items[block->first], *last = first + block->count - 1;
    size_t start = draft->ops.count;
    draft->insn = first;
    draft->is_block_cold = first->kind == INSN_catch || last->kind == INSN_throw;
    add_to_label(draft, DO_label, number, NULL);
    for (; draft->insn <= last; draft->insn++)
        lower_insn(draft, number);
    for (size_t i = start; draft->is_block_cold && number != 0 && i < draft->ops.count; i++)
        draft->ops.items[i].is_cold = true;
}

static int compare_blocks(const void *left, const void *right) {
    const struct block *a = *(const struct block *const *)left, *b = *(const struct block *const *)right;
    return a->order != b->order ? (a->order > b->order) - (a->order < b->order) : (a > b) - (a < b);
}

/* The blocks go in bytecode order, which their author chose with the loops in mind. */
void draft_lower(struct draft *draft) {
    size_t count = draft->translation->blocks.count;
    const struct block **blocks = DRAFT_ARRAY(draft, const struct block *, count);
    for (size_t i = 0; i < count; i++)
        blocks[i] = &draft->translation->blocks.items[i];
    if (count > 2)
        qsort(blocks, count, sizeof *blocks, compare_blocks);
    for (size_t i = 0; i < count; i++)
        lower_block(draft, blocks[i]);
    for (size_t i = 0; i < draft->detours.count; i++)
        VECTOR_PUSH(&draft->ops, draft->detours.items[i]);

    struct draft_op *check = draft->ops.items;
    while (check->kind != DO_check_stack)
        check++;
    check->op.size_bytes = draft->frame_slots * sizeof(union value);
    if (draft->frame_slots <= UNCHECKED_FRAME_SLOTS) {
        check->kind = DO_label;
        check->label = draft_new_label(draft);
    }
}
