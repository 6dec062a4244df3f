/* Escape analysis, with scalar replacement and lock elision. An object escapes if anything is done with it but to read
 * and write its fields, lock it, or name it in a frame state. One that does not is never allocated: each of its fields
 * becomes an SSA value, and each state that names it gets a copy of those, from which deoptimisation makes it.
 *
 * The builder has already turned the paths that never ran into traps. So an object that escapes only on those, such as
 * into an exception's message, is removed all the same: for them the analysis is partial. An object that is stored only
 * in a removed one is removed by the next round. */
#include "vm/compiler/passes/passes.h"

#include "vm/compiler/ir/values.h"

#include <string.h>

enum { MAX_ELEMENTS = 32, MAX_FIELDS = 64 };

struct scalar {
    int32_t offset_bytes;
    uint8_t type;
    struct store_site {
        const struct basic_block *block;
        struct store_site *next;
    } * stores;
};

struct candidate {
    struct node *allocation;
    struct basic_block *home;
    bool escapes;
    uint32_t first, field_count; /* its variables: its lock count, and then its fields */
    struct scalar fields[MAX_FIELDS];
};

struct analysis {
    struct compilation *compilation;
    struct graph *graph;
    struct candidate **by_node;
    uint32_t node_count;
    VECTOR(struct candidate *) candidates;
    uint32_t variable_count;
    struct node ***at_end, ***phis; /* by block, and then by variable */
    struct node **variables;        /* at the current node; NULL for an object that is not allocated there */
    struct node *user;
};

static struct candidate *candidate_of(const struct analysis *analysis, struct node *value) {
    value = node_unpinned(value);
    return value->id < analysis->node_count ? analysis->by_node[value->id] : NULL;
}

static struct candidate *removed(const struct analysis *analysis, struct node *value) {
    struct candidate *candidate = candidate_of(analysis, value);
    return candidate == NULL || candidate->escapes ? NULL : candidate;
}

static bool could_be_removed(const struct node *node) {
    if (node->kind == NODE_new)
        return !node->bound->has_finalizer && !(layout_table[node->bound->index].traits & LAYOUT_REFERENCE);
    const struct node *length = node->kind == NODE_new_array ? node_unpinned(node->inputs[0]) : NULL;
    return length != NULL && length->kind == NODE_constant && length->bits <= MAX_ELEMENTS;
}

/* The field that a load or a store is of, added if it is new; NULL if that cannot be told. */
static struct scalar *field_of(struct candidate *candidate, const struct node *access) {
    int64_t offset_bytes = access->access.offset_bytes;
    if (access->access.location == NULL)
        return NULL;
    if (access_index(access) != NULL) {
        const struct node *index = node_unpinned(access_index(access)), *array = candidate->allocation;
        if (index->kind != NODE_constant || array->kind != NODE_new_array ||
            index->bits >= node_unpinned(array->inputs[0])->bits ||
            type_size_shift(access->access.type) != type_size_shift(array->bound->component->type))
            return NULL;
        offset_bytes += (int64_t)index->bits << type_size_shift(access->access.type);
    }
    struct scalar *field = candidate->fields;
    while (field < candidate->fields + candidate->field_count && field->offset_bytes != offset_bytes)
        field++;
    if (field == candidate->fields + MAX_FIELDS || offset_bytes > UINT16_MAX >> 2)
        return NULL;
    if (field == candidate->fields + candidate->field_count++)
        *field = (struct scalar){(int32_t)offset_bytes, access->access.type};
    else
        candidate->field_count--;
    return field->type == access->access.type ? field : NULL;
}

static bool is_harmless_use(struct analysis *analysis, struct candidate *candidate, const struct node *user,
                            uint32_t position) {
    if (user->kind == NODE_lock || user->kind == NODE_unlock)
        return compiler_options.eliminates_locks;
    if (user->kind != NODE_load && user->kind != NODE_store)
        return user->kind == NODE_pin || user->kind == NODE_fact || user->kind == NODE_keep ||
               user->kind == NODE_constructed;
    struct scalar *field = position == 0 ? field_of(candidate, user) : NULL;
    if (field != NULL && user->kind == NODE_store) {
        struct store_site *site = GRAPH_ARRAY(analysis->graph, struct store_site, 1);
        *site = (struct store_site){user->block, field->stores};
        field->stores = site;
    }
    return field != NULL;
}

