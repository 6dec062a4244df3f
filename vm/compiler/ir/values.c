/* The hash table behind value numbering. An entry serves the blocks that its own block dominates. */
#include "vm/compiler/ir/values.h"

enum { FIRST_BUCKET_COUNT = 256 };
/* A value may be computed on thousands of paths. Only its newest nodes are tried, which keeps the time linear. */
enum { MAX_TRIED = 8 };

/* A guard that has passed is a fact. */
static enum node_kind hashed_kind(const struct node *node) {
    return node->kind == NODE_guard ? NODE_fact : node->kind;
}

static uint32_t hash_of(const struct node *node) {
    uint64_t hash = hashed_kind(node) << 16 | node->type << 8 | node->variant;
    if (node->kind == NODE_constant)
        hash += node->bits * 0x9E3779B97F4A7C15U;
    for (uint32_t i = 0; i < node->input_count; i++)
        hash = hash * 1000003 + node_unpinned(node->inputs[i])->id;
    return (uint32_t)(hash * 0x9E3779B97F4A7C15U >> 32);
}

static bool compute_the_same(const struct node *left, const struct node *right) {
    if (hashed_kind(left) != hashed_kind(right) || left->type != right->type || left->variant != right->variant ||
        left->input_count != right->input_count || (left->kind == NODE_constant && left->bits != right->bits))
        return false;
    for (uint32_t i = 0; i < left->input_count; i++)
        if (node_unpinned(left->inputs[i]) != node_unpinned(right->inputs[i]))
            return false;
    return true;
}

static void link_into_bucket(struct graph *graph, struct node *node) {
    struct node **bucket = &graph->buckets[hash_of(node) & graph->bucket_mask];
    node->next_in_bucket = *bucket;
    *bucket = node;
    graph->hashed_count++;
}

static struct node *reversed(struct node *list) {
    struct node *result = NULL;
    for (struct node *next; list != NULL; list = next) {
        next = list->next_in_bucket;
        list->next_in_bucket = result;
        result = list;
    }
    return result;
}

/* The newest stay first in their buckets. */
static void rehash(struct graph *graph, uint32_t bucket_count, bool keeps_only_constants) {
    struct node **old = graph->buckets;
    uint32_t old_count = old == NULL ? 0 : graph->bucket_mask + 1;
    graph->buckets = GRAPH_ARRAY(graph, struct node *, bucket_count);
    graph->bucket_mask = bucket_count - 1;
    graph->hashed_count = 0;
    for (uint32_t i = 0; i < old_count; i++)
        for (struct node *node = reversed(old[i]), *next; node != NULL; node = next) {
            next = node->next_in_bucket;
            if (!keeps_only_constants || node->kind == NODE_constant)
                link_into_bucket(graph, node);
        }
}

void value_remember(struct graph *graph, struct node *node) {
    if (graph->hashed_count >= graph->bucket_mask)
        rehash(graph, graph->buckets == NULL ? FIRST_BUCKET_COUNT : 4 * (graph->bucket_mask + 1), false);
    link_into_bucket(graph, node);
}

void values_forget(struct graph *graph) {
    if (graph->buckets != NULL)
        rehash(graph, graph->bucket_mask + 1, true);
}

/* `block` is NULL for a constant. */
static struct node *look_up(const struct graph *graph, const struct node *wanted, const struct basic_block *block) {
    struct node *node = graph->buckets == NULL ? NULL : graph->buckets[hash_of(wanted) & graph->bucket_mask];
    for (unsigned tried = 0; node != NULL && tried < MAX_TRIED; node = node->next_in_bucket) {
        if (!compute_the_same(node, wanted))
            continue;
        if (block == NULL || (node->block != NULL && block_dominates(node->block, block)))
            return node;
        tried++;
    }
    return NULL;
}

struct node *constant_of(struct graph *graph, enum type type, uint64_t bits) {
    struct node sketch = NODE(constant, type);
    sketch.bits = type_is_wide(type) ? bits : (uint32_t)bits;
    struct node *node = look_up(graph, &sketch, NULL);
    if (node == NULL) {
        if (type == TYPE_INT)
            sketch.min = sketch.max = (int32_t)bits;
        node = node_new(graph, &sketch);
        value_remember(graph, node);
    }
    return node;
}

