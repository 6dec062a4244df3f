/* Guards and branches, what a path learns from them, and the checks that instructions make. */
#include "vm/compiler/build/builder.h"

#include "vm/library/known.h"

/* A profile of fewer events says too little. */
enum { MIN_PROFILED_OBJECTS = 4 };
static const float FAILURE_PROBABILITY = 0.01F;

uint32_t stress_choice(struct compilation *compilation, uint32_t limit) {
    if (compiler_options.stress_seed == 0)
        return 0;
    compilation->random_state = compilation->random_state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(compilation->random_state >> 33) % limit;
}

/* A copy of what is known of the value, which depends on `check` and which the caller adds to. */
static struct node *add_pin(struct builder *builder, struct node *value, struct node *check) {
    struct node sketch = NODE(pin, value->type, value, check);
    sketch.is_nonnull = value->is_nonnull;
    sketch.is_exact = value->is_exact;
    sketch.bound = value->bound; /* or its range */
    struct node *pin = add_effect(builder, sketch), *unpinned = node_unpinned(value);
    for (uint32_t slot = 0; slot < builder->source->slot_count; slot++) {
        struct node **held = &builder->path->slots[slot];
        if (*held == value || *held == unpinned)
            *held = pin;
    }
    builder->path->value = pin;
    return pin;
}

struct node *refreshed(struct builder *builder, struct node *value) {
    struct node *latest = builder->path->value;
    return latest != NULL && node_unpinned(latest) == node_unpinned(value) ? latest : value;
}

static void learn_class(struct builder *builder, struct node *object, struct class *class, bool is_exact,
                        bool is_nonnull, struct node *check) {
    struct node *pin = add_pin(builder, object, check);
    pin->is_nonnull |= is_nonnull;
    if (class != NULL && !pin->is_exact && (is_exact || pin->bound == NULL || class_is_subtype(class, pin->bound))) {
        pin->bound = class;
        pin->is_exact = is_exact || class_has_no_subtypes(class);
    }
    /* Value numbering may have found the class index of another pin of the object. This one implies all the others. */
    for (uint32_t slot = 0; is_exact && slot < builder->source->slot_count; slot++)
        if (builder->path->slots[slot] != NULL && node_unpinned(builder->path->slots[slot]) == node_unpinned(pin))
            builder->path->slots[slot] = pin;
}

static bool is_pinned_below(const struct node *value, const struct node *check) {
    while (value->kind == NODE_pin && value->inputs[1] != check)
        value = value->inputs[0];
    return value->kind == NODE_pin;
}

/* Pins the value that the condition is about, which `refreshed` then gives. */
static void learn(struct builder *builder, struct condition condition, struct node *check) {
    struct node *left = condition.left, *right = condition.right;
    unsigned relation = condition.relation;
    builder->path->value = NULL;
    if (check == NULL || node_is_constant(left) || (right->kind != NODE_constant && relation != RELATION_BELOW) ||
        is_pinned_below(left, check))
        return;
    if (relation == RELATION_BELOW)
        right = check->inputs[1]; /* The pin may claim only what was known of the length at the check. */
    if (relation == RELATION_NE && left->type == TYPE_REF) {
        learn_class(builder, left, NULL, false, true, check);
    } else if (relation == RELATION_INSTANCE || relation == RELATION_CASTABLE) {
        learn_class(builder, left, (struct class *)right->bits, false, relation == RELATION_INSTANCE, check);
    } else if (relation == RELATION_EQ && left->kind == NODE_class_index) {
        learn_class(builder, left->inputs[0], class_table[right->bits], true, true, check);
    } else if (relation == RELATION_BELOW && left->type == TYPE_INT && right->min >= 0 && right->max > 0) {
        struct node *pin = add_pin(builder, left, check);
        pin->min = pin->min > 0 ? pin->min : 0;
        pin->max = pin->max < right->max ? pin->max : right->max - 1;
    }
}

void add_trap(struct builder *builder, enum history event) {
    struct node trap = NODE(trap, TYPE_VOID);
    trap.event = event;
    trap.state = state_before(builder);
    end_path(builder, trap);
}

static struct node *add_known_condition(struct builder *builder, enum node_kind kind, struct condition condition) {
    struct node sketch = node_sketch(kind, TYPE_VOID, (struct node *[]){condition.left, condition.right}, 2);
    sketch.relation = condition.relation;
    struct node *node = add_effect(builder, sketch);
    value_remember(builder->graph, node);
    return node;
}

struct node *add_guard(struct builder *builder, struct condition condition, enum history event) {
    struct node *check;
    condition = condition_simplified(builder->graph, condition);
    enum truth truth = condition_truth(builder->graph, condition, builder->path->block, &check);
    if (truth == TRUTH_NEVER) {
        add_trap(builder, event);
    } else if (truth == TRUTH_UNKNOWN) {
        struct frame_state *state = state_before(builder);
        check = add_known_condition(builder, NODE_guard, condition);
        check->event = event;
        check->state = state;
    }
    learn(builder, condition, truth == TRUTH_NEVER ? NULL : check);
    return check;
}

static void enter_side(struct builder *builder, struct path *path, struct condition condition, float share) {
    builder->path = path;
    path->block->frequency *= share;
    learn(builder, condition, add_known_condition(builder, NODE_fact, condition));
}