static void find_escapes(struct analysis *analysis) {
    FOR_EACH_BLOCK (block, analysis->graph)
        FOR_EACH_NODE (node, block)
            if (could_be_removed(node)) {
                struct candidate *candidate = analysis->by_node[node->id] =
                    GRAPH_ARRAY(analysis->graph, struct candidate, 1);
                candidate->allocation = node;
                candidate->home = block;
                VECTOR_PUSH(&analysis->candidates, candidate);
            }
    if (analysis->candidates.count == 0)
        return;
    FOR_EACH_BLOCK (block, analysis->graph)
        FOR_EACH_NODE (node, block)
            for (uint32_t i = 0; i < node->input_count; i++) {
                struct candidate *candidate =
                    node->inputs[i]->type == TYPE_REF ? removed(analysis, node->inputs[i]) : NULL;
                if (candidate != NULL && !is_harmless_use(analysis, candidate, node, i))
                    candidate->escapes = true;
            }
    size_t kept = 0;
    for (size_t i = 0; i < analysis->candidates.count; i++) {
        struct candidate *candidate = analysis->candidates.items[i];
        if (candidate->escapes)
            continue;
        analysis->candidates.items[kept++] = candidate;
        candidate->first = analysis->variable_count;
        analysis->variable_count += 1 + candidate->field_count;
    }
    analysis->candidates.count = kept;
}

static bool is_stored_in(const struct scalar *field, const struct loop *loop) {
    const struct store_site *site = field->stores;
    while (site != NULL && !loop_contains(loop, site->block))
        site = site->next;
    return site != NULL;
}

static bool differs_by_path(const struct analysis *analysis, const struct basic_block *block, uint32_t variable) {
    for (uint32_t i = 1; i < block->predecessor_count; i++)
        if (analysis->at_end[block->predecessors[i]->id][variable] !=
            analysis->at_end[block->predecessors[0]->id][variable])
            return true;
    return false;
}

/* The phis get their inputs once every block has been through. */
static void merge_variables(struct analysis *analysis, struct basic_block *block) {
    struct node **phis = analysis->phis[block->id] =
        GRAPH_ARRAY(analysis->graph, struct node *, analysis->variable_count);
    for (size_t i = 0; i < analysis->candidates.count; i++) {
        const struct candidate *candidate = analysis->candidates.items[i];
        bool is_allocated = candidate->home != block && block_dominates(candidate->home, block);
        for (uint32_t n = 0; n <= candidate->field_count; n++) {
            uint32_t variable = candidate->first + n;
            if (!is_allocated)
                analysis->variables[variable] = NULL;
            else if (n != 0 && (block_is_loop_header(block) ? is_stored_in(&candidate->fields[n - 1], block->loop)
                                                            : differs_by_path(analysis, block, variable)))
                analysis->variables[variable] = phis[variable] = phi_new(
                    analysis->graph, block, type_on_stack(candidate->fields[n - 1].type), block->predecessor_count);
        }
    }
}

static void complete_phis(struct analysis *analysis, const struct basic_block *block) {
    for (uint32_t variable = 0; variable < analysis->variable_count; variable++) {
        struct node *phi = analysis->phis[block->id][variable];
        for (; phi != NULL && phi->input_count < block->predecessor_count; phi->input_count++)
            phi->inputs[phi->input_count] = analysis->at_end[block->predecessors[phi->input_count]->id][variable];
    }
    for (size_t i = 0; i < analysis->candidates.count; i++) {
        const struct candidate *candidate = analysis->candidates.items[i];
        if (candidate->home != block && block_dominates(candidate->home, block) &&
            differs_by_path(analysis, block, candidate->first))
            analysis->compilation->failure = "its locks are not balanced";
    }
}

