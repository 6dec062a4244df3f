/* Emitting the blocks in order, and in them each node. */
#include "vm/compiler/x86/emitter.h"

#include "vm/code/frames.h"
#include "vm/compiler/runtime/stress.h"
#include "vm/heap/access.h"

enum { LOOP_ALIGNMENT_BYTES = 16 };
static const float ALIGNED_LOOP_FREQUENCY = 4;

struct deferred *defer(struct emitter *emitter, const struct node *node,
                       void (*emit)(struct emitter *, const struct deferred *)) {
    VECTOR_PUSH(&emitter->deferred,
                (struct deferred){emit, node, new_label(emitter), new_label(emitter), new_label(emitter)});
    return &emitter->deferred.items[emitter->deferred.count - 1];
}

uint32_t block_label(const struct basic_block *block) {
    return block->allocation->label;
}

/* What must move on the way from a block to the one that it jumps to. `moves` may be NULL to only count them. */
static uint32_t find_edge_moves(const struct basic_block *from, struct move *moves) {
    const struct basic_block *to = from->successors[0];
    struct node *const *leaving = from->allocation->exit_registers;
    uint32_t position = predecessor_position(to, from), count = 0;
    struct move move;
    for (int8_t reg = 0; to->predecessor_count > 1 && reg < REGISTER_COUNT; reg++) {
        struct node *value = to->allocation->entry_registers[reg];
        if (value == NULL || value->block == to || leaving[reg] == value)
            continue;
        if (moves != NULL)
            moves[count] = (struct move){{value, register_holding(leaving, value)}, reg};
        count++;
    }
    for (const struct node *phi = to->first; phi->kind == NODE_phi; phi = phi->next) {
        move = (struct move){{phi->inputs[position], register_holding(leaving, phi->inputs[position])},
                             phi->allocation->result_register,
                             (uint32_t)phi->allocation->slot};
        if (moves != NULL)
            moves[count] = move;
        count += move_is_needed(&move);
    }
    return count;
}

static const struct node *first_after_phis(const struct basic_block *block) {
    const struct node *node = block->first;
    while (node->kind == NODE_phi)
        node = node->next;
    return node;
}

static bool stores_at_start(const struct basic_block *block) {
    for (const struct node *phi = block->first; phi->kind == NODE_phi; phi = phi->next)
        if (phi->allocation->spill_block == block)
            return true;
    return block->allocation->spilled != NULL;
}

/* A loop's poll is its branch backwards, unless something has to come between the two. */
static bool polls_on_back_edges(const struct basic_block *header) {
    return block_is_loop_header(header) && !stores_at_start(header) && first_after_phis(header)->kind == NODE_poll;
}

static bool is_empty(const struct basic_block *block) {
    return block->id != 0 && first_after_phis(block)->kind == NODE_jump && block->successors[0]->id > block->id &&
           !stores_at_start(block) && find_edge_moves(block, NULL) == 0;
}

/* The header's poll is reached through the label that follows its own. */
static uint32_t poll_label(const struct basic_block *header) {
    return header->allocation->label + 1;
}

static void emit_jump(struct emitter *emitter, const struct basic_block *block) {
    const struct basic_block *target = block->successors[0];
    uint32_t phi_count = 0;
    for (const struct node *phi = target->first; phi->kind == NODE_phi; phi = phi->next)
        phi_count++;
    struct move moves[REGISTER_COUNT + phi_count];
    emit_moves(emitter, moves, find_edge_moves(block, moves));
    if (target->id <= block->id && polls_on_back_edges(target)) {
        EMIT(emitter, CMP, r64(FRAME), THREAD_FIELD(poll_limit));
        jump(emitter, IF_NOT_ABOVE, block_label(target));
        jump(emitter, ALWAYS, poll_label(target));
    } else if (emitter->next_block == NULL || block_label(emitter->next_block) != block_label(target)) {
        jump(emitter, ALWAYS, block_label(target));
    }
}

static void emit_branch(struct emitter *emitter, const struct node *node) {
    struct basic_block *const *successors = node->block->successors;
    uint32_t next = emitter->next_block == NULL ? 0 : block_label(emitter->next_block);
    bool is_negated = block_label(successors[0]) == next ||
                      (block_label(successors[1]) != next && successors[1]->frequency > successors[0]->frequency);
    emit_test(emitter, node, is_negated, block_label(successors[is_negated]));
    if (block_label(successors[!is_negated]) != next)
        jump(emitter, ALWAYS, block_label(successors[!is_negated]));
}

