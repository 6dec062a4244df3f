/* Which locals are roots in an interpreted frame: those that hold a reference on every path to the instruction, whether
 * or not they will be read again. HotSpot's interpreter has the same rule, and although the specification does not
 * promise it, programs and every textbook experiment count on a local to keep its object until it is overwritten.
 * This is forward data flow, with the sets of the paths intersected where they meet. */
#include "vm/translate/body.h"

#include <string.h>

struct analysis {
    struct translation *translation;
    uint32_t words;
    uint32_t *held;     /* at the current instruction */
    uint32_t *at_block; /* `words` for each */
    bool *is_reached, *is_stale;
};

static void flow_into(struct analysis *analysis, uint32_t block) {
    uint32_t *set = &analysis->at_block[(size_t)block * analysis->words];
    bool is_first = !analysis->is_reached[block];
    analysis->is_reached[block] = true;
    analysis->is_stale[block] |= is_first;
    for (uint32_t i = 0; i < analysis->words; i++) {
        uint32_t met = is_first ? analysis->held[i] : set[i] & analysis->held[i];
        analysis->is_stale[block] |= met != set[i];
        set[i] = met;
    }
}

static void flow_into_handlers(struct analysis *analysis, uint32_t catches) {
    for (const struct clause *clause = &analysis->translation->clauses.items[catches]; clause->landing != 0; clause++)
        flow_into(analysis, clause->landing);
}

/* Puts the locals that are held in place of those in a set, and leaves its temporaries. */
static void record(const struct analysis *analysis, uint32_t *set) {
    uint32_t whole_words = analysis->translation->local_count / 32, rest = analysis->translation->local_count % 32;
    memcpy(set, analysis->held, whole_words * sizeof *set);
    if (rest != 0)
        set[whole_words] = (set[whole_words] & ~0U << rest) | analysis->held[whole_words];
}

static void run_block(struct analysis *analysis, uint32_t number) {
    struct translation *translation = analysis->translation;
    const struct block *block = &translation->blocks.items[number];
    memcpy(analysis->held, &analysis->at_block[(size_t)number * analysis->words], analysis->words * sizeof(uint32_t));
    record(analysis, block->references);
    flow_into_handlers(analysis, block->catches); /* The interpreter may poll at the start of any block. */
    const struct insn *first = &translation->insns.items[block->first], *last = first + block->count - 1;
    for (const struct insn *insn = first; insn <= last; insn++) {
        if (insn_traits(insn) & INSN_THROWS) {
            record(analysis, insn->references);
            flow_into_handlers(analysis, insn->catches);
        }
        if (insn->result < translation->local_count)
            (insn->result_type == TYPE_REF ? slot_set_add : slot_set_remove)(analysis->held, insn->result);
    }
    for (uint32_t i = 0; i < insn_successor_count(last); i++)
        flow_into(analysis, insn_successor(last, i));
}

void find_references_in_locals(struct translation *translation) {
    const struct method *method = translation->method;
    uint32_t words = slot_set_words(translation->local_count), block_count = (uint32_t)translation->blocks.count;
    struct analysis analysis = {
        .translation = translation,
        .words = words,
        .held = ARENA_ARRAY(&translation->arena, uint32_t, words),
        .at_block = ARENA_ARRAY(&translation->arena, uint32_t, (size_t)block_count * words),
        .is_reached = ARENA_ARRAY(&translation->arena, bool, block_count),
        .is_stale = ARENA_ARRAY(&translation->arena, bool, block_count),
    };
    for (uint32_t slot = 0; slot < method->argument_count; slot++)
        if (method->argument_types[slot] == TYPE_REF)
            slot_set_add(analysis.held, slot);
    flow_into(&analysis, 0);
    for (bool has_run = true; has_run;) {
        has_run = false;
        for (uint32_t block = 0; block < block_count; block++)
            if (analysis.is_stale[block]) {
                analysis.is_stale[block] = false;
                run_block(&analysis, block);
                has_run = true;
            }
    }
}