static void describe_if_removed(void *context, struct node **value) {
    struct analysis *analysis = context;
    const struct candidate *candidate = (*value)->type == TYPE_REF ? removed(analysis, *value) : NULL;
    for (const struct virtual_object *other = analysis->user->virtuals; candidate != NULL && other != NULL;
         other = other->next)
        if (other->allocation == candidate->allocation)
            return;
    if (candidate == NULL)
        return;
    struct node **variables = &analysis->variables[candidate->first];
    struct virtual_object *object =
        arena_new(&analysis->graph->arena, sizeof *object + candidate->field_count * sizeof *object->fields);
    *object = (struct virtual_object){analysis->user->virtuals, candidate->allocation, (uint32_t)variables[0]->bits};
    for (uint32_t i = 0; i < candidate->field_count; i++)
        if (variables[1 + i]->kind != NODE_constant || variables[1 + i]->bits != 0)
            object->fields[object->field_count++] =
                (struct virtual_field){variables[1 + i], candidate->fields[i].offset_bytes, candidate->fields[i].type};
    analysis->user->virtuals = object;
}

/* A field holds only the bits of its type. */
static struct node *loaded_value(struct analysis *analysis, struct node *load, struct node *stored) {
    if (load->access.type == load->type || load->access.type == TYPE_BOOLEAN)
        return stored;
    struct node sketch = NODE(convert, TYPE_INT, node_current(stored));
    sketch.element_type = load->access.type;
    return value_add(analysis->graph, sketch, load->block, load);
}

/* The node is the allocation of a removed object, or its first input is one. */
static void rewrite(struct analysis *analysis, struct node *node, struct candidate *candidate) {
    struct node **variables = &analysis->variables[candidate->first];
    if (node == candidate->allocation) {
        variables[0] = constant_int(analysis->graph, 0);
        for (uint32_t i = 0; i < candidate->field_count; i++)
            variables[1 + i] = constant_of(analysis->graph, type_on_stack(candidate->fields[i].type), 0);
    } else if (node->kind == NODE_load) {
        node->replacement =
            loaded_value(analysis, node, variables[1 + (field_of(candidate, node) - candidate->fields)]);
    } else if (node->kind == NODE_store) {
        variables[1 + (field_of(candidate, node) - candidate->fields)] = node_current(stored_value(node));
    } else if (node->kind == NODE_lock || node->kind == NODE_unlock) {
        variables[0] = constant_int(analysis->graph, (int32_t)variables[0]->bits + (node->kind == NODE_lock ? 1 : -1));
        if (variables[0]->min < 0)
            analysis->compilation->failure = "its locks are not balanced";
    }
    node_remove(node);
}

static void rewrite_block(struct analysis *analysis, struct basic_block *block) {
    size_t size_bytes = analysis->variable_count * sizeof(struct node *);
    struct node **variables = analysis->variables = analysis->at_end[block->id] =
        arena_new(&analysis->graph->arena, size_bytes);
    if (block->predecessor_count != 0)
        memcpy(variables, analysis->at_end[block->predecessors[0]->id], size_bytes);
    if (block->predecessor_count > 1)
        merge_variables(analysis, block);
    FOR_EACH_NODE (node, block) {
        struct candidate *candidate = removed(analysis, node);
        if (node->kind == NODE_fact &&
            (removed(analysis, node->inputs[0]) != NULL || removed(analysis, node->inputs[1]) != NULL)) {
            node->relation = RELATION_EQ; /* It stays for what is pinned below it, but says nothing. */
            node->inputs[0] = node->inputs[1] = constant_int(analysis->graph, 0);
        } else if (candidate != NULL ||
                   (node->input_count != 0 && (candidate = removed(analysis, node->inputs[0])) != NULL)) {
            rewrite(analysis, node, candidate);
        } else if (node->state != NULL) {
            analysis->user = node;
            node_visit_state(node, describe_if_removed, analysis);
        }
    }
}

bool replace_scalars(struct compilation *compilation) {
    struct graph *graph = &compilation->graph;
    struct analysis analysis = {compilation, graph, GRAPH_ARRAY(graph, struct candidate *, graph->node_count),
                                graph->node_count};
    find_escapes(&analysis);
    bool removes = analysis.candidates.count != 0;
    if (removes) {
        analysis.at_end = GRAPH_ARRAY(graph, struct node **, graph->blocks.count);
        analysis.phis = GRAPH_ARRAY(graph, struct node **, graph->blocks.count);
        values_forget(graph);
        FOR_EACH_BLOCK (block, graph)
            rewrite_block(&analysis, block);
        FOR_EACH_BLOCK (block, graph)
            if (block->predecessor_count > 1)
                complete_phis(&analysis, block);
    }
    VECTOR_FREE(&analysis.candidates);
    return removes;
}
