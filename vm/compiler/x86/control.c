/* Tests, switches and calls. */
#include "vm/compiler/x86/emitter.h"

#include "vm/compiler/ir/values.h"
#include "vm/compiler/x86/stubs.h"
#include "vm/intrinsics/compiled_downcalls.h"
#include "vm/library/known.h"
#include "vm/model/dispatch.h"

enum { MIN_TABLE_CASES = 5, MAX_TABLE_SPARSENESS = 8, MAX_CHAINED_CASES = 3 };

static const uint8_t integer_tests[RELATION_LIMIT] = {
    [RELATION_EQ] = IF_EQUAL,    [RELATION_NE] = IF_NOT_EQUAL,        [RELATION_LT] = IF_LESS,
    [RELATION_GE] = IF_NOT_LESS, [RELATION_GT] = IF_GREATER,          [RELATION_LE] = IF_NOT_GREATER,
    [RELATION_BELOW] = IF_BELOW, [RELATION_NOT_BELOW] = IF_NOT_BELOW,
};

static void compare_integers(struct emitter *emitter, const struct node *node) {
    struct x86_operand left = input_operand(emitter, node, 0), right = input_operand(emitter, node, 1);
    if (left.kind == X86_REGISTER && right.kind == X86_IMMEDIATE && right.value == 0)
        EMIT(emitter, TEST, left, left);
    else
        EMIT(emitter, CMP, left, right);
}

/* An unordered result sets the parity flag, and also reads as "below" and as "equal". */
static void compare_floats(struct emitter *emitter, const struct node *node) {
    ASSEMBLE(&emitter->assembler, node->inputs[0]->type == TYPE_FLOAT ? ZYDIS_MNEMONIC_UCOMISS : ZYDIS_MNEMONIC_UCOMISD,
             input_operand(emitter, node, 1), input_operand(emitter, node, 0));
}

static void test_floats(struct emitter *emitter, const struct node *node, enum relation relation, uint32_t label) {
    compare_floats(emitter, node);
    if (relation == RELATION_EQ) {
        uint32_t unordered = new_label(emitter);
        skip(emitter, IF_PARITY, unordered);
        jump(emitter, IF_EQUAL, label);
        bind(emitter, unordered);
    } else if (relation == RELATION_NE) {
        jump(emitter, IF_PARITY, label);
        jump(emitter, IF_NOT_EQUAL, label);
    } else {
        jump(emitter,
             relation == RELATION_LT       ? IF_ABOVE
             : relation == RELATION_LE     ? IF_NOT_BELOW
             : relation == RELATION_NOT_LT ? IF_NOT_ABOVE
                                           : IF_BELOW,
             label);
    }
}

/* Where a type test goes. One of the two is the label just after it. */
struct outcomes {
    uint32_t pass, fail, after;
};

static void leave_test(struct emitter *emitter, const struct outcomes *outcomes, enum flags_test test, uint32_t label) {
    (label == outcomes->after ? skip : jump)(emitter, test, label);
}

