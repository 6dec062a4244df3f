/* Liveness, by backward data flow over the blocks. */
#include "vm/translate/liveness.h"

#include <string.h>

struct analysis {
    const struct translation *translation;
    struct live_slots result;
    uint32_t *live; /* at the current instruction */
    bool keeps_locals;
};

static void join(struct analysis *analysis, const uint32_t *set, uint32_t words) {
    for (uint32_t i = 0; i < words; i++)
        analysis->live[i] |= set[i];
}

static void join_block(struct analysis *analysis, uint32_t block) {
    uint32_t first = analysis->translation->blocks.items[block].first;
    join(analysis, live_before(&analysis->result, first), analysis->result.words);
}

/* Steps from after the instruction to before it. */
static void step_back(struct analysis *analysis, uint32_t position) {
    const struct translation *translation = analysis->translation;
    const struct insn *insn = &translation->insns.items[position];
    uint32_t words = analysis->result.words;
    for (uint32_t i = 0; i < insn_successor_count(insn); i++)
        join_block(analysis, insn_successor(insn, i));
    if (insn->result != NO_SLOT)
        slot_set_remove(analysis->live, insn->result);
    if (insn_traits(insn) & INSN_THROWS) {
        for (const struct clause *clause = &translation->clauses.items[insn->catches]; clause->landing != 0; clause++)
            join_block(analysis, clause->landing);
        if (analysis->keeps_locals)
            join(analysis, insn->references, slot_set_words(translation->slot_count));
    }
    memcpy(&analysis->result.during[(size_t)position * words], analysis->live, words * sizeof(uint32_t));
    for (const struct operand *input = insn->inputs; input < insn->inputs + insn->input_count; input++)
        if (!input->is_constant)
            slot_set_add(analysis->live, input->slot);
}

/* Returns whether the set at the block's start has grown. */
static bool run_block(struct analysis *analysis, const struct block *block) {
    size_t set_bytes = analysis->result.words * sizeof(uint32_t);
    bool has_grown = false;
    memset(analysis->live, 0, set_bytes);
    for (uint32_t position = block->first + block->count; position-- > block->first;) {
        step_back(analysis, position);
        uint32_t *before = &analysis->result.before[(size_t)position * analysis->result.words];
        has_grown = position == block->first && memcmp(before, analysis->live, set_bytes) != 0;
        memcpy(before, analysis->live, set_bytes);
    }
    return has_grown;
}

struct live_slots find_live_slots(struct translation *translation, bool keeps_locals) {
    uint32_t words = slot_set_words(translation->slot_count + translation->scratch_count);
    size_t table_words = translation->insns.count * words;
    struct analysis analysis = {
        .translation = translation,
        .result = {words, ARENA_ARRAY(&translation->arena, uint32_t, table_words),
                   ARENA_ARRAY(&translation->arena, uint32_t, table_words)},
        .live = ARENA_ARRAY(&translation->arena, uint32_t, words),
        .keeps_locals = keeps_locals,
    };
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t block = translation->blocks.count; block-- > 0;)
            has_grown |= run_block(&analysis, &translation->blocks.items[block]) && block != 0;
    }
    return analysis.result;
}
