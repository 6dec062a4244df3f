/* Splitting and merging paths, and taking the frame states that deoptimisation needs. */
#include "vm/compiler/build/builder.h"

#include "vm/library/known.h"

#include <string.h>

struct path *path_fork(struct builder *builder, const struct path *path, struct basic_block *block) {
    struct path *copy = GRAPH_ARRAY(builder->graph, struct path, 1);
    memcpy(copy, path, offsetof(struct path, memory.entries) + path->memory.count * sizeof *path->memory.entries);
    copy->next = NULL;
    copy->block = block;
    copy->slots = arena_copy(&builder->graph->arena, path->slots, builder->source->slot_count * sizeof *path->slots);
    return copy;
}

/* The most that both know of one value: where their chains of pins join. NULL for two different values. */
static struct node *common_pin(struct node *left, struct node *right) {
    for (;; left = left->inputs[0]) {
        struct node *other = right;
        while (other != left && other->kind == NODE_pin)
            other = other->inputs[0];
        if (other == left)
            return left;
        if (left->kind != NODE_pin)
            return NULL;
    }
}

static struct class *common_bound(struct class *left, struct class *right) {
    while (left != NULL && right != NULL && !class_is_subtype(right, left))
        left = left->super;
    return right == NULL || left == known.object_class ? NULL : left;
}

/* What is known of all the inputs is known of the phi. Null says nothing against a class. */
static void summarize_inputs(struct node *phi) {
    bool is_first = true;
    phi->is_nonnull = phi->type == TYPE_REF;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        const struct node *input = phi->inputs[i];
        phi->is_nonnull &= input->is_nonnull;
        if (phi->type == TYPE_INT) {
            phi->min = is_first || input->min < phi->min ? input->min : phi->min;
            phi->max = is_first || input->max > phi->max ? input->max : phi->max;
        } else if (phi->type == TYPE_REF && input->kind != NODE_constant) {
            phi->is_exact = input->is_exact && (is_first || (phi->is_exact && phi->bound == input->bound));
            phi->bound = is_first || phi->is_exact ? input->bound : common_bound(phi->bound, input->bound);
        } else {
            continue;
        }
        is_first = false;
    }
}

enum { CARRIED_VALUE = UINT32_MAX };

static struct node *value_at(const struct path *path, uint32_t slot) {
    return slot == CARRIED_VALUE ? path->value : path->slots[slot];
}

/* The verifier then takes the value for an instance of some class, so no cast need follow. A phi of the pins keeps the
 * uses of its fields below those casts. */
static bool is_cast_on_every_path(const struct path *list, uint32_t slot, struct node *common) {
    for (const struct path *path = list; path != NULL; path = path->next)
        if (common->type != TYPE_REF || node_last_cast(value_at(path, slot)) == node_last_cast(common))
            return false;
    return true;
}

static struct node *merge_slot(struct builder *builder, struct basic_block *block, const struct path *list,
                               uint32_t slot) {
    struct node *common = value_at(list, slot);
    for (const struct path *path = list; path != NULL; path = path->next) {
        struct node *value = value_at(path, slot);
        if (value == NULL || value->type != value_at(list, slot)->type)
            return NULL;
        if (common != NULL && common != value)
            common = common_pin(common, value);
    }
    if (common != NULL && !is_cast_on_every_path(list, slot, common))
        return common;
    struct node *phi = phi_new(builder->graph, block, value_at(list, slot)->type, block->predecessor_count);
    for (const struct path *path = list; path != NULL; path = path->next)
        phi->inputs[phi->input_count++] = value_at(path, slot);
    summarize_inputs(phi);
    return phi;
}

struct path *paths_merge(struct builder *builder, struct path *list, const uint32_t *live) {
    if (list == NULL || list->next == NULL)
        return list;
    struct node jump = NODE(jump, TYPE_VOID);
    block_end(builder->graph, list->block, &jump, 1);
    struct basic_block *block = list->block->successors[0];
    for (const struct path *path = list->next; path != NULL; path = path->next) {
        block_add_jump(builder->graph, path->block, block);
        block->frequency += path->block->frequency;
        list->count += path->count;
        memory_meet(&list->memory, &path->memory);
    }
    for (uint32_t slot = 0; slot < builder->source->slot_count; slot++)
        list->slots[slot] = live == NULL || slot_set_has(live, slot) ? merge_slot(builder, block, list, slot) : NULL;
    list->value = merge_slot(builder, block, list, CARRIED_VALUE);
    list->block = block;
    list->next = NULL;
    return list;
}

struct node *end_path(struct builder *builder, struct node sketch) {
    struct node *last = block_end(builder->graph, builder->path->block, &sketch, 0);
    builder->path->block = block_new(builder->graph, NULL, 0);
    return last;
}

void finish_insn(struct builder *builder, struct node *result) {
    if (builder->insn->result != NO_SLOT)
        builder->path->slots[builder->insn->result] = result;
    builder->path->value = NULL;
    path_push(&builder->survivors, builder->path);
}

static struct frame_state *state_of(struct builder *builder, const uint32_t *live) {
    const struct source *source = builder->source;
    uint32_t count = 0;
    for (uint32_t word = 0; word < source->live.words; word++)
        count += __builtin_popcount(live[word]);
    struct frame_state *state =
        arena_new(&builder->graph->arena, sizeof *state + count * (sizeof *state->values + sizeof *state->slots));
    *state = (struct frame_state){
        .caller = builder->caller_state,
        .scope = builder->scope,
        .insn = (uint16_t)(builder->insn - source->translation.insns.items),
        .bci = builder->insn->bci,
        .values = (struct node **)(state + 1),
        .slots = (uint16_t *)((struct node **)(state + 1) + count),
    };
    for (uint32_t word = 0; word < source->live.words; word++)
        for (uint32_t bits = live[word]; bits != 0; bits &= bits - 1) {
            uint32_t slot = word * 32 + __builtin_ctz(bits);
            struct node *value = builder->path->slots[slot];
            ASSERT(value != NULL);
            /* A deoptimised frame starts out zeroed. */
            if (value->kind == NODE_constant && value->bits == 0)
                continue;
            state->slots[state->count] = (uint16_t)slot;
            state->values[state->count++] = node_unpinned(value);
        }
    return state;
}

static uint32_t insn_position(const struct builder *builder) {
    return (uint32_t)(builder->insn - builder->source->translation.insns.items);
}

struct frame_state *state_before(struct builder *builder) {
    if (builder->before == NULL)
        builder->before = state_of(builder, live_before(&builder->source->live, insn_position(builder)));
    return builder->before;
}

struct frame_state *state_during(struct builder *builder) {
    return state_of(builder, live_during(&builder->source->live, insn_position(builder)));
}
