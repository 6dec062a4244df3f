/* Translating a method block by block: its locals, its exception handlers, its lock, and how it returns. */
#include "vm/translate/body.h"

#include "vm/library/known.h"

#include <string.h>

/* Slots are numbered in 16 bits, and the engines add some of their own: scratch slots and a callee's arguments. */
enum { MAX_STACK_DEPTH = 16384, SLOT_LIMIT = NO_SLOT - 2 * MAX_ARGUMENT_SLOTS };

static uint32_t block_new(struct body *body, uint32_t order, uint32_t bci) {
    VECTOR_PUSH(&body->translation->blocks, (struct block){.order = order, .bci = (uint16_t)bci});
    return (uint32_t)body->translation->blocks.count - 1;
}

static void block_begin(struct body *body, uint32_t number) {
    struct block *block = &body->translation->blocks.items[number];
    block->first = (uint32_t)body->translation->insns.count;
    block->catches = body->catches;
    block->references = stack_references(body);
}

static void block_end(struct body *body, uint32_t number) {
    struct block *block = &body->translation->blocks.items[number];
    block->count = (uint32_t)body->translation->insns.count - block->first;
}

/* The verifier has shown that every path brings a stack of the same types. */
static uint32_t reach(struct body *body, uint32_t number, const struct operand *stack, uint32_t depth) {
    struct source_block *source = &body->graph.blocks.items[number];
    if (source->block == 0) {
        uint8_t *types = ARENA_ARRAY(&body->translation->arena, uint8_t, depth);
        for (uint32_t i = 0; i < depth; i++)
            types[i] = stack[i].type;
        source->stack_types = types;
        source->depth = depth;
        source->block = block_new(body, number + 1, source->start_bci);
        if (number < body->source_block)
            VECTOR_PUSH(&body->late_blocks, number);
    }
    return source->block;
}

uint32_t flow_to(struct body *body, uint32_t context, uint32_t bci) {
    return reach(body, block_at(&body->graph, context, bci), body->stack, body->depth);
}

/* Ends the clauses from `start` on with those of the list `outer`, and returns the new list. */
static uint32_t finish_catches(struct translation *translation, uint32_t start, uint32_t outer) {
    if (start == translation->clauses.count)
        return outer;
    do
        VECTOR_PUSH(&translation->clauses, translation->clauses.items[outer]);
    while (translation->clauses.items[outer++].landing != 0);
    return start;
}

static bool clauses_equal(const struct clause *left, const struct clause *right) {
    for (; left->landing == right->landing && left->catch_type == right->catch_type; left++, right++)
        if (left->landing == 0)
            return true;
    return false;
}

static uint32_t block_catches(struct body *body, uint32_t bci) {
    const struct method_info *info = body->method->info;
    struct translation *translation = body->translation;
    uint32_t start = translation->clauses.count, outer = body->outer_catches;
    for (const struct handler_info *entry = info->handlers; entry < info->handlers + info->handler_count; entry++) {
        if (bci < entry->start_bci || bci >= entry->end_bci)
            continue;
        uint32_t number = block_at(&body->graph, current_block(body)->context, entry->handler_bci);
        reach(body, number, &(struct operand){.type = TYPE_REF}, 1);
        struct source_block *handler = &body->graph.blocks.items[number];
        if (handler->landing == 0)
            handler->landing = block_new(body, UINT32_MAX, entry->handler_bci);
        VECTOR_PUSH(&translation->clauses, (struct clause){handler->landing, entry->catch_type});
        if (entry->catch_type == 0) {
            outer = 0;
            break;
        }
    }
    uint32_t list = finish_catches(translation, start, outer);
    if (list != start || !clauses_equal(&translation->clauses.items[body->catches], &translation->clauses.items[list]))
        return list;
    translation->clauses.count = start; /* The blocks of one `try` share a list. */
    return body->catches;
}

/* `ireturn` narrows to the declared type (JVMS 6.5). A boolean is left to the engines, which do that for nothing. */
static struct operand narrow_result(struct body *body, struct operand result) {
    enum type type = body->method->result_type;
    if ((type != TYPE_BYTE && type != TYPE_CHAR && type != TYPE_SHORT) ||
        (result.is_constant && result.bits <= INT8_MAX))
        return result;
    struct insn *insn = emit_insn(body, INSN_convert, &result, 1);
    insn->element_type = type;
    result = operand_slot(TYPE_INT, home_slot(body, 0));
    insn_set_result(insn, result);
    return result;
}