static bool has_calls(const struct graph *graph) {
    FOR_EACH_BLOCK (block, graph)
        FOR_EACH_NODE (node, block)
            if (node->kind == NODE_call)
                return true;
    return false;
}

/* The frame must fit, and so must the interpreter's frames that may take its place. The stack's slack has room for
 * small ones. So a small method that calls nothing needs no check: it cannot recurse, and it polls in its loops. */
static void emit_entry_check(struct emitter *emitter, const struct node *node) {
    uint32_t needed_bytes = emitter->tables.needed_slots * sizeof(union value);
    bool is_small = needed_bytes <= STACK_SLACK_BYTES / 4;
    if (is_small && !has_calls(&emitter->compilation->graph))
        return;
    struct deferred slow = *defer(emitter, node, emit_slow_path);
    if (!is_small)
        EMIT(emitter, LEA, r64(SCRATCH), at(8, FRAME, needed_bytes));
    EMIT(emitter, CMP, r64(is_small ? FRAME : SCRATCH), THREAD_FIELD(poll_limit));
    jump(emitter, IF_ABOVE, slow.entry);
    bind(emitter, slow.resume);
}

static void emit_poll(struct emitter *emitter, const struct node *node) {
    if (node->action == ACTION_ENTER) {
        emit_entry_check(emitter, node);
        return;
    }
    struct deferred *slow = defer(emitter, node, emit_slow_path);
    if (polls_on_back_edges(node->block)) {
        slow->entry = poll_label(node->block);
    } else {
        EMIT(emitter, CMP, r64(FRAME), THREAD_FIELD(poll_limit));
        jump(emitter, IF_ABOVE, slow->entry);
    }
    bind(emitter, slow->resume);
}

/* Whether the first instruction that the node makes reads or writes near the start of that object. */
static bool touches_at_once(const struct node *node, const struct node *object) {
    if (node->input_count == 0 || node->inputs[0] != object)
        return false;
    if (node->kind != NODE_load && node->kind != NODE_store)
        return node->kind == NODE_length || node->kind == NODE_class_index;
    uint32_t barriers_before =
        node->kind == NODE_load ? BARRIER_CALL_READ : BARRIER_SNAPSHOT | BARRIER_LOG_BIT | BARRIER_CALL_WRITE;
    return access_index(node) == NULL && node->access.offset_bytes < NULL_PAGE_BYTES &&
           !(node->access.flags & ACCESS_REFERENT) &&
           (node->access.type != TYPE_REF || !(heap_barriers.kinds & barriers_before));
}

/* A null check costs nothing if the next instruction would fault on null: see null_faults.c. */
static void emit_guard(struct emitter *emitter, const struct node *node) {
    uint32_t exit = defer(emitter, node, emit_guard_exit)->entry;
    /* An intrinsic that has not declined has done its work, which the interpreter must not do again. */
    if (compiler_options.deoptimizes_a_lot && node->inputs[0]->kind != NODE_leaf_is_done) {
        emit_test(emitter, node, true, exit);
        EMIT(emitter, DEC, absolute(4, &stress_countdown));
        jump(emitter, IF_SIGN, exit);
    } else if (node->relation == RELATION_NE && node->inputs[0]->type == TYPE_REF &&
               node->inputs[1]->kind == NODE_constant && compiler_options.has_implicit_null_checks &&
               emitter->folded == NULL && touches_at_once(node->next, node->inputs[0])) {
        VECTOR_PUSH(&emitter->tables.null_checks, (struct null_check){assembler_offset(&emitter->assembler), exit});
    } else {
        emit_test(emitter, node, true, exit);
    }
}

/* The other operand is first moved to the result's register, which must not be a part of the address. */
static bool folds_into_arithmetic(const struct node *load, const struct node *user) {
    int result = result_register(user);
    if (load->kind == NODE_load && load->access.type == TYPE_BYTE && load->access.flags == 0 &&
        user->inputs[0] == load && user->operation == OPERATION_AND && node_is_integer(user->inputs[1], UINT8_MAX))
        return true;
    unsigned other = user->inputs[0] == load;
    bool takes_memory = operation_commutes(user->operation) ||
                        (other == 0 && (user->operation == OPERATION_SUB ||
                                        (user->operation == OPERATION_DIV && type_is_floating(user->type))));
    return takes_memory && load->kind == NODE_load && access_index(load) != NULL && load->access.flags == 0 &&
           load->access.type == load->type && user->inputs[!other] == load &&
           input_register(user, other) != NO_REGISTER &&
           (result == input_register(user, other) ||
            (result != input_register(load, 0) && result != input_register(load, 1)));
}

