/* Laying out the blocks. Every block arrives ending in a jump. All code loses the jumps to the next op; hot code also
 * has jumps threaded, cold blocks moved away, and loops tested at the bottom. */
#include "vm/interp/binder/draft.h"

#include <string.h>

enum { MAX_THREADING_STEPS = 8, MAX_COPIED_HEAD = 5 };

/* Where each label stands in the list. */
static uint32_t *label_positions(struct draft *draft) {
    uint32_t *positions = DRAFT_ARRAY(draft, uint32_t, draft->label_count);
    for (uint32_t i = 0; i < draft->ops.count; i++)
        if (draft->ops.items[i].kind == DO_label)
            positions[draft->ops.items[i].label] = i;
    return positions;
}

static const struct draft_op *past_labels(const struct draft_op *op) {
    while (op->kind == DO_label)
        op++;
    return op;
}

/* Retargets each branch past the jumps that it leads to. */
static void thread_jumps(struct draft *draft) {
    const uint32_t *positions = label_positions(draft);
    for (struct draft_op *op = draft->ops.items; op < draft->ops.items + draft->ops.count; op++)
        for (int step = 0; (draft_traits(op) & JUMPS) && step < MAX_THREADING_STEPS; step++) {
            const struct draft_op *target = past_labels(&draft->ops.items[positions[op->label]]);
            if (target->kind != DO_jump)
                break;
            op->label = target->label;
            op->is_back_edge |= target->is_back_edge;
        }
}

static void move_cold_code_last(struct draft *draft) {
    struct draft_op *items = draft->ops.items, *hot = items;
    struct draft_op *cold = DRAFT_ARRAY(draft, struct draft_op, draft->ops.count), *cold_end = cold;
    for (const struct draft_op *op = items; op < items + draft->ops.count; op++)
        *(op->is_cold ? cold_end++ : hot++) = *op;
    memcpy(hot, cold, (cold_end - cold) * sizeof *cold);
}

/* The length of a loop's head, if it is a poll, a few ops, a test and a jump; else 0. */
static size_t copyable_head(const struct draft *draft, const struct draft_op *head) {
    for (size_t length = 1; head->kind == DO_poll && length <= MAX_COPIED_HEAD; length++) {
        const struct draft_op *op = &head[length];
        if (draft_traits(op) & TESTS)
            return op->label < draft->translation->blocks.count && op[1].label < draft->translation->blocks.count
                       ? length + 2
                       : 0;
        if ((draft_traits(op) & (JUMPS | ENDS | ALONE)) || !draft_takes_space(op) || op->is_linked_later)
            return 0;
    }
    return 0;
}

/* Replaces the jump back to a loop's test with a copy of the test. The blocks that the copy goes back to get polls,
 * which the first pass finds and the second adds. */
static void test_loops_at_bottom(struct draft *draft) {
    const uint32_t *positions = label_positions(draft);
    bool *needs_poll = DRAFT_ARRAY(draft, bool, draft->label_count);
    size_t count = draft->ops.count;
    const struct draft_op *old = arena_copy(&draft->translation->arena, draft->ops.items, count * sizeof *old);
    for (int pass = 0; pass < 2; pass++) {
        draft->ops.count = 0;
        for (const struct draft_op *op = old; op < old + count; op++) {
            bool closes_loop = op->kind == DO_jump && op->is_back_edge && !op->is_cold;
            const struct draft_op *head = closes_loop ? past_labels(&old[positions[op->label]]) : NULL;
            size_t length = closes_loop ? copyable_head(draft, head) : 0;
            if (length == 0)
                VECTOR_PUSH(&draft->ops, *op);
            if (op->kind == DO_label && needs_poll[op->label] && op[1].kind != DO_poll)
                VECTOR_PUSH(&draft->ops, (struct draft_op){.kind = DO_poll,
                                                           .written = NO_SLOT,
                                                           .is_cold = op->is_cold,
                                                           .insn = op->insn,
                                                           .polled = &draft->translation->blocks.items[op->label]});
            for (size_t i = 1; i < length; i++) {
                struct draft_op copy = head[i];
                copy.is_cold = false;
                if (draft_traits(&copy) & JUMPS) {
                    copy.is_back_edge = &old[positions[copy.label]] <= op;
                    needs_poll[copy.label] |= copy.is_back_edge;
                }
                VECTOR_PUSH(&draft->ops, copy);
            }
        }
    }
}

static bool falls_into(const struct draft_op *op, const struct draft_op *end, uint32_t label) {
    for (op++; op < end && op->kind == DO_label; op++)
        if (op->label == label)
            return true;
    return false;
}

/* Drops jumps to the next op, turning a test round where that lets its jump go. */
static void drop_needless_jumps(struct draft *draft) {
    struct draft_op *kept = draft->ops.items, *end = kept + draft->ops.count;
    for (const struct draft_op *op = kept; op < end; op++) {
        struct draft_op *previous = kept - 1;
        /* Other paths must not come to share a loop's poll: its reference map may be wrong for them. */
        if (op->kind == DO_jump && !op->is_back_edge && falls_into(op, end, op->label) &&
            (previous->kind != DO_poll || previous->insn->kind == INSN_entry))
            continue;
        if (op->kind == DO_jump && (draft_traits(previous) & TESTS) && !previous->is_back_edge) {
            struct draft_op jump = *op;
            bool is_next = falls_into(op, end, previous->label);
            if (is_next || op->is_back_edge) {
                uint16_t kind = previous->kind;
                previous->kind = previous->opposite;
                previous->opposite = kind;
                jump.label = previous->label;
                jump.is_back_edge = false;
                previous->label = op->label;
                previous->is_back_edge = op->is_back_edge;
                if (!is_next)
                    *kept++ = jump;
                continue;
            }
        }
        *kept++ = *op;
    }
    draft->ops.count = kept - draft->ops.items;
}

/* Drops the labels that nothing goes to, and the ops that then cannot be reached. */
static void drop_unreachable(struct draft *draft) {
    const struct translation *translation = draft->translation;
    bool *is_target = DRAFT_ARRAY(draft, bool, draft->label_count);
    struct draft_op *kept = draft->ops.items, *end = kept + draft->ops.count;
    for (const struct draft_op *op = kept; op < end; op++) {
        is_target[op->label] |= op->kind != DO_label;
        for (uint32_t i = 0; i < draft_case_count(op); i++)
            is_target[op->case_labels[i]] = true;
    }
    for (size_t i = 0; i < translation->clauses.count; i++)
        is_target[translation->clauses.items[i].landing] = true;
    for (size_t i = 0; i < draft->loops.count; i++)
        is_target[draft->loops.items[i].label] = true;
    bool is_reached = true;
    for (const struct draft_op *op = kept; op < end; op++) {
        if (op->kind == DO_label ? is_target[op->label] : is_reached) {
            is_reached = !(draft_traits(op) & ENDS);
            *kept++ = *op;
        }
    }
    draft->ops.count = kept - draft->ops.items;
}

void draft_optimize(struct draft *draft) {
    if (draft->plan->tier == TIER_HOT) {
        thread_jumps(draft);
        drop_unreachable(draft);
        if (draft->loops.count != 0)
            test_loops_at_bottom(draft);
        move_cold_code_last(draft);
        drop_needless_jumps(draft);
        drop_unreachable(draft);
    }
    drop_needless_jumps(draft);
}