/* As `class_is_subtype`. Sets the flags to "equal" if it is one, unless it has jumped. */
static void test_subtype(struct emitter *emitter, const struct node *node, const struct outcomes *outcomes) {
    const struct class *target =
        node->inputs[1]->kind == NODE_constant ? (const struct class *)node->inputs[1]->bits : NULL;
    int class = temporary(node), wanted = target == NULL ? input_register(node, 1) : SCRATCH;
    emit_class_index(emitter, SCRATCH, input_register(node, 0));
    if (target != NULL && (target->access & ACC_FINAL) && target->component == NULL && target != known.class_class) {
        EMIT(emitter, CMP, r32(SCRATCH), imm(target->index));
        return;
    }
    emit_class_of(emitter, class, SCRATCH);
    struct x86_operand entry = indexed(8, class, SCRATCH, sizeof(struct class *), offsetof(struct class, display));
    if (target != NULL) {
        entry = at(8, class, offsetof(struct class, display) + target->display_slot * sizeof(struct class *));
        emit_address(emitter, SCRATCH, target);
    } else {
        EMIT(emitter, MOVZX, r32(SCRATCH), at(1, wanted, offsetof(struct class, display_slot)));
    }
    EMIT(emitter, CMP, entry, r64(wanted));
    if (target != NULL && target->is_in_display)
        return;
    leave_test(emitter, outcomes, IF_EQUAL, outcomes->pass);
    if (target == NULL) {
        EMIT(emitter, CMP, at(1, wanted, offsetof(struct class, is_in_display)), imm(0));
        leave_test(emitter, outcomes, IF_NOT_EQUAL, outcomes->fail);
    } else if (target->component == NULL) {
        unsigned bit = __builtin_ctzll(class_bit(target));
        EMIT(emitter, TEST, at(1, class, offsetof(struct class, supertype_bits) + bit / 8),
             imm((int8_t)(1 << bit % 8)));
        leave_test(emitter, outcomes, IF_EQUAL, outcomes->fail);
    }
    EMIT(emitter, PUSH, r64(class));
    EMIT(emitter, PUSH, r64(wanted));
    assemble_call(&emitter->assembler,
                  target != NULL && class_is_interface(target) ? stub_search_interfaces : stub_search_supertypes);
    EMIT(emitter, CMP, r32(SCRATCH), imm(1));
}

static void test_type(struct emitter *emitter, const struct node *node, unsigned relation, uint32_t label) {
    bool jumps_on_pass = relation == RELATION_INSTANCE || relation == RELATION_CASTABLE;
    bool passes_null = relation == RELATION_CASTABLE || relation == RELATION_NOT_CASTABLE;
    uint32_t after = new_label(emitter);
    struct outcomes outcomes = {jumps_on_pass ? label : after, jumps_on_pass ? after : label, after};
    if (!node->is_nonnull) {
        EMIT(emitter, TEST, r32(input_register(node, 0)), r32(input_register(node, 0)));
        leave_test(emitter, &outcomes, IF_EQUAL, passes_null ? outcomes.pass : outcomes.fail);
    }
    test_subtype(emitter, node, &outcomes);
    jump(emitter, jumps_on_pass ? IF_EQUAL : IF_NOT_EQUAL, label);
    bind(emitter, after);
}

void emit_test(struct emitter *emitter, const struct node *node, bool is_negated, uint32_t label) {
    unsigned relation = is_negated ? condition_negated(node_condition(node)).relation : node->relation;
    if (relation >= RELATION_LIMIT) {
        test_type(emitter, node, relation, label);
    } else if (type_is_floating(node->inputs[0]->type)) {
        test_floats(emitter, node, relation, label);
    } else {
        compare_integers(emitter, node);
        jump(emitter, integer_tests[relation], label);
    }
}

/* b ^ (mask & (a ^ b)), where the floats are of the type that is compared. */
static void select_floats(struct emitter *emitter, const struct node *node) {
    struct x86_operand mask = r64(FLOATING_SCRATCH), result = r64(result_register(node));
    struct x86_operand other = input_operand(emitter, node, 3);
    emit_move_to_register(emitter, FLOATING_SCRATCH, input_location(node, 0));
    struct x86_operand right = input_operand(emitter, node, 1), predicate = imm(lane_predicate(node->relation));
    if (has_avx())
        assemble_vector(&emitter->assembler, node->type == TYPE_FLOAT ? ZYDIS_MNEMONIC_VCMPSS : ZYDIS_MNEMONIC_VCMPSD,
                        NO_REGISTER, false, (struct x86_operand[4]){mask, mask, right, predicate});
    else
        ASSEMBLE(&emitter->assembler, node->type == TYPE_FLOAT ? ZYDIS_MNEMONIC_CMPSS : ZYDIS_MNEMONIC_CMPSD, mask,
                 right, predicate);
    emit_move_to_register(emitter, result.base, input_location(node, 2));
    EMIT(emitter, XORPS, result, other);
    EMIT(emitter, ANDPS, result, mask);
    EMIT(emitter, XORPS, result, other);
}

