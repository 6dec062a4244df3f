/* Moving values between registers, slots and constants. A slot is always written whole. */
#include "vm/compiler/x86/emitter.h"

static bool is_floating_register(int number) {
    return number >= XMM0;
}

struct x86_operand input_operand(struct emitter *emitter, const struct node *node, uint32_t position) {
    const struct node *value = node->inputs[position];
    unsigned size_bytes = width_of(value->type);
    if (value == emitter->folded)
        return access_operand(emitter, value);
    if (input_register(node, position) != NO_REGISTER)
        return reg(input_register(node, position), size_bytes);
    return value->kind == NODE_constant ? imm(node_integer(value)) : slot_operand(size_bytes, value->allocation->slot);
}

static void emit_integer(struct emitter *emitter, int to, uint64_t bits) {
    if (bits <= UINT32_MAX)
        EMIT(emitter, MOV, r32(to), imm((int32_t)bits));
    else
        EMIT(emitter, MOV, r64(to), imm((int64_t)bits));
}

void emit_address(struct emitter *emitter, int to, const void *address) {
    if (is_within_reach(address))
        EMIT(emitter, LEA, r64(to), absolute(8, address));
    else
        emit_integer(emitter, to, (uintptr_t)address);
}

static void emit_register_move(struct emitter *emitter, int to, int from, unsigned size_bytes) {
    if (to == from)
        return;
    if (is_floating_register(to) && is_floating_register(from))
        EMIT(emitter, MOVAPS, r64(to), r64(from));
    else if (is_floating_register(to) || is_floating_register(from))
        ASSEMBLE(&emitter->assembler, size_bytes == 8 ? ZYDIS_MNEMONIC_MOVQ : ZYDIS_MNEMONIC_MOVD, reg(to, size_bytes),
                 reg(from, size_bytes));
    else
        EMIT(emitter, MOV, reg(to, size_bytes), reg(from, size_bytes));
}

void emit_move_to_register(struct emitter *emitter, int to, struct location from) {
    const struct node *value = from.value;
    unsigned size_bytes = width_of(value->type);
    if (from.reg != NO_REGISTER) {
        emit_register_move(emitter, to, from.reg, size_bytes);
    } else if (value->kind == NODE_object) {
        emit_root_load(emitter, to, value);
    } else if (value->kind != NODE_constant) {
        ZydisMnemonic mnemonic = !is_floating_register(to) ? ZYDIS_MNEMONIC_MOV
                                 : size_bytes == 8         ? ZYDIS_MNEMONIC_MOVQ
                                                           : ZYDIS_MNEMONIC_MOVD;
        ASSEMBLE(&emitter->assembler, mnemonic, reg(to, size_bytes), slot_operand(size_bytes, value->allocation->slot));
    } else if (!is_floating_register(to)) {
        emit_integer(emitter, to, value->bits);
    } else if (value->bits == 0) {
        EMIT(emitter, XORPS, r64(to), r64(to));
    } else {
        emit_integer(emitter, SCRATCH, value->bits);
        emit_register_move(emitter, to, SCRATCH, size_bytes);
    }
}

void emit_move_to_slot(struct emitter *emitter, uint32_t slot, struct location from) {
    if (from.reg == NO_REGISTER && from.value->kind == NODE_constant && from.value->bits <= INT32_MAX) {
        EMIT(emitter, MOV, slot_operand(8, slot), imm((int64_t)from.value->bits));
        return;
    }
    if (from.reg == NO_REGISTER) {
        emit_move_to_register(emitter, SCRATCH, from);
        from.reg = SCRATCH;
    }
    ASSEMBLE(&emitter->assembler, is_floating_register(from.reg) ? ZYDIS_MNEMONIC_MOVQ : ZYDIS_MNEMONIC_MOV,
             slot_operand(8, slot), r64(from.reg));
}

/* Whether `reader` reads what `writer` writes. */
static bool reads_target(const struct move *reader, const struct move *writer) {
    if (reader->from.reg != NO_REGISTER || writer->to != NO_REGISTER)
        return reader->from.reg == writer->to;
    return !node_is_constant(reader->from.value) && reader->from.value->allocation->slot == (int32_t)writer->slot;
}

bool move_is_needed(const struct move *move) {
    return !reads_target(move, move);
}

static bool is_blocked(const struct move *moves, uint32_t count, const struct move *move) {
    for (const struct move *other = moves; other < moves + count; other++)
        if (other != move && reads_target(other, move))
            return true;
    return false;
}

static bool needs_scratch(const struct move *moves, uint32_t count) {
    for (const struct move *move = moves; move < moves + count; move++)
        if (move->from.reg == NO_REGISTER)
            return true;
    return false;
}

/* A move waits until no other needs what it overwrites. If all wait, they form cycles; one value then steps aside. */
void emit_moves(struct emitter *emitter, struct move *moves, uint32_t count) {
    while (count != 0) {
        uint32_t waiting = count;
        for (uint32_t i = count; i-- > 0;) {
            if (move_is_needed(&moves[i]) && is_blocked(moves, count, &moves[i]))
                continue;
            if (moves[i].to != NO_REGISTER)
                emit_move_to_register(emitter, moves[i].to, moves[i].from);
            else if (move_is_needed(&moves[i]))
                emit_move_to_slot(emitter, moves[i].slot, moves[i].from);
            moves[i] = moves[--count];
        }
        if (count == waiting) {
            int8_t aside =
                type_is_floating(moves[0].from.value->type) || needs_scratch(moves, count) ? FLOATING_SCRATCH : SCRATCH;
            emit_move_to_register(emitter, aside, moves[0].from);
            moves[0].from.reg = aside;
        }
    }
}
