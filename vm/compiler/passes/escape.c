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
    uint32_t last_id; /* it matters in the blocks from its home to this one */
    uint32_t field_count;
    struct scalar fields[MAX_FIELDS];
    /* Its variables are its lock count, and then its fields. These have a row of them for each of those blocks. */
    struct node **values; /* at the block's end, or at the current node; NULL where it is not allocated */
    struct node **phis;
};

struct analysis {
    struct compilation *compilation;
    struct graph *graph;
    struct candidate **by_node;
    uint32_t node_count;
    VECTOR(struct candidate *) candidates;
    VECTOR(struct candidate *) current; /* the removed ones that matter in the current block */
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
                candidate->last_id = block->id;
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
    for (size_t i = 0; i < analysis->candidates.count; i++)
        if (!analysis->candidates.items[i]->escapes)
            analysis->candidates.items[kept++] = analysis->candidates.items[i];
    analysis->candidates.count = kept;
}

/* An object from outside a loop that uses it matters until that loop's end. */
static void note_mention(void *context, struct node **value) {
    const struct analysis *analysis = context;
    struct candidate *candidate = (*value)->type == TYPE_REF ? removed(analysis, *value) : NULL;
    if (candidate == NULL)
        return;
    uint32_t last_id = analysis->user->block->id;
    for (const struct loop *loop = analysis->user->block->loop; loop != NULL && !loop_contains(loop, candidate->home);
         loop = loop->outer)
        last_id = loop->last_id;
    candidate->last_id = last_id > candidate->last_id ? last_id : candidate->last_id;
}

static void find_last_mentions(struct analysis *analysis) {
    FOR_EACH_BLOCK (block, analysis->graph)
        FOR_EACH_NODE (node, block) {
            analysis->user = node;
            for (uint32_t i = 0; i < node->input_count; i++)
                note_mention(analysis, &node->inputs[i]);
            node_visit_state(node, note_mention, analysis);
        }
}

/* In `values` or in `phis`. */
static struct node **row_of(const struct candidate *candidate, struct node **table, const struct basic_block *block) {
    ASSERT(block->id >= candidate->home->id && block->id <= candidate->last_id);
    return table + (size_t)(block->id - candidate->home->id) * (1 + candidate->field_count);
}

static struct node **variables_in(const struct candidate *candidate, const struct basic_block *block) {
    return row_of(candidate, candidate->values, block);
}

static bool is_stored_in(const struct scalar *field, const struct loop *loop) {
    const struct store_site *site = field->stores;
    while (site != NULL && !loop_contains(loop, site->block))
        site = site->next;
    return site != NULL;
}

/* A back edge from beyond the last mention is of a loop that leaves the object alone. */
static bool differs_by_path(const struct candidate *candidate, const struct basic_block *block, uint32_t variable) {
    const struct node *first = variables_in(candidate, block->predecessors[0])[variable];
    for (uint32_t i = 1; i < block->predecessor_count; i++)
        if (block->predecessors[i]->id <= candidate->last_id &&
            variables_in(candidate, block->predecessors[i])[variable] != first)
            return true;
    return false;
}

/* The block comes after the object's home. Its phis get their inputs once every block has been through. */
static void inherit_variables(struct graph *graph, const struct candidate *candidate, struct basic_block *block) {
    if (!block_dominates(candidate->home, block))
        return;
    struct node **variables = variables_in(candidate, block), **phis = row_of(candidate, candidate->phis, block);
    memcpy(variables, variables_in(candidate, block->predecessors[0]),
           (1 + candidate->field_count) * sizeof *variables);
    for (uint32_t n = 1; n <= candidate->field_count; n++) {
        const struct scalar *field = &candidate->fields[n - 1];
        if (block_is_loop_header(block) ? is_stored_in(field, block->loop) : differs_by_path(candidate, block, n))
            variables[n] = phis[n] = phi_new(graph, block, type_on_stack(field->type), block->predecessor_count);
    }
}

static void complete_phis(struct compilation *compilation, const struct candidate *candidate) {
    for (uint32_t id = candidate->home->id + 1; id <= candidate->last_id; id++) {
        const struct basic_block *block = compilation->graph.blocks.items[id];
        if (variables_in(candidate, block)[0] == NULL)
            continue;
        if (differs_by_path(candidate, block, 0))
            compilation->failure = "its locks are not balanced";
        for (uint32_t n = 1; n <= candidate->field_count; n++)
            for (struct node *phi = row_of(candidate, candidate->phis, block)[n];
                 phi != NULL && phi->input_count < block->predecessor_count; phi->input_count++)
                phi->inputs[phi->input_count] = variables_in(candidate, block->predecessors[phi->input_count])[n];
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
    struct node **variables = variables_in(candidate, analysis->user->block);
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

static void start_variables(struct analysis *analysis, struct candidate *candidate) {
    size_t count = (size_t)(candidate->last_id - candidate->home->id + 1) * (1 + candidate->field_count);
    candidate->values = GRAPH_ARRAY(analysis->graph, struct node *, count);
    candidate->phis = GRAPH_ARRAY(analysis->graph, struct node *, count);
    candidate->values[0] = constant_int(analysis->graph, 0);
    for (uint32_t i = 0; i < candidate->field_count; i++)
        candidate->values[1 + i] = constant_of(analysis->graph, type_on_stack(candidate->fields[i].type), 0);
    VECTOR_PUSH(&analysis->current, candidate);
}

/* The node is the allocation of a removed object, or its first input is one. */
static void rewrite(struct analysis *analysis, struct node *node, struct candidate *candidate) {
    if (node == candidate->allocation)
        start_variables(analysis, candidate);
    struct node **variables = variables_in(candidate, node->block);
    if (node->kind == NODE_load) {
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
    size_t kept = 0;
    for (size_t i = 0; i < analysis->current.count; i++)
        if (analysis->current.items[i]->last_id >= block->id)
            inherit_variables(analysis->graph, analysis->current.items[kept++] = analysis->current.items[i], block);
    analysis->current.count = kept;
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
        find_last_mentions(&analysis);
        values_forget(graph);
        FOR_EACH_BLOCK (block, graph)
            rewrite_block(&analysis, block);
        for (size_t i = 0; i < analysis.candidates.count; i++)
            complete_phis(compilation, analysis.candidates.items[i]);
    }
    VECTOR_FREE(&analysis.current);
    VECTOR_FREE(&analysis.candidates);
    return removes;
}
