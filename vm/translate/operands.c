/* The stack of operands, and emitting instructions that read them. */
#include "vm/translate/body.h"

#include <string.h>

static void push_word(struct body *body, struct operand operand) {
    if (body->depth == body->max_depth)
        body->has_failed = true;
    else
        body->stack[body->depth++] = operand;
}

static bool is_filler(const struct operand *operand) {
    return operand->type == TYPE_NONE;
}

void operand_push(struct body *body, struct operand operand) {
    push_word(body, operand);
    if (type_is_wide(operand.type))
        push_word(body, operand_slot(TYPE_NONE, NO_SLOT));
}

static struct operand *stack_top(struct body *body) {
    struct operand *top = &body->stack[body->depth - 1];
    return is_filler(top) ? top - 1 : top;
}

struct operand operand_pop(struct body *body) {
    body->depth = stack_top(body) - body->stack;
    return body->stack[body->depth];
}

void shuffle_stack(struct body *body, enum opcode opcode) {
    struct operand *top = body->stack + body->depth;
    struct shuffle shuffle = shuffle_of(opcode);
    int moved = shuffle.moved_slots, passed = shuffle.passed_slots;
    if (opcode == OP_pop || opcode == OP_pop2) {
        body->depth -= moved;
    } else if (opcode == OP_swap) {
        struct operand upper = top[-1];
        top[-1] = top[-2];
        top[-2] = upper;
    } else {
        for (int i = 0; i < moved; i++)
            push_word(body, top[i - moved]);
        if (passed != 0 && !body->has_failed) {
            memmove(top - passed, top - passed - moved, passed * sizeof *top);
            memcpy(top - passed - moved, top, moved * sizeof *top);
        }
    }
    body->is_shuffled |= passed != 0;
}

static bool stack_reads(const struct body *body, uint32_t slot) {
    for (uint32_t position = 0; position < body->depth; position++)
        if (body->stack[position].slot == slot)
            return true;
    return false;
}

/* A home that no operand is using; there is one more than the stack can fill. */
static uint16_t free_home(struct body *body, uint32_t position) {
    if (!body->is_shuffled || !stack_reads(body, home_slot(body, position)))
        return (uint16_t)home_slot(body, position);
    bool is_taken[body->depth + 1];
    memset(is_taken, false, sizeof is_taken);
    for (const struct operand *operand = body->stack; operand < body->stack + body->depth; operand++)
        if (operand->slot >= home_slot(body, 0) && operand->slot <= home_slot(body, body->depth))
            is_taken[operand->slot - home_slot(body, 0)] = true;
    for (position = 0; is_taken[position];)
        position++;
    return (uint16_t)home_slot(body, position);
}

static void relocate(struct body *body, struct operand *operand, uint32_t slot) {
    emit_move(body, (uint16_t)slot, *operand);
    *operand = operand_slot(operand->type, slot);
}

void send_stack_home(struct body *body) {
    struct translation *translation = body->translation;
    /* Shuffled operands may sit in each other's homes, so they go by way of scratch slots. */
    for (uint32_t position = 0; body->is_shuffled && position < body->depth; position++) {
        struct operand *operand = &body->stack[position];
        if (operand->slot == NO_SLOT || operand->slot < home_slot(body, 0) ||
            operand->slot == home_slot(body, position))
            continue;
        if (position >= translation->scratch_count)
            translation->scratch_count = position + 1;
        relocate(body, operand, translation->slot_count + position);
    }
    for (uint32_t position = 0; position < body->depth; position++)
        if (!is_filler(&body->stack[position]))
            relocate(body, &body->stack[position], home_slot(body, position));
    body->is_shuffled = false;
}

void detach_from_local(struct body *body, uint32_t local) {
    for (uint32_t position = 0; position < body->depth; position++)
        if (body->stack[position].slot == body->translation->local_slots[local])
            relocate(body, &body->stack[position], free_home(body, position));
}