struct node *value_find(struct graph *graph, struct node *node, const struct basic_block *block) {
    struct node *folded = node_folded(graph, node);
    return folded != NULL ? folded : look_up(graph, node, block);
}

struct node *value_add(struct graph *graph, struct node sketch, struct basic_block *block, struct node *next) {
    struct node *node = value_find(graph, &sketch, block);
    if (node == NULL) {
        node = node_new(graph, &sketch);
        node_insert(node, block, next);
        value_remember(graph, node);
    }
    return node;
}

struct condition condition_negated(struct condition condition) {
    static const uint8_t type_test_negations[] = {
        [RELATION_INSTANCE] = RELATION_NOT_INSTANCE,
        [RELATION_NOT_INSTANCE] = RELATION_INSTANCE,
        [RELATION_CASTABLE] = RELATION_NOT_CASTABLE,
        [RELATION_NOT_CASTABLE] = RELATION_CASTABLE,
    };
    condition.relation = condition.relation >= RELATION_LIMIT
                             ? type_test_negations[condition.relation]
                             : relation_negated(condition.relation, type_is_floating(condition.left->type));
    return condition;
}

static bool is_signed_relation(enum relation relation) {
    return relation == RELATION_EQ || relation == RELATION_NE || relation == RELATION_LT || relation == RELATION_GE ||
           relation == RELATION_GT || relation == RELATION_LE;
}

static bool is_peek(struct node *value) {
    value = node_unpinned(value);
    return value->kind == NODE_load && (value->access.flags & ACCESS_PEEK);
}

/* A constant goes on the right, and else the older node goes on the left. A test of a test's result is that test. */
struct condition condition_simplified(struct graph *graph, struct condition condition) {
    struct node *left = node_unpinned(condition.left), *right = node_unpinned(condition.right);
    if (type_is_floating(left->type) || !is_signed_relation(condition.relation))
        return condition;
    if (node_is_constant(left) ? !node_is_constant(right) : !node_is_constant(right) && left->id > right->id)
        return condition_simplified(
            graph, (struct condition){relation_mirrored(condition.relation), condition.right, condition.left});
    if (left->kind == NODE_compare && left->inputs[0]->type == TYPE_LONG && node_is_integer(right, 0))
        return condition_simplified(graph, (struct condition){condition.relation, node_current(left->inputs[0]),
                                                              node_current(left->inputs[1])});
    if (left->kind == NODE_select && right->kind == NODE_constant && !is_peek(left->inputs[0]) &&
        !is_peek(left->inputs[1])) {
        node_update_inputs(left);
        enum truth first = condition_folded((struct condition){condition.relation, left->inputs[2], right});
        enum truth second = condition_folded((struct condition){condition.relation, left->inputs[3], right});
        if (first != TRUTH_UNKNOWN && second != TRUTH_UNKNOWN && first != second)
            return first == TRUTH_ALWAYS ? node_condition(left) : condition_negated(node_condition(left));
    }
    return condition;
}

static struct node *find_fact(const struct graph *graph, uint8_t relation, struct condition condition,
                              const struct basic_block *block) {
    struct node wanted = NODE(fact, TYPE_VOID, condition.left, condition.right);
    wanted.relation = relation;
    return look_up(graph, &wanted, block);
}

/* A fact that is the condition, or is stronger. */
static struct node *find_proof(const struct graph *graph, struct condition condition, const struct basic_block *block) {
    struct node *proof = find_fact(graph, condition.relation, condition, block);
    if (proof == NULL && condition.relation == RELATION_CASTABLE)
        proof = find_fact(graph, RELATION_INSTANCE, condition, block);
    if (proof == NULL && condition.relation == RELATION_LT && condition.right->type == TYPE_INT &&
        condition.right->min >= 0)
        proof = find_fact(graph, RELATION_BELOW, condition, block);
    return proof;
}

enum truth condition_truth(struct graph *graph, struct condition condition, const struct basic_block *block,
                           struct node **witness) {
    *witness = NULL;
    enum truth truth = condition_folded(condition);
    if (truth != TRUTH_UNKNOWN)
        return truth;
    if ((*witness = find_proof(graph, condition, block)) != NULL)
        return TRUTH_ALWAYS;
    return (*witness = find_proof(graph, condition_negated(condition), block)) != NULL ? TRUTH_NEVER : TRUTH_UNKNOWN;
}
