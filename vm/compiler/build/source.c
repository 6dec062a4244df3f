/* Ordering a translation's blocks and finding its loops. The ways that an exception can go count as edges. */
#include "vm/compiler/build/source.h"

#include "vm/base/fatal.h"

#include <string.h>

/* A frame state names an instruction in 16 bits, and the tables of liveness grow with instructions times slots. */
enum { MAX_INSNS = 16000, MAX_SLOTS = 2000 };

struct edge {
    uint32_t block;
    struct edge *next;
};

struct flow {
    struct source *source;
    struct edge **successors, **predecessors; /* by block */
    uint32_t *rank;                           /* by block: its position in the order, plus 1; 0 if not reached */
};

#define SOURCE_ARRAY(source, type, count) ARENA_ARRAY(&(source)->translation.arena, type, count)

static void push_edge(struct source *source, struct edge **list, uint32_t block) {
    struct edge *edge = SOURCE_ARRAY(source, struct edge, 1);
    *edge = (struct edge){block, *list};
    *list = edge;
}

static void find_edges(struct flow *flow, uint32_t number) {
    const struct translation *translation = &flow->source->translation;
    const struct block *block = &translation->blocks.items[number];
    const struct insn *first = &translation->insns.items[block->first], *last = first + block->count - 1;
    for (uint32_t i = 0; i < insn_successor_count(last); i++)
        push_edge(flow->source, &flow->successors[number], insn_successor(last, i));
    uint32_t seen_catches = 0;
    for (const struct insn *insn = first; insn <= last; insn++) {
        if (!(insn_traits(insn) & INSN_THROWS) || insn->catches == seen_catches)
            continue;
        seen_catches = insn->catches;
        for (const struct clause *clause = &translation->clauses.items[seen_catches]; clause->landing != 0; clause++)
            push_edge(flow->source, &flow->successors[number], clause->landing);
    }
}

/* Reverse postorder, by a depth-first search with a stack of its own. */
static void order_blocks(struct flow *flow, uint32_t block_count) {
    struct source *source = flow->source;
    struct edge *stack = SOURCE_ARRAY(source, struct edge, block_count), *top = stack;
    uint32_t *end = SOURCE_ARRAY(source, uint32_t, block_count) + block_count;
    source->order = end;
    flow->rank[0] = 1;
    for (*top = (struct edge){0, flow->successors[0]}; top >= stack;) {
        const struct edge *edge = top->next;
        if (edge == NULL) {
            *--source->order = top--->block;
            continue;
        }
        top->next = edge->next;
        push_edge(source, &flow->predecessors[edge->block], top->block);
        if (flow->rank[edge->block] == 0) {
            flow->rank[edge->block] = 1;
            *++top = (struct edge){edge->block, flow->successors[edge->block]};
        }
    }
    source->order_count = (uint32_t)(end - source->order);
    for (uint32_t i = 0; i < source->order_count; i++)
        flow->rank[source->order[i]] = i + 1;
}

static struct source_loop *outermost(struct source_loop *loop) {
    while (loop->outer != NULL)
        loop = loop->outer;
    return loop;
}

/* Walks back from the header's back edges, if it has any. False if that leaves the loop by another way in. */
static bool find_loop(struct flow *flow, uint32_t header) {
    struct source *source = flow->source;
    struct edge *pending = NULL;
    for (const struct edge *edge = flow->predecessors[header]; edge != NULL; edge = edge->next)
        if (flow->rank[edge->block] >= flow->rank[header])
            push_edge(source, &pending, edge->block);
    if (pending == NULL)
        return true;
    struct source_loop *loop = source->loops[header] = SOURCE_ARRAY(source, struct source_loop, 1);
    *loop = (struct source_loop){NULL, header, SOURCE_ARRAY(source, uint32_t, source->live.words)};
    while (pending != NULL) {
        uint32_t block = pending->block;
        pending = pending->next;
        if (flow->rank[block] < flow->rank[header])
            return false;
        if (source->loops[block] == NULL) {
            source->loops[block] = loop;
        } else if (outermost(source->loops[block]) != loop) {
            block = outermost(source->loops[block])->header;
            source->loops[block]->outer = loop;
        } else {
            continue;
        }
        for (const struct edge *edge = flow->predecessors[block]; edge != NULL; edge = edge->next)
            push_edge(source, &pending, edge->block);
    }
    return true;
}

