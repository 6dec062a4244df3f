/* Finding basic blocks. The bytecode has been verified, or is trusted. */
#include "vm/translate/blocks.h"

enum { STARTS_BLOCK = 1, HEADS_LOOP = 2, BLOCK_LIMIT = 1 << 21 };

static void mark_target(uint16_t *marks, uint32_t from_bci, uint32_t target_bci) {
    marks[target_bci] |= target_bci <= from_bci ? STARTS_BLOCK | HEADS_LOOP : STARTS_BLOCK;
}

static void note_local_use(uint8_t *uses, const struct instruction *instruction) {
    enum opcode opcode = instruction->opcode;
    if (opcode >= OP_iload && opcode <= OP_aload)
        uses[instruction->index] |= LOCAL_READ;
    else if ((opcode >= OP_istore && opcode <= OP_astore) || opcode == OP_iinc)
        uses[instruction->index] |= LOCAL_WRITTEN;
    if (opcode == OP_aload || opcode == OP_astore)
        uses[instruction->index] |= LOCAL_HOLDS_REFERENCE;
}

void blocks_find(struct block_graph *graph, const struct method_info *method, struct arena *arena) {
    uint16_t *marks = ARENA_ARRAY(arena, uint16_t, method->code_length + 1);
    *graph =
        (struct block_graph){.block_numbers = marks, .local_uses = ARENA_ARRAY(arena, uint8_t, method->max_locals)};
    marks[0] = STARTS_BLOCK;
    for (const struct handler_info *entry = method->handlers; entry < method->handlers + method->handler_count;
         entry++) {
        marks[entry->start_bci] |= STARTS_BLOCK;
        marks[entry->end_bci] |= STARTS_BLOCK;
        marks[entry->handler_bci] |= STARTS_BLOCK;
    }
    for (uint32_t bci = 0; bci < method->code_length;) {
        struct instruction instruction = instruction_decode(method->code, method->code_length, bci);
        CHECK(instruction.length_bytes != 0);
        unsigned traits = opcode_infos[instruction.opcode].traits;
        note_local_use(graph->local_uses, &instruction);
        if (traits & (BRANCHES | SWITCHES))
            mark_target(marks, bci, instruction.target_bci);
        for (uint32_t i = 0; (traits & SWITCHES) && i < instruction.case_count; i++) {
            int32_t key;
            mark_target(marks, bci, instruction_case(method->code, bci, i, &key));
        }
        bci += instruction.length_bytes;
        if (traits != 0)
            marks[bci] |= STARTS_BLOCK;
    }
    for (uint32_t bci = 0; bci < method->code_length; bci++) {
        if (marks[bci] == 0)
            continue;
        if (bci != 0)
            graph->blocks.items[graph->blocks.count - 1].end_bci = bci;
        VECTOR_PUSH(&graph->blocks,
                    (struct source_block){bci, method->code_length, .is_loop_head = marks[bci] & HEADS_LOOP});
        marks[bci] = (uint16_t)(graph->blocks.count - 1);
    }
    graph->blocks_per_context = graph->blocks.count;
}

void blocks_free(struct block_graph *graph) {
    VECTOR_FREE(&graph->blocks);
    VECTOR_FREE(&graph->contexts);
}

static const struct subroutine_call *call_of(const struct block_graph *graph, uint32_t context) {
    return &graph->contexts.items[context - 1];
}

uint32_t subroutine_enter(struct block_graph *graph, uint32_t context, uint32_t subroutine_bci, uint32_t return_bci) {
    /* Subroutines do not recurse, so one that is already on the chain was left by a jump or an exception. */
    for (uint32_t active = context; active != 0; active = call_of(graph, active)->outer)
        if (call_of(graph, active)->subroutine_bci == subroutine_bci)
            context = call_of(graph, active)->outer;
    for (uint32_t known = 1; known <= graph->contexts.count; known++)
        if (call_of(graph, known)->outer == context && call_of(graph, known)->return_bci == return_bci)
            return known;
    if (graph->blocks.count > BLOCK_LIMIT)
        return 0;
    VECTOR_PUSH(&graph->contexts, (struct subroutine_call){context, subroutine_bci, return_bci});
    for (uint32_t i = 0; i < graph->blocks_per_context; i++) {
        struct source_block original = graph->blocks.items[i];
        VECTOR_PUSH(&graph->blocks, (struct source_block){original.start_bci, original.end_bci, graph->contexts.count,
                                                          .is_loop_head = original.is_loop_head});
    }
    return graph->contexts.count;
}

/* A subroutine starts by storing its return address, so a `ret` of an outer one's local returns from that. */
const struct subroutine_call *subroutine_leave(const struct block_graph *graph, const struct method_info *method,
                                               uint32_t context, uint32_t local) {
    for (uint32_t active = context; active != 0; active = call_of(graph, active)->outer) {
        struct instruction first =
            instruction_decode(method->code, method->code_length, call_of(graph, active)->subroutine_bci);
        if (first.opcode == OP_astore && first.index == local)
            return call_of(graph, active);
    }
    return context == 0 ? NULL : call_of(graph, context);
}
