/* Describing each site: its reference map, its frame state, and what the runtime is to do there. The runtime's stub
 * saves the registers in the slots after the frame's own, so every place is a slot. */
#include "vm/compiler/x86/emitter.h"

#include "vm/code/frames.h"
#include "vm/compiler/x86/stubs.h"

#include <string.h>

uint32_t callee_distance_slots(const struct emitter *emitter) {
    return emitter->allocation->slot_count + FRAME_HEADER_SLOTS;
}

static uint32_t slot_of(const struct emitter *emitter, struct location location) {
    ASSERT(location.reg != NO_REGISTER || location.value->allocation->slot != NO_SPILL_SLOT);
    return location.reg != NO_REGISTER ? emitter->allocation->slot_count + location.reg
                                       : (uint32_t)location.value->allocation->slot;
}

static uint32_t number_position(struct emitter *emitter, uint64_t bits) {
    struct code_tables *tables = &emitter->tables;
    for (size_t i = tables->numbers.count; i-- > 0;)
        if (tables->numbers.items[i] == bits)
            return (uint32_t)i;
    VECTOR_PUSH(&tables->numbers, bits);
    return (uint32_t)tables->numbers.count - 1;
}

static struct place place_of(struct emitter *emitter, const struct node *site, struct location location) {
    const struct node *value = location.value;
    enum place_kind kind = value->kind == NODE_constant ? PLACE_NUMBER
                           : value->kind == NODE_object ? PLACE_OBJECT
                           : value->block == NULL       ? PLACE_VIRTUAL
                                                        : PLACE_SLOT;
    uint32_t index = kind == PLACE_NUMBER   ? number_position(emitter, value->bits)
                     : kind == PLACE_OBJECT ? value->object->position
                     : kind == PLACE_SLOT   ? slot_of(emitter, location)
                                            : 0;
    for (const struct virtual_object *object = site->virtuals; kind == PLACE_VIRTUAL && object->allocation != value;
         object = object->next)
        index++;
    if (index >= PLACE_INDEX_LIMIT)
        emitter->compilation->failure = "its frame is too large";
    return (struct place){kind, value->type == TYPE_REF, index};
}

static void add_value(struct emitter *emitter, const struct node *site, uint32_t target, struct location location) {
    VECTOR_PUSH(&emitter->tables.states,
                (struct state_entry){.value = {(uint16_t)target, place_of(emitter, site, location)}});
}

static void add_state(struct emitter *emitter, const struct node *node) {
    const struct location *location = node->allocation->state_values;
    for (const struct frame_state *state = node->state; state != NULL; state = state->caller) {
        VECTOR_PUSH(&emitter->tables.states, (struct state_entry){.frame = {state->insn, state->count}});
        for (uint32_t i = 0; i < state->count; i++)
            add_value(emitter, node, state->slots[i], *location++);
    }
    for (const struct virtual_object *object = node->virtuals; object != NULL; object = object->next) {
        const struct node *allocation = object->allocation;
        union shape shape = {{allocation->bound->index,
                              allocation->kind == NODE_new ? 0 : (uint16_t)node_unpinned(allocation->inputs[0])->bits,
                              (uint16_t)object->lock_count}};
        VECTOR_PUSH(&emitter->tables.states,
                    (struct state_entry){.object = {(uint16_t)(number_position(emitter, shape.bits) + 1),
                                                    (uint16_t)object->field_count}});
        for (const struct virtual_field *field = object->fields; field < object->fields + object->field_count; field++)
            add_value(emitter, node, field->offset_bytes << FIELD_SIZE_BITS | type_size_shift(field->type),
                      *location++);
    }
    VECTOR_PUSH(&emitter->tables.states, (struct state_entry){0});
}

/* An allocation's class comes first, and the objects that stay fresh across it last. */
static uint8_t add_operands(struct emitter *emitter, const struct node *node, enum action action) {
    bool allocates = action == ACTION_NEW || action == ACTION_NEW_ARRAY || action == ACTION_NEW_MULTI;
    if (action == ACTION_CALL || action == ACTION_TRAP)
        return 0;
    if (allocates)
        add_value(
            emitter, node, 0,
            (struct location){&(struct node){.kind = NODE_constant, .type = TYPE_LONG, .bits = (uintptr_t)node->bound},
                              NO_REGISTER});
    for (uint32_t i = 0; i < node->input_count; i++)
        add_value(emitter, node, 0, input_location(node, i));
    uint32_t count = node->input_count + allocates;
    for (uint32_t i = 0; (action == ACTION_NEW || action == ACTION_NEW_ARRAY) && i < node->allocation->reference_count;
         i++)
        if (node->allocation->references[i].value->stays_fresh) {
            add_value(emitter, node, 0, node->allocation->references[i]);
            count++;
        }
    if (count > UINT8_MAX)
        emitter->compilation->failure = "an allocation has too many operands";
    return (uint8_t)count;
}