static bool is_local_written(const struct body *body, uint32_t local) {
    return body->graph.local_uses != NULL && (body->graph.local_uses[local] & LOCAL_WRITTEN);
}

void translate_return(struct body *body) {
    const struct method *method = body->method;
    bool has_result = method->result_type != TYPE_VOID;
    struct operand result = has_result ? operand_pop(body) : (struct operand){0};
    body->depth = 0;
    if (has_result)
        result = narrow_result(body, result);
    if (method->access & ACC_SYNCHRONIZED) {
        body->catches = 0;
        if (has_result)
            operand_push(body, result);
        emit_insn(body, INSN_unlock, &body->lock, 1);
    }
    /* JLS 12.6: an object is not finalized before its constructor has completed. */
    if (method->name == known.init_name && !is_local_written(body, 0))
        emit_insn(body, INSN_keep, &(struct operand){.type = TYPE_REF, .slot = 0}, 1);
    emit_insn(body, INSN_return, &result, has_result);
}

static void translate_block(struct body *body, uint32_t number) {
    const struct method_info *info = body->method->info;
    body->graph.blocks.items[number].is_done = true;
    struct source_block source = body->graph.blocks.items[number];
    body->source_block = number;
    body->bci = body->next_bci = source.start_bci;
    body->catches = block_catches(body, source.start_bci);
    body->is_shuffled = false;
    for (body->depth = 0; body->depth < source.depth && !body->has_failed;)
        operand_push(body, operand_slot(source.stack_types[body->depth], home_slot(body, body->depth)));
    block_begin(body, source.block);
    if (source.is_loop_head)
        emit_insn(body, INSN_loop_head, NULL, 0);

    bool flows_on = true;
    while (flows_on && body->next_bci < source.end_bci && !body->has_failed) {
        struct instruction instruction = instruction_decode(info->code, info->code_length, body->next_bci);
        body->bci = body->next_bci;
        body->next_bci += instruction.length_bytes;
        flows_on = translate_instruction(body, &instruction);
    }
    if (flows_on && !body->has_failed)
        translate_branch(body, &(struct instruction){.opcode = OP_goto, .target_bci = (int32_t)source.end_bci});
    block_end(body, source.block);
}

/* Takes the blocks in bytecode order, but for one that is first reached by a jump backwards. */
static void translate_blocks(struct body *body) {
    for (uint32_t turn = 0; !body->has_failed && (turn < body->graph.blocks.count || body->late_blocks.count != 0);) {
        bool is_late = body->late_blocks.count != 0;
        uint32_t number = is_late ? body->late_blocks.items[--body->late_blocks.count] : turn++;
        const struct source_block *source = &body->graph.blocks.items[number];
        if (source->block == 0 || source->is_done)
            continue;
        translate_block(body, number);
        if (number + 1 < turn)
            turn = number + 1;
    }
}

static struct operand begin_landing(struct body *body, uint32_t landing) {
    struct operand exception = operand_slot(TYPE_REF, home_slot(body, 0));
    body->bci = body->translation->blocks.items[landing].bci;
    body->depth = body->catches = 0;
    block_begin(body, landing);
    insn_set_result(emit_insn(body, INSN_catch, NULL, 0), exception);
    return exception;
}

static void emit_landings(struct body *body) {
    for (size_t i = 0; i < body->graph.blocks.count; i++) {
        const struct source_block *handler = &body->graph.blocks.items[i];
        if (handler->landing == 0)
            continue;
        begin_landing(body, handler->landing);
        emit_insn(body, INSN_jump, NULL, 0)->target = handler->block;
        block_end(body, handler->landing);
    }
    if (body->outer_catches != 0) {
        uint32_t landing = body->translation->clauses.items[body->outer_catches].landing;
        operand_push(body, begin_landing(body, landing));
        emit_insn(body, INSN_unlock, &body->lock, 1);
        emit_from_stack(body, INSN_throw, 1, TYPE_VOID);
        block_end(body, landing);
    }
}

/* Gives the arguments the first slots, and then one to each other local that is used. Returns how many that makes. */
static uint32_t place_locals(struct body *body, uint32_t local_count) {
    const struct method *method = body->method;
    body->translation->local_slots = ARENA_ARRAY(&body->translation->arena, uint16_t, local_count);
    memset(body->translation->local_slots, 0xFF, local_count * sizeof *body->translation->local_slots);
    uint32_t slot = 0;
    for (uint32_t local = 0; slot < method->argument_count; slot++) {
        body->translation->local_slots[local] = (uint16_t)slot;
        local += type_is_wide(method->argument_types[slot]) ? 2 : 1;
    }
    for (uint32_t local = 0; body->graph.local_uses != NULL && local < local_count; local++)
        if (body->translation->local_slots[local] == NO_SLOT && body->graph.local_uses[local] != 0)
            body->translation->local_slots[local] = (uint16_t)slot++;
    return slot;
}