struct path *add_branch(struct builder *builder, struct condition condition, float probability) {
    struct path *path = builder->path;
    struct node *check;
    condition = condition_simplified(builder->graph, condition);
    enum truth truth = condition_truth(builder->graph, condition, path->block, &check);
    if (truth != TRUTH_UNKNOWN)
        learn(builder, truth == TRUTH_ALWAYS ? condition : condition_negated(condition), check);
    if (truth == TRUTH_ALWAYS)
        return NULL;
    struct path *other = path_fork(builder, path, path->block);
    if (truth == TRUTH_NEVER) {
        path->block = block_new(builder->graph, NULL, 0);
        return other;
    }
    struct node branch = NODE(branch, TYPE_VOID, condition.left, condition.right);
    branch.relation = condition.relation;
    block_end(builder->graph, path->block, &branch, 2);
    other->block = path->block->successors[1];
    path->block = path->block->successors[0];
    enter_side(builder, other, condition_negated(condition), 1 - probability);
    enter_side(builder, path, condition, probability);
    return other;
}

/* A check that has never failed is a guard: the interpreter runs the instruction again, and throws. */
static struct node *add_check(struct builder *builder, struct condition condition, enum action failure) {
    if (!has_seen(builder, HISTORY_THREW) && stress_choice(builder->compilation, 8) != 1) {
        add_guard(builder, condition, HISTORY_THREW);
        return refreshed(builder, condition.left);
    }
    struct path *failing = add_branch(builder, condition, 1 - FAILURE_PROBABILITY), *passing = builder->path;
    if (path_is_live(failing)) {
        builder->path = failing;
        add_raise(builder, failure, (struct node *[]){condition.left, condition.right}, 2);
        builder->path = passing;
    }
    return refreshed(builder, condition.left);
}

static struct condition is_nonzero(struct builder *builder, struct node *value) {
    return (struct condition){RELATION_NE, value, constant_of(builder->graph, value->type, 0)};
}

struct node *check_nonnull(struct builder *builder, struct node *object) {
    return object->is_nonnull ? object : add_check(builder, is_nonzero(builder, object), ACTION_THROW_NULL_POINTER);
}

/* Some checks teach nothing of a value, such as a constant index. What uses it must still stay below them. */
static struct node *pinned_below_check(struct builder *builder, struct node *checked, struct condition condition) {
    struct node *check;
    if (condition_truth(builder->graph, condition, builder->path->block, &check) != TRUTH_ALWAYS || check == NULL ||
        is_pinned_below(checked, check))
        return checked;
    struct node sketch = NODE(pin, checked->type, checked, check);
    sketch.bound = checked->bound;
    return add_effect(builder, sketch);
}

struct node *check_index(struct builder *builder, struct node *index, struct node *length) {
    struct condition condition = {RELATION_BELOW, index, length};
    return pinned_below_check(builder, add_check(builder, condition, ACTION_THROW_INDEX), condition);
}

struct node *check_divisor(struct builder *builder, struct node *divisor) {
    struct condition condition = condition_simplified(builder->graph, is_nonzero(builder, divisor));
    add_check(builder, condition, ACTION_THROW_ZERO_DIVISOR);
    return pinned_below_check(builder, divisor, condition);
}

struct node *check_castable(struct builder *builder, struct node *object, struct node *class, enum action failure) {
    struct condition condition = {RELATION_CASTABLE, object, class};
    object = add_check(builder, condition, failure);
    return class->kind == NODE_constant ? object : pinned_below_check(builder, object, condition);
}

struct node *guard_nonnull(struct builder *builder, struct node *object, enum history event) {
    add_guard(builder, is_nonzero(builder, object), event);
    return refreshed(builder, object);
}

struct node *guard_index(struct builder *builder, struct node *index, struct node *length, enum history event) {
    struct condition condition = {RELATION_BELOW, index, length};
    add_guard(builder, condition, event);
    return pinned_below_check(builder, refreshed(builder, index), condition);
}

struct condition has_class(struct builder *builder, struct node *object, const struct class *class) {
    return (struct condition){RELATION_EQ, add_value(builder, NODE(class_index, TYPE_INT, object)),
                              constant_int(builder->graph, (int32_t) class->index)};
}

const struct class_profile *class_profile_of(const struct builder *builder) {
    const struct profile *profile = builder->source->profile;
    if (profile == NULL || insn_counter_count(&builder->source->translation, builder->insn) == 0)
        return NULL;
    /* A copy, as the program may still be changing it. */
    const struct class_profile *seen =
        arena_copy(&builder->graph->arena, &profile->counters[builder->insn->counters], sizeof *seen);
    return seen->classes[0] != 0 &&
                   (uint64_t)seen->counts[0] + seen->counts[1] + seen->other_count >= MIN_PROFILED_OBJECTS
               ? seen
               : NULL;
}

struct node *speculate_on_class(struct builder *builder, struct node *object) {
    const struct class_profile *seen = object->is_exact || node_is_constant(object) ? NULL : class_profile_of(builder);
    if (seen == NULL || !may_speculate(builder, HISTORY_CLASS) || seen->classes[1] != 0 || seen->other_count != 0 ||
        (seen->null_count != 0 && !object->is_nonnull))
        return object;
    struct class *class = class_table[seen->classes[0]];
    if (object->bound != NULL && !class_is_subtype(class, object->bound))
        return object; /* The profile is of other callers. */
    object = guard_nonnull(builder, object, HISTORY_CLASS);
    add_guard(builder, has_class(builder, object, class), HISTORY_CLASS);
    return refreshed(builder, object);
}

struct node *pin_here(struct builder *builder, struct node *object, struct class *class) {
    struct condition is_castable = {RELATION_CASTABLE, object, constant_address(builder->graph, class)};
    learn(builder, is_castable, add_known_condition(builder, NODE_fact, is_castable));
    return refreshed(builder, object);
}