void emit_selection(struct emitter *emitter, const struct node *node) {
    static const ZydisMnemonic moves[RELATION_LIMIT] = {
        [RELATION_EQ] = ZYDIS_MNEMONIC_CMOVZ,    [RELATION_NE] = ZYDIS_MNEMONIC_CMOVNZ,
        [RELATION_LT] = ZYDIS_MNEMONIC_CMOVL,    [RELATION_GE] = ZYDIS_MNEMONIC_CMOVNL,
        [RELATION_GT] = ZYDIS_MNEMONIC_CMOVNLE,  [RELATION_LE] = ZYDIS_MNEMONIC_CMOVLE,
        [RELATION_BELOW] = ZYDIS_MNEMONIC_CMOVB, [RELATION_NOT_BELOW] = ZYDIS_MNEMONIC_CMOVNB,
    };
    static const ZydisMnemonic floating_moves[RELATION_LIMIT] = {
        [RELATION_LT] = ZYDIS_MNEMONIC_CMOVNBE,
        [RELATION_LE] = ZYDIS_MNEMONIC_CMOVNB,
        [RELATION_NOT_LT] = ZYDIS_MNEMONIC_CMOVBE,
        [RELATION_NOT_LE] = ZYDIS_MNEMONIC_CMOVB,
    };
    if (type_is_floating(node->type)) {
        select_floats(emitter, node);
        return;
    }
    emit_move_to_register(emitter, result_register(node), input_location(node, 3));
    (type_is_floating(node->inputs[0]->type) ? compare_floats : compare_integers)(emitter, node);
    ASSEMBLE(&emitter->assembler,
             type_is_floating(node->inputs[0]->type) ? floating_moves[node->relation] : moves[node->relation],
             reg(result_register(node), width_of(node->type)), input_operand(emitter, node, 2));
}

static uint32_t case_label(const struct node *node, uint32_t position) {
    return block_label(node->block->successors[node->cases[position].successor]);
}

static uint32_t default_label(const struct node *node) {
    return block_label(node->block->successors[node->block->successor_count - 1]);
}

static void search_cases(struct emitter *emitter, const struct node *node, uint32_t first, uint32_t end) {
    struct x86_operand key = r32(input_register(node, 0));
    while (end - first > MAX_CHAINED_CASES) {
        uint32_t middle = (first + end) / 2, above = new_label(emitter);
        EMIT(emitter, CMP, key, imm(node->cases[middle].key));
        jump(emitter, IF_EQUAL, case_label(node, middle));
        jump(emitter, IF_GREATER, above);
        search_cases(emitter, node, first, middle);
        bind(emitter, above);
        first = middle + 1;
    }
    for (; first < end; first++) {
        EMIT(emitter, CMP, key, imm(node->cases[first].key));
        jump(emitter, IF_EQUAL, case_label(node, first));
    }
    jump(emitter, ALWAYS, default_label(node));
}

void emit_switch_table(struct emitter *emitter, const struct deferred *table) {
    const struct node *node = table->node;
    bind(emitter, table->entry);
    uint32_t start_bytes = assembler_offset(&emitter->assembler), position = 0;
    for (int64_t key = node->cases[0].key; position < node->case_count; key++)
        assemble_table_entry(&emitter->assembler, start_bytes,
                             node->cases[position].key == key ? case_label(node, position++) : default_label(node));
}

void emit_switch(struct emitter *emitter, const struct node *node) {
    uint32_t count = node->case_count;
    int64_t span = count == 0 ? 0 : (int64_t)node->cases[count - 1].key - node->cases[0].key + 1;
    if (count < MIN_TABLE_CASES || span > (int64_t)count * MAX_TABLE_SPARSENESS) {
        search_cases(emitter, node, 0, count);
        return;
    }
    struct deferred table = {.node = node, .entry = new_label(emitter)};
    VECTOR_PUSH(&emitter->switch_tables, table);
    EMIT(emitter, MOV, r32(SCRATCH), r32(input_register(node, 0)));
    if (node->cases[0].key != 0)
        EMIT(emitter, SUB, r32(SCRATCH), imm(node->cases[0].key));
    EMIT(emitter, CMP, r32(SCRATCH), imm(span));
    jump(emitter, IF_NOT_BELOW, default_label(node));
    EMIT(emitter, LEA, r64(temporary(node)), at_label(table.entry));
    EMIT(emitter, MOVSXD, r64(SCRATCH), indexed(4, temporary(node), SCRATCH, 4, 0));
    EMIT(emitter, ADD, r64(SCRATCH), r64(temporary(node)));
    EMIT(emitter, JMP, r64(SCRATCH));
}

