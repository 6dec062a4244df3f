/* What each kind of node asks of the register allocator, so that the emitter can make its instructions. */
#include "vm/compiler/x86/machine.h"

#include "vm/compiler/options.h"
#include "vm/heap/access.h"

#define BIT(reg) (1U << (reg))

static const uint32_t ALL_USABLE = ~(BIT(RSP) | BIT(FRAME) | BIT(THREAD) | BIT(SCRATCH) | BIT(FLOATING_SCRATCH));
static const uint32_t KEPT_BY_C = BIT(RBX) | BIT(R12) | BIT(R13) | BIT(R14);

const int8_t argument_registers[ARGUMENT_REGISTER_COUNT] = {RDI, RSI, RDX, RCX, R8, R9};

static uint32_t lowest_registers(uint32_t set, uint64_t count) {
    while ((uint64_t)__builtin_popcount(set) > count)
        set &= ~(0x80000000U >> __builtin_clz(set));
    return set;
}

uint32_t machine_usable_registers(void) {
    return lowest_registers(ALL_USABLE & INTEGER_REGISTERS, compiler_options.register_limit) |
           lowest_registers(ALL_USABLE & FLOATING_REGISTERS, compiler_options.register_limit);
}

static bool is_division(const struct node *node) {
    return node->kind == NODE_arithmetic && !type_is_floating(node->type) &&
           (node->operation == OPERATION_DIV || node->operation == OPERATION_REM);
}

static bool is_immediate(const struct node *value) {
    return value->kind == NODE_constant && !type_is_floating(value->type) &&
           node_integer(value) == (int32_t)value->bits;
}

static int8_t call_result(const struct node *node) {
    return type_is_floating(node->type) ? XMM0 : RAX;
}

struct demands machine_demands(const struct node *node) {
    switch (node->kind) {
    case NODE_parameter:
        return (struct demands){.result = node->is_in_register ? argument_registers[node->slot] : NO_REGISTER,
                                .is_result_in_slot = !node->is_in_register};
    case NODE_arithmetic:
    case NODE_function:
        if (is_division(node) || (node->kind == NODE_function && node->function == FUNCTION_MULTIPLY_HIGH))
            return (struct demands){.reserved = BIT(RAX) | BIT(RDX), .result = RAX};
        break;
    case NODE_guard:
    case NODE_branch:
        return (struct demands){.temporary_count = node->relation >= RELATION_LIMIT, .result = NO_REGISTER};
    case NODE_load:
        return (struct demands){.result = NO_REGISTER,
                                .is_result_apart = node->type == TYPE_REF &&
                                                   (heap_barriers.kinds & (BARRIER_LOAD | BARRIER_CALL_READ))};
    case NODE_store:
        return (struct demands){.temporary_count = node->access.type == TYPE_REF && heap_barriers.kinds != 0,
                                .result = NO_REGISTER};
    case NODE_select:
    case NODE_fetch_and_add:
    case NODE_new:
    case NODE_new_multi:
        return (struct demands){.result = NO_REGISTER, .is_result_apart = true};
    case NODE_new_array:
        return (struct demands){.temporary_count = 1, .result = NO_REGISTER, .is_result_apart = true};
    case NODE_compare_and_set:
        return (struct demands){.reserved = BIT(RAX), .result = RAX};
    case NODE_lock:
    case NODE_unlock:
        return (struct demands){.reserved = BIT(RAX), .temporary_count = 1, .result = NO_REGISTER};
    case NODE_constructed:
    case NODE_switch:
        return (struct demands){.temporary_count = 1, .result = NO_REGISTER};
    case NODE_call:
        return (struct demands){.clobbered = ALL_USABLE, .result = call_result(node)};
    case NODE_raise:
        return (struct demands){.clobbered = node->handling == HANDLING_LAND ? ALL_USABLE : 0, .result = NO_REGISTER};
    case NODE_leaf_call:
        return (struct demands){.clobbered = ALL_USABLE & ~KEPT_BY_C, .result = call_result(node)};
    case NODE_vector_loop:
        return (struct demands){.reserved = node->kernel->registers, .result = NO_REGISTER};
    case NODE_vector_total:
        return (struct demands){.result = total_registers[node->slot]};
    case NODE_leaf_is_done:
        return (struct demands){.result = RDX};
    case NODE_exception:
        return (struct demands){.result = RAX};
    default:
        break;
    }
    return (struct demands){.result = NO_REGISTER};
}

/* An index is folded into the displacement if that cannot overflow. */
static bool is_small_index(const struct node *index) {
    return index->kind == NODE_constant && node_integer(index) >= 0 && node_integer(index) < 1 << 24;
}

bool machine_needs_register(const struct node *node, uint32_t position) {
    const struct node *input = node->inputs[position];
    bool fits_operand = !node_is_constant(input) || is_immediate(input);
    switch (node->kind) {
    case NODE_arithmetic:
        return position == 0 ? !is_immediate(input) : !fits_operand && !is_division(node);
    case NODE_function:
        return position == 0 || node->function != FUNCTION_ROTATE_LEFT || !is_immediate(input);
    case NODE_guard:
    case NODE_branch:
    case NODE_compare:
        if (node->kind != NODE_compare && node->relation >= RELATION_LIMIT)
            return position == 0 || input->kind != NODE_constant;
        return position == 0 || !fits_operand || type_is_floating(input->type);
    case NODE_select:
        return position == 0 || position == 2 || !fits_operand || type_is_floating(input->type);
    case NODE_load:
    case NODE_store:
        if (position == 1 && access_index(node) != NULL)
            return !is_small_index(input);
        /* A store through Unsafe must be an instruction that the handler of SIGBUS knows. */
        return position == 0 || !is_immediate(input) || node->access.location == NULL;
    case NODE_new_array:
        return !is_small_index(input);
    case NODE_phi:
    case NODE_new_multi:
    case NODE_keep:
    case NODE_vector_loop:
    case NODE_call:
    case NODE_leaf_call:
    case NODE_return:
    case NODE_raise:
        return false;
    default:
        return true;
    }
}

int8_t machine_input_hint(const struct node *node, uint32_t position) {
    if (node->kind == NODE_return ||
        (node->kind == NODE_call && node->call_kind == CALL_INDIRECT && position == node->input_count - 1))
        return RAX;
    bool is_argument = (node->kind == NODE_call || node->kind == NODE_leaf_call) && position < ARGUMENT_REGISTER_COUNT;
    return is_argument ? argument_registers[position] : NO_REGISTER;
}
