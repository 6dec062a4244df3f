/* A graph as text, on standard output. */
#include "vm/compiler/ir/graph.h"

#include <inttypes.h>
#include <stdio.h>

static void print_value(struct node *value) {
    value = node_current(value);
    if (value->kind == NODE_constant)
        printf(type_is_floating(value->type) ? " #0x%" PRIx64 : " #%" PRId64,
               type_is_floating(value->type) ? (int64_t)value->bits : node_integer(value));
    else if (value->kind == NODE_object)
        printf(" <%s>", value->bound->external_name);
    else
        printf(" v%u", value->id);
}

static void print_node(const struct node *node) {
    printf("  v%-4u %c %s", node->id, type_letter(node->type), node_kind_names[node->kind]);
    if (node->variant != 0)
        printf(".%u", node->variant);
    for (uint32_t i = 0; i < node->input_count; i++)
        print_value(node->inputs[i]);
    if (node->kind == NODE_load || node->kind == NODE_store)
        printf(" %s at %+d", type_name(node->access.type), node->access.offset_bytes);
    if (node->kind == NODE_call && node->call_kind == CALL_FOREIGN)
        printf(" a C function");
    else if (node->kind == NODE_call && node->method != NULL)
        printf(" %s::%s", node->method->holder->external_name, node->method->name->text);
    if (node->type == TYPE_REF && node->bound != NULL)
        printf(" : %s", node->bound->external_name);
    for (const struct frame_state *state = node->state; state != NULL; state = state->caller) {
        printf(" [scope %u @%u", state->scope, state->bci);
        for (uint32_t i = 0; i < state->count; i++)
            print_value(state->values[i]);
        printf("]");
    }
    printf("\n");
}

void graph_print(const struct graph *graph) {
    FOR_EACH_BLOCK (block, graph) {
        printf("b%u, frequency %.3g, from", block->id, block->frequency);
        for (uint32_t i = 0; i < block->predecessor_count; i++)
            printf(" b%u", block->predecessors[i]->id);
        printf(", to");
        for (uint32_t i = 0; i < block->successor_count; i++)
            printf(" b%u", block->successors[i]->id);
        printf("\n");
        FOR_EACH_NODE (node, block)
            print_node(node);
    }
    fflush(stdout);
}
