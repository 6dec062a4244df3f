/* Translating branches, switches and subroutines. */
#include "vm/translate/body.h"

/* clang-format off */
static const uint8_t relations[OPCODE_LIMIT] = {
    [OP_ifeq] = RELATION_EQ, [OP_if_icmpeq] = RELATION_EQ, [OP_if_acmpeq] = RELATION_EQ, [OP_ifnull] = RELATION_EQ,
    [OP_ifne] = RELATION_NE, [OP_if_icmpne] = RELATION_NE, [OP_if_acmpne] = RELATION_NE, [OP_ifnonnull] = RELATION_NE,
    [OP_iflt] = RELATION_LT, [OP_if_icmplt] = RELATION_LT, [OP_ifge] = RELATION_GE, [OP_if_icmpge] = RELATION_GE,
    [OP_ifgt] = RELATION_GT, [OP_if_icmpgt] = RELATION_GT, [OP_ifle] = RELATION_LE, [OP_if_icmple] = RELATION_LE,
};
/* clang-format on */

static bool is_returning_block(const struct body *body, uint32_t bci) {
    uint8_t opcode = body->method->info->code[bci];
    return opcode >= OP_ireturn && opcode <= OP_return && !(body->method->access & ACC_SYNCHRONIZED);
}

static void emit_jump(struct body *body, uint32_t context, uint32_t bci) {
    send_stack_home(body);
    uint32_t target = flow_to(body, context, bci);
    emit_insn(body, INSN_jump, NULL, 0)->target = target;
}

static void translate_goto(struct body *body, uint32_t bci) {
    if (is_returning_block(body, bci))
        translate_return(body);
    else
        emit_jump(body, current_block(body)->context, bci);
}

/* Pops a branch's inputs, and sends the rest of the stack home without disturbing them. */
static void pop_inputs(struct body *body, struct operand *inputs, unsigned count) {
    if (body->is_shuffled)
        send_stack_home(body);
    while (count-- > 0)
        inputs[count] = operand_pop(body);
    send_stack_home(body);
}

static void emit_branch(struct body *body, enum relation relation, const struct operand inputs[2], uint32_t bci) {
    uint32_t context = current_block(body)->context;
    uint32_t otherwise = flow_to(body, context, body->next_bci), target = flow_to(body, context, bci);
    struct insn *insn = emit_insn(body, INSN_branch, inputs, 2);
    insn->relation = relation;
    insn->target = target;
    insn->otherwise = otherwise;
}

/* The relation between two floats that tests the same as `relation` between their comparison and 0. It may exchange
 * them. A relation that NaN satisfies is written as the negation of one that it does not. */
static enum relation floating_relation(enum relation relation, int unordered, struct operand inputs[2]) {
    bool is_negated = integers_relate(relation, unordered, 0);
    if (is_negated)
        relation = relation_negated(relation, false);
    if (relation == RELATION_GT || relation == RELATION_GE) {
        struct operand left = inputs[0];
        inputs[0] = inputs[1];
        inputs[1] = left;
        relation = relation_mirrored(relation);
    }
    return is_negated ? relation_negated(relation, true) : relation;
}

/* lcmp and its kin, joined with the branch that follows them. */
bool translate_comparison(struct body *body, enum opcode opcode) {
    const struct method_info *info = body->method->info;
    int8_t unordered = opcode == OP_fcmpl || opcode == OP_dcmpl ? -1 : 1;
    uint8_t next = body->next_bci < current_block(body)->end_bci ? info->code[body->next_bci] : OP_nop;
    if (next < OP_ifeq || next > OP_ifle) {
        emit_from_stack(body, INSN_compare, 2, TYPE_INT)->unordered = unordered;
        return true;
    }
    struct instruction branch = instruction_decode(info->code, info->code_length, body->next_bci);
    body->bci = body->next_bci;
    body->next_bci += branch.length_bytes;
    struct operand inputs[2];
    pop_inputs(body, inputs, 2);
    enum relation relation =
        opcode == OP_lcmp ? relations[next] : floating_relation(relations[next], unordered, inputs);
    emit_branch(body, relation, inputs, branch.target_bci);
    return false;
}

static void translate_switch(struct body *body, const struct instruction *instruction) {
    struct operand key;
    pop_inputs(body, &key, 1);
    if (instruction->case_count == 0) {
        translate_goto(body, instruction->target_bci);
        return;
    }
    uint32_t context = current_block(body)->context;
    struct switch_case *cases = ARENA_ARRAY(&body->translation->arena, struct switch_case, instruction->case_count);
    for (uint32_t i = 0; i < instruction->case_count; i++)
        cases[i].target =
            flow_to(body, context, instruction_case(body->method->info->code, body->bci, i, &cases[i].key));
    uint32_t otherwise = flow_to(body, context, instruction->target_bci);
    struct insn *insn = emit_insn(body, INSN_switch, &key, 1);
    insn->cases = cases;
    insn->case_count = instruction->case_count;
    insn->otherwise = otherwise;
}

/* A return address is never read: the context says where to return. */
static void translate_subroutine(struct body *body, const struct instruction *instruction) {
    uint32_t context = current_block(body)->context;
    if (instruction->opcode == OP_jsr) {
        operand_push(body, operand_constant(TYPE_INT, 0));
        context = subroutine_enter(&body->graph, context, instruction->target_bci, body->next_bci);
        body->has_failed |= context == 0;
        emit_jump(body, context, instruction->target_bci);
        return;
    }
    const struct subroutine_call *call =
        subroutine_leave(&body->graph, body->method->info, context, instruction->index);
    if (call != NULL) {
        emit_jump(body, call->outer, call->return_bci);
    } else { /* A handler's copy outside the subroutine, which no exception reaches. */
        struct operand null = operand_constant(TYPE_REF, 0);
        emit_insn(body, INSN_throw, &null, 1);
    }
}

void translate_branch(struct body *body, const struct instruction *instruction) {
    enum opcode opcode = instruction->opcode;
    if (opcode == OP_goto) {
        translate_goto(body, instruction->target_bci);
    } else if (opcode == OP_jsr || opcode == OP_ret) {
        translate_subroutine(body, instruction);
    } else if (opcode == OP_tableswitch || opcode == OP_lookupswitch) {
        translate_switch(body, instruction);
    } else {
        struct operand inputs[2];
        bool has_two = opcode >= OP_if_icmpeq && opcode <= OP_if_acmpne;
        pop_inputs(body, inputs, has_two ? 2 : 1);
        if (!has_two)
            inputs[1] = operand_constant(inputs[0].type, 0);
        emit_branch(body, relations[opcode], inputs, instruction->target_bci);
    }
}
