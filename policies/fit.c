/* Free-list fit: which hole an allocation takes (GC Handbook, chapter 7).
 * First fit and best fit are both "the leftmost hole that is large enough", in a tree ordered by address or by size.
 * Segregated fit keeps a list for each size class, and takes the newest hole of the smallest class that is sure to do.
 */
#include "policies/policies.h"

#include <stdlib.h>
#include <sys/param.h>

enum { EXACT_CLASSES = 64, CLASS_COUNT = 320, FIRST_NODE_COUNT = 1024 };

/* Nodes are named by their index in one array. Node 0 stands for none, and has no size. */
struct node {
    struct hole hole;
    size_t largest_bytes; /* in this subtree */
    uint32_t left, right; /* `right` also links a list */
};

struct index {
    struct node *nodes;
    uint32_t node_count, node_capacity, spare_nodes;
    uint32_t root;
    uint32_t lists[CLASS_COUNT];
    uint64_t occupied[CLASS_COUNT / 64]; /* a bit for each list that has a hole */
};

static void clear(void *context) {
    struct index *index = context;
    *index = (struct index){index->nodes, 1, index->node_capacity};
}

static void *create(void) {
    struct index *index = malloc(sizeof *index);
    struct node *nodes = calloc(FIRST_NODE_COUNT, sizeof *nodes);
    if (index == NULL || nodes == NULL) {
        free(index);
        free(nodes);
        return NULL;
    }
    *index = (struct index){nodes, 1, FIRST_NODE_COUNT};
    return index;
}

static void destroy(void *context) {
    struct index *index = context;
    free(index->nodes);
    free(index);
}

static uint32_t node_new(struct index *index, struct hole hole) {
    uint32_t id = index->spare_nodes;
    if (id != 0) {
        index->spare_nodes = index->nodes[id].right;
    } else {
        if (index->node_count == index->node_capacity) {
            struct node *nodes = reallocarray(index->nodes, index->node_capacity, 2 * sizeof *nodes);
            if (nodes == NULL)
                return 0;
            index->nodes = nodes;
            index->node_capacity *= 2;
        }
        id = index->node_count++;
    }
    index->nodes[id] = (struct node){hole, hole.size_bytes};
    return id;
}

static struct hole node_release(struct index *index, uint32_t id) {
    index->nodes[id].right = index->spare_nodes;
    index->spare_nodes = id;
    return index->nodes[id].hole;
}