/* A load that only the next node uses becomes that node's operand. */
static bool can_fold(const struct node *load) {
    const struct node *user = load->next;
    if (load->allocation->user_count == 1 && user->kind == NODE_arithmetic)
        return folds_into_arithmetic(load, user);
    if (load->allocation->user_count != 1 || (user->kind != NODE_guard && user->kind != NODE_branch) ||
        user->relation >= RELATION_LIMIT)
        return false;
    if (load->kind == NODE_load &&
        (load->access.location == NULL || load->access.type != load->type || type_is_floating(load->type) ||
         (load->type == TYPE_REF &&
          ((heap_barriers.kinds & (BARRIER_CALL_READ | BARRIER_LOAD)) || (load->access.flags & ACCESS_REFERENT)))))
        return false;
    unsigned other = user->inputs[0] == load;
    return user->inputs[!other] == load &&
           (input_register(user, other) != NO_REGISTER || node_is_constant(user->inputs[other]));
}

static void emit_return(struct emitter *emitter, const struct node *node) {
    if (node->input_count != 0)
        emit_move_to_register(emitter, RAX, input_location(node, 0));
    EMIT(emitter, PUSH,
         at(8, FRAME, (int)offsetof(struct frame_header, return_address) - (int)sizeof(struct frame_header)));
    EMIT(emitter, RET, {0});
}

static void emit_node(struct emitter *emitter, const struct node *node) {
    static void (*const emitters[NODE_KIND_LIMIT])(struct emitter *, const struct node *) = {
        [NODE_guard] = emit_guard,
        [NODE_arithmetic] = emit_arithmetic,
        [NODE_convert] = emit_numeric_conversion,
        [NODE_compare] = emit_comparison,
        [NODE_function] = emit_function,
        [NODE_select] = emit_selection,
        [NODE_length] = emit_memory_load,
        [NODE_load] = emit_memory_load,
        [NODE_store] = emit_memory_store,
        [NODE_compare_and_set] = emit_atomic,
        [NODE_fetch_and_add] = emit_atomic,
        [NODE_new] = emit_allocation,
        [NODE_new_array] = emit_allocation,
        [NODE_new_multi] = emit_allocation,
        [NODE_lock] = emit_lock,
        [NODE_unlock] = emit_unlock,
        [NODE_constructed] = emit_constructed,
        [NODE_vector_loop] = emit_vector_loop,
        [NODE_poll] = emit_poll,
        [NODE_call] = emit_java_call,
        [NODE_leaf_call] = emit_leaf_call,
        [NODE_branch] = emit_branch,
        [NODE_switch] = emit_switch,
        [NODE_return] = emit_return,
        [NODE_trap] = emit_slow_call,
        [NODE_raise] = emit_slow_call,
    };
    int result = result_register(node);
    if (emitters[node->kind] != NULL)
        emitters[node->kind](emitter, node);
    else if (node->kind == NODE_parameter && node->is_in_register && node->type != TYPE_LONG)
        EMIT(emitter, MOV, r32(result), r32(result)); /* The interpreter makes no promise about the upper half. */
    else if (node->kind == NODE_class_index)
        emit_class_index(emitter, result, input_register(node, 0));
    else if (node->kind == NODE_address)
        EMIT(emitter, LEA, r64(result), field(8, input_register(node, 0), 0));
    else if (node->kind == NODE_class_of)
        emit_class_of(emitter, result, input_register(node, 0));
    else if (node->kind == NODE_current_thread)
        EMIT(emitter, MOV, r32(result), node->wants_carrier ? THREAD_FIELD(platform_object) : THREAD_FIELD(object));
    else if (node->kind == NODE_reload)
        emit_move_to_register(emitter, result, input_location(node, 0));
    else if (node->kind == NODE_jump || node->kind == NODE_called)
        emit_jump(emitter, node->block);
}