static void note_written_slots(struct source *source, uint32_t number) {
    const struct block *block = &source->translation.blocks.items[number];
    for (struct source_loop *loop = source->loops[number]; loop != NULL; loop = loop->outer)
        for (uint32_t i = block->first; i < block->first + block->count; i++)
            if (source->translation.insns.items[i].result != NO_SLOT)
                slot_set_add(loop->written, source->translation.insns.items[i].result);
}

static bool analyze(struct source *source) {
    uint32_t count = (uint32_t)source->translation.blocks.count;
    struct flow flow = {source, SOURCE_ARRAY(source, struct edge *, count), SOURCE_ARRAY(source, struct edge *, count),
                        SOURCE_ARRAY(source, uint32_t, count)};
    source->loops = SOURCE_ARRAY(source, struct source_loop *, count);
    for (uint32_t block = 0; block < count; block++)
        find_edges(&flow, block);
    order_blocks(&flow, count);
    for (uint32_t i = source->order_count; i-- > 0;)
        if (!find_loop(&flow, source->order[i]))
            return false;
    for (uint32_t block = 0; block < count; block++)
        note_written_slots(source, block);
    return true;
}

struct source *source_new(struct method *method, bool keeps_locals) {
    struct source *source = memory_new(sizeof *source);
    struct translation *translation = &source->translation;
    source->profile = method_profile(method);
    if (translate(method, translation) && translation->insns.count <= MAX_INSNS &&
        (source->slot_count = translation->slot_count + translation->scratch_count) <= MAX_SLOTS) {
        source->live = find_live_slots(translation, keeps_locals);
        if (analyze(source))
            return source;
    }
    source_free(source);
    return NULL;
}

void source_free(struct source *source) {
    translation_free(&source->translation);
    free(source);
}

bool source_loop_contains(const struct source *source, const struct source_loop *loop, uint32_t block) {
    const struct source_loop *inner = source->loops[block];
    while (inner != NULL && inner != loop)
        inner = inner->outer;
    return inner != NULL;
}

/* Follows the paths on which the slot stays live, to an instruction that reads it. TYPE_NONE if it finds none. */
static enum type search_for_read(const struct source *source, uint32_t number, uint32_t slot, bool *is_visited) {
    const struct translation *translation = &source->translation;
    const struct block *block = &translation->blocks.items[number];
    if (is_visited[number])
        return TYPE_NONE;
    is_visited[number] = true;
    enum type type = TYPE_NONE;
    for (uint32_t i = block->first;
         i < block->first + block->count && slot_set_has(live_before(&source->live, i), slot); i++) {
        const struct insn *insn = &translation->insns.items[i];
        for (unsigned n = 0; n < insn->input_count; n++)
            if (insn->inputs[n].slot == slot)
                return insn->inputs[n].type;
        for (const struct clause *clause = &translation->clauses.items[insn->catches];
             (insn_traits(insn) & INSN_THROWS) && clause->landing != 0 && type == TYPE_NONE; clause++)
            type = search_for_read(source, clause->landing, slot, is_visited);
        for (uint32_t n = 0; n < insn_successor_count(insn) && type == TYPE_NONE; n++)
            type = search_for_read(source, insn_successor(insn, n), slot, is_visited);
        if (type != TYPE_NONE || insn->result == slot)
            break;
    }
    return type;
}

enum type source_slot_type(struct source *source, uint32_t block, uint32_t slot) {
    if (slot_set_has(source->translation.blocks.items[block].references, slot))
        return TYPE_REF;
    enum type type = search_for_read(source, block, slot, SOURCE_ARRAY(source, bool, source->translation.blocks.count));
    CHECK(type != TYPE_NONE);
    return type;
}