/* The method of an indirect call goes to rax. */
static void pass_arguments(struct emitter *emitter, const struct node *node) {
    struct move moves[node->input_count + 1];
    for (uint32_t i = 0; i < node->input_count; i++)
        moves[i] =
            (struct move){input_location(node, i), machine_input_hint(node, i), callee_distance_slots(emitter) + i};
    emit_moves(emitter, moves, node->input_count);
}

static void take_result(struct emitter *emitter, const struct node *node) {
    if (node->type == TYPE_VOID || node->allocation->user_count == 0)
        return;
    if (type_is_floating(node->type))
        emit_move_to_register(emitter, result_register(node), (struct location){(struct node *)node, RAX});
    else if (node->type != TYPE_LONG) /* The interpreter makes no promise about the upper half. */
        EMIT(emitter, MOV, r32(RAX), r32(RAX));
}

/* The processor predicts that each `call` is matched by a `ret`. A yield does not come back that way. */
static void emit_yield(struct emitter *emitter) {
    uint32_t after = new_label(emitter);
    EMIT(emitter, LEA, r64(SCRATCH), at_label(after));
    EMIT(emitter, PUSH, r64(SCRATCH));
    EMIT(emitter, JMP, at(8, RAX, offsetof(struct method, entry)));
    bind(emitter, after);
}

/* No frame is pushed, so the thread's anchor is this one. */
static void pass_image(struct emitter *emitter, const struct node *node) {
    struct move moves[node->input_count];
    uint32_t last = node->input_count - 1;
    for (uint32_t i = 0; i < last; i++)
        moves[i] = (struct move){input_location(node, i), NO_REGISTER,
                                 callee_distance_slots(emitter) + node->downcall->image_words[i]};
    moves[last] = (struct move){input_location(node, last), RDI};
    emit_moves(emitter, moves, node->input_count);
    EMIT(emitter, MOV, THREAD_FIELD(stack.anchor.slots), r64(FRAME));
    emit_address(emitter, RAX, node->downcall->image_caller);
}

void emit_java_call(struct emitter *emitter, const struct node *node) {
    struct x86_operand distance = imm(callee_distance_slots(emitter) * sizeof(union value));
    if (node->call_kind == CALL_FOREIGN)
        pass_image(emitter, node);
    else
        pass_arguments(emitter, node);
    if (node->call_kind == CALL_DIRECT || node->call_kind == CALL_INTERFACE)
        emit_address(emitter, node->call_kind == CALL_DIRECT ? RAX : R10, node->method);
    EMIT(emitter, ADD, r64(FRAME), distance);
    if (node->call_kind == CALL_INTERFACE) {
        EMIT(emitter, MOV, r32(RAX), imm((int64_t)dispatch_hash(node->method)));
        assemble_call(&emitter->assembler, stub_call_interface);
    } else if (node->call_kind == CALL_FOREIGN) {
        assemble_call(&emitter->assembler, stub_call_foreign);
    } else if (node->call_kind == CALL_DIRECT && node->method == known.continuation_native_yield_method) {
        emit_yield(emitter);
    } else {
        EMIT(emitter, CALL, at(8, RAX, offsetof(struct method, entry)));
    }
    record_site(emitter, node, ACTION_CALL);
    EMIT(emitter, SUB, r64(FRAME), distance);
    take_result(emitter, node);
}

void emit_leaf_call(struct emitter *emitter, const struct node *node) {
    pass_arguments(emitter, node);
    if (node->input_count < ARGUMENT_REGISTER_COUNT)
        EMIT(emitter, MOV, r64(argument_registers[ARGUMENT_REGISTER_COUNT - 1]), r64(THREAD));
    assemble_call(&emitter->assembler, node->leaf);
    take_result(emitter, node);
}