static void emit_block(struct emitter *emitter, const struct basic_block *block) {
    if (block_is_loop_header(block) && block->frequency >= ALIGNED_LOOP_FREQUENCY * block->predecessors[0]->frequency)
        assemble_alignment(&emitter->assembler, LOOP_ALIGNMENT_BYTES);
    bind(emitter, block_label(block));
    for (struct node *value = block->allocation->spilled; value != NULL; value = value->allocation->next_spilled)
        emit_move_to_slot(emitter, value->allocation->slot,
                          (struct location){value, register_holding(block->allocation->entry_registers, value)});
    FOR_EACH_NODE (node, block) {
        if ((node->kind == NODE_load || node->kind == NODE_length) && can_fold(node)) {
            emitter->folded = node;
            continue;
        }
        emit_node(emitter, node);
        emitter->folded = NULL;
        if (node->allocation->spill_block == block)
            emit_move_to_slot(emitter, node->allocation->slot, (struct location){node, (int8_t)result_register(node)});
    }
}

/* A block that would only jump takes the label of its target, which is listed later. Returns the others. */
static size_t label_blocks(struct emitter *emitter, const struct basic_block **emitted) {
    const struct graph *graph = &emitter->compilation->graph;
    bool *is_skipped = GRAPH_ARRAY(&emitter->compilation->graph, bool, graph->blocks.count);
    new_label(emitter); /* so that 0 is none */
    for (size_t i = graph->blocks.count; i-- > 0;) {
        const struct basic_block *block = graph->blocks.items[i];
        is_skipped[i] = is_empty(block);
        block->allocation->label = is_skipped[i] ? block_label(block->successors[0]) : new_label(emitter);
        if (block_is_loop_header(block))
            new_label(emitter);
    }
    size_t count = 0;
    for (size_t i = 0; i < graph->blocks.count; i++)
        if (!is_skipped[emitter->allocation->layout[i]->id])
            emitted[count++] = emitter->allocation->layout[i];
    return count;
}

static void resolve_labels(struct emitter *emitter) {
    struct code_tables *tables = &emitter->tables;
    const uint32_t *offsets = emitter->assembler.labels.items;
    for (struct site_action *action = tables->actions.items; action < tables->actions.items + tables->actions.count;
         action++)
        if (action->handling == HANDLING_LAND)
            action->landing_bytes = offsets[action->landing_bytes];
    for (size_t i = 0; i < tables->null_checks.count; i++)
        tables->null_checks.items[i].exit_bytes = offsets[tables->null_checks.items[i].exit_bytes];
}

bool emit_code(struct emitter *emitter) {
    struct compilation *compilation = emitter->compilation;
    struct code_tables *tables = &emitter->tables;
    tables->slot_count = emitter->allocation->slot_count;
    tables->map_words = (tables->slot_count + XMM0 + 31) / 32;
    tables->needed_slots = tables->slot_count + REGISTER_COUNT > compilation->interpreted_slot_count
                               ? tables->slot_count + REGISTER_COUNT
                               : compilation->interpreted_slot_count;
    const struct basic_block **blocks =
        GRAPH_ARRAY(&compilation->graph, const struct basic_block *, compilation->graph.blocks.count + 1);
    size_t count = label_blocks(emitter, blocks);
    EMIT(emitter, POP,
         at(8, FRAME, (int)offsetof(struct frame_header, return_address) - (int)sizeof(struct frame_header)));
    for (size_t i = 0; i < count; i++) {
        emitter->next_block = blocks[i + 1];
        emit_block(emitter, blocks[i]);
    }
    for (size_t i = 0; i < emitter->deferred.count; i++) {
        struct deferred deferred = emitter->deferred.items[i];
        bind(emitter, deferred.entry);
        deferred.emit(emitter, &deferred);
    }
    emitter->instruction_bytes = assembler_offset(&emitter->assembler);
    EMIT(emitter, UD2, {0}); /* The return address of the last call is then still inside the code. */
    assemble_alignment(&emitter->assembler, sizeof(int32_t));
    for (size_t i = 0; i < emitter->switch_tables.count; i++)
        emit_switch_table(emitter, &emitter->switch_tables.items[i]);
    resolve_labels(emitter);
    return compilation->failure == NULL;
}

void emitter_free(struct emitter *emitter) {
    assembler_free(&emitter->assembler);
    code_tables_free(&emitter->tables);
    VECTOR_FREE(&emitter->deferred);
    VECTOR_FREE(&emitter->switch_tables);
}
