/* Writing the finished code: ops with their handlers, then the tables that describe them. */
#include "vm/interp/binder/draft.h"

#include "vm/interp/binder/selection.h"
#include "vm/interp/binder/tally.h"

#include <string.h>

struct layout_plan {
    uint32_t *offsets;       /* by op */
    uint32_t *label_offsets; /* by label */
    uint32_t size_bytes, site_count, switch_words;
};

static struct layout_plan plan_layout(struct draft *draft) {
    struct layout_plan plan = {
        .offsets = DRAFT_ARRAY(draft, uint32_t, draft->ops.count),
        .label_offsets = DRAFT_ARRAY(draft, uint32_t, draft->label_count),
    };
    for (size_t i = 0; i < draft->ops.count; i++) {
        const struct draft_op *op = &draft->ops.items[i];
        plan.offsets[i] = plan.size_bytes;
        if (op->kind == DO_label)
            plan.label_offsets[op->label] = plan.size_bytes;
        plan.size_bytes += op_infos[op->kind].size_bytes;
        plan.site_count += (draft_traits(op) & THROWS) != 0;
        plan.switch_words += op->case_labels == NULL ? 0 : 1 + 2 * draft_case_count(op);
    }
    return plan;
}

/* Returns the end of the table. */
static int32_t *write_switch(const struct draft_op *op, const struct layout_plan *plan, uint32_t offset_bytes,
                             int32_t *table) {
    *table++ = (int32_t)draft_case_count(op);
    for (uint32_t i = 0; i < draft_case_count(op); i++) {
        *table++ = op->insn->cases[i].key;
        *table++ = (int32_t)(plan->label_offsets[op->case_labels[i]] - offset_bytes);
    }
    return table;
}

static void write_ops(const struct draft *draft, const struct layout_plan *plan, uint64_t *words, int32_t *tables) {
    for (size_t i = 0; i < draft->ops.count; i++) {
        const struct draft_op *drafted = &draft->ops.items[i];
        struct op op = drafted->op;
        if (draft_traits(drafted) & JUMPS)
            op.distance_bytes = (int32_t)(plan->label_offsets[drafted->label] - plan->offsets[i]);
        if (drafted->case_labels != NULL) {
            op.table = tables;
            tables = write_switch(drafted, plan, plan->offsets[i], tables);
        }
        if (drafted->kind == DO_link || drafted->kind == DO_link_unless_null) {
            size_t first = i;
            while (!draft->ops.items[first].is_linked_later)
                first++;
            op.words_ahead = (uint16_t)((plan->offsets[first] - plan->offsets[i]) / sizeof *words);
        }
        for (size_t word = 0; word < op_infos[drafted->kind].size_bytes / sizeof *words; word++)
            words[plan->offsets[i] / sizeof *words + word] = ((const uint64_t *)&op)[word];
    }
}

/* A call hands its arguments over to the callee. Any other op still needs its inputs if it stops. */
static void write_sites(const struct draft *draft, const struct layout_plan *plan, struct site *site, uint32_t *map,
                        uint32_t map_words) {
    for (size_t i = 0; i < draft->ops.count; i++) {
        const struct draft_op *op = &draft->ops.items[i];
        if (!(draft_traits(op) & THROWS))
            continue;
        const struct insn *insn = op->insn;
        const struct block *block = op->polled;
        *site++ = (struct site){.offset_bytes = plan->offsets[i] + (op->kind != DO_poll),
                                .bci = block != NULL ? block->bci : insn->bci,
                                .idle_from = draft_traits(op) & CALLS ? insn->idle_from : 0,
                                .catches = block != NULL ? block->catches : insn->catches};
        memcpy(map, block != NULL ? block->references : insn->references, map_words * sizeof *map);
        for (unsigned n = 0; block == NULL && !(draft_traits(op) & CALLS) && n < insn->input_count; n++)
            if (insn->inputs[n].type == TYPE_REF && !insn->inputs[n].is_constant)
                slot_set_add(map, insn->inputs[n].slot);
        map += map_words;
    }
}