/* The last local's slot is set aside for the lock. Whatever the method throws goes by a handler that unlocks. */
static void emit_method_lock(struct body *body) {
    struct translation *translation = body->translation;
    struct operand receiver = operand_slot(TYPE_REF, 0);
    body->lock = operand_slot(TYPE_REF, translation->local_count - 1);
    if (body->method->access & ACC_STATIC)
        insn_set_result(emit_insn(body, INSN_own_class, NULL, 0), body->lock);
    else if (is_local_written(body, 0))
        emit_move(body, body->lock.slot, receiver);
    else
        body->lock = receiver;
    translation->lock_slot = body->lock.slot;
    emit_insn(body, INSN_lock, &body->lock, 1);
    uint32_t start = translation->clauses.count;
    VECTOR_PUSH(&translation->clauses, (struct clause){block_new(body, UINT32_MAX, 0), 0});
    body->catches = body->outer_catches = finish_catches(translation, start, 0);
}

/* An abstract method, a native one, or a linker: one of MethodHandle's, which passes the call on. */
static void translate_bodiless(struct body *body) {
    struct method *method = body->method;
    if (method->access & ACC_ABSTRACT) {
        emit_insn(body, INSN_abstract, NULL, 0);
        return;
    }
    if (method->linker == LINKER_NONE) {
        emit_from_stack(body, INSN_native, 0, method->result_type);
    } else {
        for (uint32_t i = 0; i < method->argument_count; i++)
            operand_push(body, operand_slot(type_on_stack(method->argument_types[i]), i));
        emit_from_stack(body, INSN_call, method->argument_count, method->result_type)->call =
            (struct call_target){.method = method, .dispatch = DISPATCH_STATIC};
    }
    translate_return(body);
}

static void translate_body(struct body *body, bool has_code) {
    VECTOR_PUSH(&body->translation->clauses, (struct clause){0});
    block_begin(body, block_new(body, 0, 0));
    emit_insn(body, INSN_entry, NULL, 0);
    if (body->method->holder == known.object_class && body->method->name == known.init_name)
        emit_insn(body, INSN_constructed, &(struct operand){.type = TYPE_REF, .slot = 0}, 1);
    if (body->method->access & ACC_SYNCHRONIZED)
        emit_method_lock(body);
    if (has_code) {
        uint32_t first = flow_to(body, 0, 0);
        emit_insn(body, INSN_jump, NULL, 0)->target = first;
    } else {
        translate_bodiless(body);
    }
    block_end(body, 0);
    translate_blocks(body);
    emit_landings(body);
}

bool translate(struct method *method, struct translation *translation) {
    *translation = (struct translation){.method = method};
    struct body body = {.translation = translation, .method = method};
    const struct method_info *info = method->info;
    bool has_code = info->code != NULL && method->linker == LINKER_NONE;
    if (has_code)
        blocks_find(&body.graph, info, &translation->arena);
    uint32_t bodiless_words = 2 * method->argument_count + 2;
    body.max_depth = has_code ? info->max_stack : method->linker != LINKER_NONE ? bodiless_words : 2;
    if (body.max_depth > MAX_STACK_DEPTH)
        body.max_depth = MAX_STACK_DEPTH;
    body.stack = ARENA_ARRAY(&translation->arena, struct operand, body.max_depth + 1);
    translation->local_count =
        place_locals(&body, has_code ? info->max_locals : bodiless_words) + !!(method->access & ACC_SYNCHRONIZED);
    translation->slot_count = translation->local_count + body.max_depth + 1;
    if (translation->slot_count < SLOT_LIMIT)
        translate_body(&body, has_code);
    blocks_free(&body.graph);
    VECTOR_FREE(&body.late_blocks);
    if (body.has_failed || translation->slot_count + translation->scratch_count >= SLOT_LIMIT)
        return false;

    find_references_in_locals(translation);
    for (struct insn *insn = translation->insns.items; insn < translation->insns.items + translation->insns.count;
         insn++) {
        insn->counters = translation->counter_count;
        translation->counter_count += insn_counter_count(translation, insn);
    }
    return true;
}