void store_local(struct body *body, uint32_t local) {
    uint16_t slot = body->translation->local_slots[local];
    if (stack_top(body)->slot != slot)
        detach_from_local(body, local);
    struct operand value = operand_pop(body);
    emit_move(body, slot, value);
    /* In the bytecode a wide value overwrites the next local too, which lets go of an object there. */
    if (type_is_wide(value.type) && (body->graph.local_uses[local + 1] & LOCAL_HOLDS_REFERENCE)) {
        detach_from_local(body, local + 1);
        emit_move(body, body->translation->local_slots[local + 1], operand_constant(TYPE_INT, 0));
    }
}

/* A slot for a result that will be pushed now. If the next bytecode stores it, that is the local itself. */
static uint16_t result_slot(struct body *body) {
    const struct method_info *info = body->method->info;
    uint32_t bci = body->next_bci, end_bci = info->code == NULL ? 0 : current_block(body)->end_bci;
    /* If a cast in between fails, only a handler could see that the local was written early. */
    if (bci < end_bci && info->code[bci] == OP_checkcast && body->catches == 0)
        bci += opcode_infos[OP_checkcast].length_bytes;
    uint8_t next = bci < end_bci ? info->code[bci] : OP_nop;
    if (next >= OP_istore && next <= OP_astore_3) {
        uint16_t slot = body->translation->local_slots[instruction_decode(info->code, info->code_length, bci).index];
        if (!stack_reads(body, slot))
            return slot;
    }
    return free_home(body, body->depth);
}

uint32_t *stack_references(struct body *body) {
    struct translation *translation = body->translation;
    uint32_t *set = ARENA_ARRAY(&translation->arena, uint32_t, slot_set_words(translation->slot_count));
    for (const struct operand *operand = body->stack; operand < body->stack + body->depth; operand++)
        if (operand->type == TYPE_REF && !operand->is_constant)
            slot_set_add(set, operand->slot);
    return set;
}

static uint16_t first_idle_slot(const struct body *body) {
    uint32_t first = body->translation->local_count;
    for (const struct operand *operand = body->stack; operand < body->stack + body->depth; operand++)
        if (!operand->is_constant && !is_filler(operand) && operand->slot >= first)
            first = operand->slot + 1;
    return (uint16_t)first;
}

static struct insn *append(struct body *body, enum insn_kind kind, const struct operand *inputs, unsigned count) {
    struct insn *insn = VECTOR_ADD(&body->translation->insns);
    *insn = (struct insn){
        .kind = kind,
        .result = NO_SLOT,
        .input_count = (uint16_t)count,
        .bci = (uint16_t)body->bci,
        .idle_from = insn_kind_traits[kind] & INSN_THROWS ? first_idle_slot(body) : 0,
        .catches = body->catches,
        .inputs = inputs,
        .references = insn_kind_traits[kind] & INSN_THROWS ? stack_references(body) : NULL,
    };
    return insn;
}

struct insn *emit_insn(struct body *body, enum insn_kind kind, const struct operand *inputs, unsigned input_count) {
    return append(body, kind, arena_copy(&body->translation->arena, inputs, input_count * sizeof *inputs), input_count);
}

void insn_set_result(struct insn *insn, struct operand result) {
    insn->result = result.slot;
    insn->result_type = result.type;
}

struct insn *emit_from_stack(struct body *body, enum insn_kind kind, unsigned input_count, enum type result_type) {
    struct operand *inputs = ARENA_ARRAY(&body->translation->arena, struct operand, input_count);
    for (unsigned i = input_count; i-- > 0;)
        inputs[i] = operand_pop(body);
    struct insn *insn = append(body, kind, inputs, input_count);
    if (result_type != TYPE_VOID) {
        struct operand result = operand_slot(type_on_stack(result_type), result_slot(body));
        insn_set_result(insn, result);
        operand_push(body, result);
    }
    return insn;
}

void emit_move(struct body *body, uint16_t slot, struct operand from) {
    if (from.slot != slot)
        insn_set_result(emit_insn(body, INSN_move, &from, 1), operand_slot(from.type, slot));
}