/* The detours come last, and are never resumed. */
static void write_resume_points(const struct draft *draft, const struct layout_plan *plan, const struct choice *choices,
                                struct resume_point *points) {
    const struct insn *previous = NULL;
    for (size_t i = 0; i < draft->ops.count - draft->detours.count; i++) {
        const struct draft_op *op = &draft->ops.items[i];
        struct resume_point *point = &points[op->insn - draft->translation->insns.items];
        if (op->insn != previous) {
            point->start_bytes = plan->offsets[i];
            for (int carrier = 0; carrier < CARRIER_LIMIT; carrier++) {
                uint16_t slot = choices[i].carried.slots[carrier];
                point->carried[carrier] = slot < draft->frame_slots ? slot : 0;
            }
        }
        point->end_bytes = plan->offsets[i] + op_infos[op->kind].size_bytes;
        previous = op->insn;
    }
}

const struct code *draft_assemble(struct draft *draft) {
    const struct translation *translation = draft->translation;
    struct layout_plan plan = plan_layout(draft);
    const struct choice *choices = select_handlers(draft);
    uint32_t map_words = slot_set_words(translation->slot_count);
    bool is_resumable = draft->plan->tier == TIER_PROFILING;
    enum { CODE, SCOPE, CASES, SITES, MAPS, CATCHES, LOOPS, RESUME_POINTS, PART_COUNT };
    const size_t sizes_bytes[PART_COUNT] = {
        [CODE] = sizeof(struct threaded_code) + plan.size_bytes,
        [SCOPE] = sizeof(struct scope),
        [CASES] = plan.switch_words * sizeof(int32_t),
        [SITES] = plan.site_count * sizeof(struct site),
        [MAPS] = (size_t)plan.site_count * map_words * sizeof(uint32_t),
        [CATCHES] = translation->clauses.count * sizeof(struct catch_clause),
        [LOOPS] = draft->loops.count * sizeof(struct loop_entry),
        [RESUME_POINTS] = is_resumable ? translation->insns.count * sizeof(struct resume_point) : 0,
    };
    size_t total_bytes = 0;
    for (int i = 0; i < PART_COUNT; i++)
        total_bytes += object_align(sizes_bytes[i]);
    void *parts[PART_COUNT] = {class_metadata_new(translation->method->holder, total_bytes)};
    for (int i = 1; i < PART_COUNT; i++)
        parts[i] = (char *)parts[i - 1] + object_align(sizes_bytes[i - 1]);

    struct threaded_code *code = parts[CODE];
    *code = (struct threaded_code){
        .code = {.method = translation->method,
                 .start = (const char *)code->ops,
                 .scopes = parts[SCOPE],
                 .sites = parts[SITES],
                 .maps = parts[MAPS],
                 .site_count = plan.site_count,
                 .map_words = map_words,
                 .frame_slots = draft->frame_slots},
        .catches = parts[CATCHES],
        .loops = parts[LOOPS],
        .resume_points = is_resumable ? parts[RESUME_POINTS] : NULL,
        .loop_count = (uint32_t)draft->loops.count,
        .tier = draft->plan->tier,
        .generation = (uint8_t)draft->plan->generation,
    };
    ((struct scope *)parts[SCOPE])->method = translation->method;
    write_ops(draft, &plan, code->ops, parts[CASES]);
    write_sites(draft, &plan, parts[SITES], parts[MAPS], map_words);
    for (size_t i = 0; i < translation->clauses.count; i++) {
        const struct clause *clause = &translation->clauses.items[i];
        ((struct catch_clause *)parts[CATCHES])[i] = (struct catch_clause){
            plan.label_offsets[clause->landing], clause->catch_type, translation->blocks.items[clause->landing].bci};
    }
    for (size_t i = 0; i < draft->loops.count; i++) {
        const struct draft_loop *loop = &draft->loops.items[i];
        ((struct loop_entry *)parts[LOOPS])[i] = (struct loop_entry){plan.label_offsets[loop->label], loop->is_counted};
    }
    if (is_resumable)
        write_resume_points(draft, &plan, choices, parts[RESUME_POINTS]);
    tally_describe(draft, choices, plan.offsets, &code->code);
    return &code->code;
}