/* A reference may be both in a register and in its slot, and a collector that moves it must update both. */
static void add_map(struct emitter *emitter, const struct node *node) {
    struct code_tables *tables = &emitter->tables;
    for (uint32_t i = 0; i < tables->map_words; i++)
        VECTOR_PUSH(&tables->maps, 0);
    uint32_t *map = &tables->maps.items[tables->maps.count - tables->map_words];
    const struct node_allocation *site = node->allocation;
    bool never_returns = node->kind == NODE_guard || node->kind == NODE_trap;
    const struct location *first = never_returns ? site->state_values : site->references;
    for (const struct location *location = first;
         location < first + (never_returns ? site->state_value_count : site->reference_count); location++) {
        const struct node *value = location->value;
        if (!node_is_traced(value))
            continue;
        if (location->reg != NO_REGISTER)
            map[slot_of(emitter, *location) / 32] |= 1U << slot_of(emitter, *location) % 32;
        if (value->block != NULL && (location->reg == NO_REGISTER || is_in_slot_at(value, node->block))) {
            ASSERT(is_in_slot_at(value, node->block));
            map[value->allocation->slot / 32] |= 1U << value->allocation->slot % 32;
        }
    }
}

/* See `site.idle_from`. */
static uint16_t first_idle_slot(const struct emitter *emitter, const struct node *node) {
    if (node->allocation->live == NULL)
        return 0;
    int32_t last = 0;
    FOR_EACH_VALUE(number, emitter->allocation, node->allocation->live)
    if (emitter->allocation->values.items[number]->allocation->slot > last)
        last = emitter->allocation->values.items[number]->allocation->slot;
    return (uint32_t)last < emitter->allocation->slot_count ? (uint16_t)(last + 1) : 0;
}

void record_site(struct emitter *emitter, const struct node *node, enum action action) {
    struct code_tables *tables = &emitter->tables;
    struct site_action details = {action, node->handling, node->event, node->type == TYPE_REF,
                                  add_operands(emitter, node, action)};
    if (node->handling == HANDLING_LAND) /* A label, until all are bound. */
        details.landing_bytes = block_label(node->block->successors[node->block->successor_count - 1]);
    else if (node->type != TYPE_VOID)
        details.result_slot = emitter->allocation->slot_count + result_register(node);
    VECTOR_PUSH(&tables->actions, details);
    VECTOR_PUSH(&tables->sites, (struct site){.offset_bytes = assembler_offset(&emitter->assembler) - 1,
                                              .scope = node->state->scope,
                                              .bci = node->state->bci,
                                              .idle_from = first_idle_slot(emitter, node),
                                              .state = (uint32_t)tables->states.count});
    add_state(emitter, node);
    add_map(emitter, node);
    emitter->last_trap_label = 0;
}

void emit_slow_call(struct emitter *emitter, const struct node *node) {
    static const uint8_t actions[NODE_KIND_LIMIT] = {
        [NODE_guard] = ACTION_TRAP,
        [NODE_trap] = ACTION_TRAP,
        [NODE_new] = ACTION_NEW,
        [NODE_new_array] = ACTION_NEW_ARRAY,
        [NODE_new_multi] = ACTION_NEW_MULTI,
        [NODE_lock] = ACTION_LOCK,
        [NODE_unlock] = ACTION_UNLOCK,
        [NODE_constructed] = ACTION_FINALIZABLE,
    };
    assemble_call(&emitter->assembler, stub_slow_path);
    record_site(emitter, node,
                node->kind == NODE_poll || node->kind == NODE_raise ? node->action : actions[node->kind]);
}

/* An array's address is its reference, shifted. */
static void shift_addresses(struct emitter *emitter, const struct node *node, ZydisMnemonic shift) {
    const struct node_allocation *site = node->allocation;
    for (const struct location *live = site->references; live < site->references + site->reference_count; live++) {
        if (live->value->kind != NODE_address)
            continue;
        ASSERT(node->kind == NODE_poll);
        if (live->reg != NO_REGISTER)
            ASSEMBLE(&emitter->assembler, shift, r64(live->reg), imm(OBJECT_ALIGN_SHIFT));
        if (is_in_slot_at(live->value, node->block))
            ASSEMBLE(&emitter->assembler, shift, slot_operand(8, live->value->allocation->slot),
                     imm(OBJECT_ALIGN_SHIFT));
    }
}

void emit_slow_path(struct emitter *emitter, const struct deferred *deferred) {
    shift_addresses(emitter, deferred->node, ZYDIS_MNEMONIC_SHR);
    emit_slow_call(emitter, deferred->node);
    shift_addresses(emitter, deferred->node, ZYDIS_MNEMONIC_SHL);
    jump(emitter, ALWAYS, deferred->resume);
}

static bool exit_the_same_way(const struct node *a, const struct node *b) {
    if (a->state != b->state || a->virtuals != b->virtuals || a->event != b->event || a->block != b->block)
        return false;
    for (uint32_t i = 0; i < a->allocation->state_value_count; i++)
        if (a->allocation->state_values[i].reg != b->allocation->state_values[i].reg)
            return false;
    return true;
}

void emit_guard_exit(struct emitter *emitter, const struct deferred *deferred) {
    if (emitter->last_trap_label != 0 && exit_the_same_way(emitter->last_guard, deferred->node)) {
        emitter->assembler.labels.items[deferred->entry] = emitter->assembler.labels.items[emitter->last_trap_label];
        return;
    }
    emit_slow_call(emitter, deferred->node);
    emitter->last_guard = deferred->node;
    emitter->last_trap_label = deferred->entry;
}