/* The tree is a treap, with priorities hashed from node numbers. */
static uint64_t priority(uint32_t id) {
    uint64_t mixed = id * 0x9e3779b97f4a7c15;
    return (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93;
}

static uint32_t refresh(struct node *nodes, uint32_t id) {
    struct node *node = &nodes[id];
    size_t below_bytes = MAX(nodes[node->left].largest_bytes, nodes[node->right].largest_bytes);
    node->largest_bytes = MAX(node->hole.size_bytes, below_bytes);
    return id;
}

static bool precedes(struct hole a, struct hole b, bool by_size) {
    return by_size && a.size_bytes != b.size_bytes ? a.size_bytes < b.size_bytes : a.start < b.start;
}

static uint32_t tree_insert(struct node *nodes, uint32_t root, uint32_t id, bool by_size) {
    if (root == 0)
        return id;
    bool goes_left = precedes(nodes[id].hole, nodes[root].hole, by_size);
    uint32_t *link = goes_left ? &nodes[root].left : &nodes[root].right;
    uint32_t child = *link = tree_insert(nodes, *link, id, by_size);
    if (priority(child) <= priority(root))
        return refresh(nodes, root);
    uint32_t *inner = goes_left ? &nodes[child].right : &nodes[child].left;
    *link = *inner;
    *inner = refresh(nodes, root);
    return refresh(nodes, child);
}

static uint32_t tree_join(struct node *nodes, uint32_t left, uint32_t right) {
    if (left == 0 || right == 0)
        return left | right;
    if (priority(left) > priority(right)) {
        nodes[left].right = tree_join(nodes, nodes[left].right, right);
        return refresh(nodes, left);
    }
    nodes[right].left = tree_join(nodes, left, nodes[right].left);
    return refresh(nodes, right);
}

/* The subtree at `link` has a hole that fits. */
static uint32_t tree_remove_leftmost(struct node *nodes, uint32_t *link, size_t size_bytes) {
    uint32_t id = *link;
    struct node *node = &nodes[id];
    bool fits_left = nodes[node->left].largest_bytes >= size_bytes;
    if (!fits_left && node->hole.size_bytes >= size_bytes) {
        *link = tree_join(nodes, node->left, node->right);
        return id;
    }
    uint32_t found = tree_remove_leftmost(nodes, fits_left ? &node->left : &node->right, size_bytes);
    refresh(nodes, id);
    return found;
}

static bool tree_add(struct index *index, struct hole hole, bool by_size) {
    uint32_t id = node_new(index, hole);
    if (id != 0)
        index->root = tree_insert(index->nodes, index->root, id, by_size);
    return id != 0;
}

static bool add_by_address(void *index, struct hole hole) {
    return tree_add(index, hole, false);
}

static bool add_by_size(void *index, struct hole hole) {
    return tree_add(index, hole, true);
}

static struct hole take_leftmost(void *context, size_t size_bytes) {
    struct index *index = context;
    if (index->nodes[index->root].largest_bytes < size_bytes)
        return (struct hole){0};
    return node_release(index, tree_remove_leftmost(index->nodes, &index->root, size_bytes));
}

/* A class for each size below 512 bytes, then eight for each doubling. */
static unsigned size_class(size_t size_bytes) {
    if (size_bytes / 8 < EXACT_CLASSES)
        return size_bytes / 8;
    unsigned log2 = 63 - __builtin_clzll(size_bytes);
    return MIN(EXACT_CLASSES + (log2 - 9) * 8 + (size_bytes >> (log2 - 3) & 7), CLASS_COUNT - 1);
}

static bool add_to_class(void *context, struct hole hole) {
    struct index *index = context;
    uint32_t id = node_new(index, hole);
    if (id == 0)
        return false;
    unsigned class = size_class(hole.size_bytes);
    index->nodes[id].right = index->lists[class];
    index->lists[class] = id;
    index->occupied[class / 64] |= 1ULL << class % 64;
    return true;
}

static unsigned next_occupied_class(const struct index *index, unsigned class) {
    for (; class < CLASS_COUNT; class = (class / 64 + 1) * 64) {
        uint64_t bits = index->occupied[class / 64] >> class % 64;
        if (bits != 0)
            return class + __builtin_ctzll(bits);
    }
    return CLASS_COUNT;
}

static struct hole take_from_class(void *context, size_t size_bytes) {
    struct index *index = context;
    unsigned class = size_class(size_bytes);
    if (index->nodes[index->lists[class]].hole.size_bytes < size_bytes) {
        unsigned larger = next_occupied_class(index, class + 1);
        class = larger < CLASS_COUNT ? larger : class; /* The request's own class is searched only as a last hope. */
    }
    uint32_t *link = &index->lists[class];
    while (*link != 0 && index->nodes[*link].hole.size_bytes < size_bytes)
        link = &index->nodes[*link].right;
    uint32_t id = *link;
    if (id == 0)
        return (struct hole){0};
    *link = index->nodes[id].right;
    if (index->lists[class] == 0)
        index->occupied[class / 64] &= ~(1ULL << class % 64);
    return node_release(index, id);
}

static const struct policy segregated_fit = {
    .version = MIDDEN_POLICY_VERSION,
    .kind = POLICY_FIT,
    .name = "segregated",
    .fit = {.create = create, .destroy = destroy, .add = add_to_class, .take = take_from_class, .clear = clear},
};

static const struct policy first_fit = {
    .version = MIDDEN_POLICY_VERSION,
    .kind = POLICY_FIT,
    .name = "first",
    .fit = {.create = create, .destroy = destroy, .add = add_by_address, .take = take_leftmost, .clear = clear},
};

static const struct policy best_fit = {
    .version = MIDDEN_POLICY_VERSION,
    .kind = POLICY_FIT,
    .name = "best",
    .fit = {.create = create,
            .destroy = destroy,
            .add = add_by_size,
            .take = take_leftmost,
            .clear = clear,
            .needs_every_hole = true},
};

static const struct policy *const built_in[] = {&segregated_fit, &first_fit, &best_fit, NULL};

struct policy_family fit_policies = {POLICY_FIT, "FreeListFit", "segregated", built_in};

static const struct flag *chosen_flags(refusal *refuse) {
    return policy_flags(&fit_policies, refuse);
}

const struct flag fit_flags[] = {
    {"FreeListFit", FLAG_TEXT, &fit_policies.choice, "policy: segregated, first, best or a path",
     .further_flags = chosen_flags},
    {NULL},
};
