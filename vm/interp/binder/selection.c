/* An op gets the form that reads a carrier where every path to it leaves one of its operands there. Then it
 * gets the fused handler, if any, that leads to the fewest dispatches from there on. */
#include "vm/interp/binder/selection.h"

#include "vm/base/map.h"
#include "vm/interp/handlers.h"

/* Keyed by up to four step numbers, packed. A run that only begins longer ones maps to `prefix_only`. */
static struct map fused;
static const struct fusion prefix_only;

static uintptr_t extend(uintptr_t key, unsigned step) {
    return key << 16 | step;
}

void selection_initialize(bool use_fusion) {
    for (const struct fusion *fusion = fusions; use_fusion && fusion->run != NULL; fusion++) {
        uintptr_t key = fusion->steps[0];
        for (int i = 1; i < FUSION_MAX_STEPS && fusion->steps[i] != 0; i++) {
            if (i > 1 && map_get(&fused, (void *)key) == NULL)
                map_put(&fused, (void *)key, (void *)&prefix_only);
            key = extend(key, fusion->steps[i]);
        }
        map_put(&fused, (void *)key, (void *)fusion);
    }
}

/* In `struct carried`, NO_SLOT means that nothing is known, and this that no path has been seen yet. */
enum { NOT_REACHED = NO_SLOT - 1 };

static const struct carried nothing = {{NO_SLOT, NO_SLOT, NO_SLOT}},
                            unreached = {{NOT_REACHED, NOT_REACHED, NOT_REACHED}};

struct carrying {
    struct carried *at_label;
    bool *was_read;
    bool is_stale;
};

static void meet(struct carrying *carrying, uint32_t label, struct carried carried) {
    for (int carrier = 0; carrier < CARRIER_LIMIT; carrier++) {
        uint16_t *known = &carrying->at_label[label].slots[carrier], slot = carried.slots[carrier];
        if (slot == NOT_REACHED || *known == slot || *known == NO_SLOT)
            continue;
        *known = *known == NOT_REACHED ? slot : NO_SLOT;
        carrying->is_stale |= carrying->was_read[label];
    }
}

static uint8_t form_for(const struct draft_op *op, struct carried carried) {
    const struct op_info *info = &op_infos[op->kind];
    for (unsigned i = 0; i < info->read_count && !op->is_linked_later && !(info->traits & ALONE); i++)
        if (op->op.slots[info->first_read + i] == carried.slots[info->traits >> READS_SHIFT & 3])
            return (uint8_t)(info->first_read + i + 1);
    return 0;
}

static struct carried carried_after(const struct draft_op *op, struct carried carried) {
    if (draft_traits(op) & STOPS)
        carried = nothing;
    if (op->written == NO_SLOT)
        return carried;
    for (int carrier = 0; carrier < CARRIER_LIMIT; carrier++)
        if (carried.slots[carrier] == op->written)
            carried.slots[carrier] = NO_SLOT;
    carried.slots[draft_traits(op) >> WRITES_SHIFT] = op->written;
    return carried;
}

static void choose_forms(struct draft *draft, struct choice *choices) {
    uint32_t labels = draft->label_count;
    struct carrying carrying = {DRAFT_ARRAY(draft, struct carried, labels), DRAFT_ARRAY(draft, bool, labels)};
    for (uint32_t label = 0; label < labels; label++)
        carrying.at_label[label] = draft->plan->tier == TIER_FIRST ? nothing : unreached;
    for (size_t i = 0; i < draft->translation->clauses.count; i++)
        carrying.at_label[draft->translation->clauses.items[i].landing] = nothing;
    do {
        carrying.is_stale = false;
        struct carried carried = nothing;
        for (size_t i = 0; i < draft->ops.count; i++) {
            const struct draft_op *op = &draft->ops.items[i];
            if (op->kind == DO_label) {
                meet(&carrying, op->label, carried);
                carried = carrying.at_label[op->label];
                carrying.was_read[op->label] = true;
            }
            choices[i] = (struct choice){carried, form_for(op, carried)};
            carried = carried_after(op, carried);
            if (draft_traits(op) & JUMPS)
                meet(&carrying, op->label, carried);
            for (uint32_t n = 0; n < draft_case_count(op); n++)
                meet(&carrying, op->case_labels[n], carried);
            if (draft_traits(op) & ENDS)
                carried = unreached;
        }
    } while (carrying.is_stale);
}

const struct choice *select_handlers(struct draft *draft) {
    size_t count = draft->ops.count;
    struct choice *choices = DRAFT_ARRAY(draft, struct choice, count);
    choose_forms(draft, choices);
    /* Of the real ops after this one, nearest first: step numbers, and dispatches from there to the end. */
    unsigned steps[FUSION_MAX_STEPS] = {0}, dispatches[FUSION_MAX_STEPS] = {0};
    for (size_t i = count; i-- > 0;) {
        struct draft_op *op = &draft->ops.items[i];
        if (op_infos[op->kind].size_bytes == 0)
            continue;
        unsigned step = op->is_linked_later || (draft_traits(op) & ALONE) ? 0 : STEP_ID(op->kind, choices[i].form),
                 best = dispatches[0];
        op->op.run = single_handlers[op->kind][choices[i].form];
        uintptr_t key = step;
        for (int ahead = 0; step != 0 && ahead + 1 < FUSION_MAX_STEPS && steps[ahead] != 0; ahead++) {
            key = extend(key, steps[ahead]);
            const struct fusion *fusion = map_get(&fused, (void *)key);
            if (fusion == NULL)
                break;
            if (fusion->run != NULL && dispatches[ahead + 1] <= best) {
                op->op.run = fusion->run;
                best = dispatches[ahead + 1];
            }
        }
        for (int ahead = FUSION_MAX_STEPS - 1; ahead > 0; ahead--) {
            steps[ahead] = steps[ahead - 1];
            dispatches[ahead] = dispatches[ahead - 1];
        }
        steps[0] = step;
        dispatches[0] = best + 1;
    }
    return choices;
}
