/* Lifting one instruction; here, those that name nothing. */
#include "vm/compiler/build/builder.h"

#include "vm/heap/access.h"
#include "vm/library/known.h"

/* A branch that has run fewer times than this may just not have gone its other way yet. */
enum { MIN_BRANCH_COUNT = 16 };

static uint32_t edge_count(const struct builder *builder, uint32_t successor) {
    const struct profile *profile = builder->source->profile;
    return profile == NULL ? 0
                           : __atomic_load_n(&profile->counters[builder->insn->counters + successor], __ATOMIC_RELAXED);
}

static bool may_prune(const struct builder *builder, uint64_t total_count) {
    return total_count >= MIN_BRANCH_COUNT && may_speculate(builder, HISTORY_UNTAKEN);
}

/* An edge that was never taken still gets a small share. */
static float share_of(uint64_t count, uint64_t total_count, uint32_t edge_count) {
    return ((float)count + 0.1F) / ((float)total_count + 0.1F * (float)edge_count);
}

static void build_branch(struct builder *builder) {
    const struct insn *insn = builder->insn;
    struct condition condition = {insn->relation, input_of(builder, 0), input_of(builder, 1)};
    uint32_t taken = edge_count(builder, 0), untaken = edge_count(builder, 1);
    uint64_t total = (uint64_t)taken + untaken;
    if (stress_choice(builder->compilation, 16) == 1)
        *(stress_choice(builder->compilation, 2) ? &taken : &untaken) = 0;
    struct node *check;
    if ((taken == 0 || untaken == 0) && may_prune(builder, total) &&
        condition_truth(builder->graph, condition_simplified(builder->graph, condition), builder->path->block,
                        &check) == TRUTH_UNKNOWN) {
        add_guard(builder, taken == 0 ? condition_negated(condition) : condition, HISTORY_UNTAKEN);
        builder->path->count = (uint32_t)total;
        flow_to_block(builder, builder->path, taken == 0 ? insn->otherwise : insn->target);
        return;
    }
    struct path *other = add_branch(builder, condition, share_of(taken, (uint64_t)taken + untaken, 2));
    builder->path->count = taken;
    flow_to_block(builder, builder->path, insn->target);
    if (other != NULL)
        other->count = untaken;
    flow_to_block(builder, other, insn->otherwise);
}

static uint32_t switch_target_of(const struct insn *insn, int32_t key) {
    for (uint32_t i = 0; i < insn->case_count; i++)
        if (insn->cases[i].key == key)
            return insn->cases[i].target;
    return insn->otherwise;
}

/* The cases that go to one block share a successor, and so do all those that were never taken. */
static void build_switch(struct builder *builder) {
    const struct insn *insn = builder->insn;
    struct graph *graph = builder->graph;
    struct path *path = builder->path;
    struct node *key = input_of(builder, 0);
    if (key->kind == NODE_constant) {
        flow_to_block(builder, path, switch_target_of(insn, (int32_t)key->bits));
        return;
    }
    size_t block_count = builder->source->translation.blocks.count;
    uint64_t total = 0, *counts = GRAPH_ARRAY(graph, uint64_t, block_count);
    for (uint32_t i = 0; i <= insn->case_count; i++) {
        uint32_t count = edge_count(builder, i);
        counts[insn_successor(insn, i)] += count;
        total += count;
    }
    bool prunes = may_prune(builder, total);
    uint32_t *targets = GRAPH_ARRAY(graph, uint32_t, insn->case_count + 1), side_count = 0; /* 0 stands for a trap */
    uint32_t *side_of = GRAPH_ARRAY(graph, uint32_t, block_count);                          /* plus 1 */
    struct switch_target *cases = GRAPH_ARRAY(graph, struct switch_target, insn->case_count);
    struct node sketch = NODE(switch, TYPE_VOID, key);
    uint32_t otherwise = prunes && counts[insn->otherwise] == 0 ? 0 : insn->otherwise;
    sketch.cases = cases;
    for (uint32_t i = 0; i < insn->case_count; i++) {
        uint32_t target = prunes && counts[insn->cases[i].target] == 0 ? 0 : insn->cases[i].target;
        if (target == otherwise)
            continue;
        if (side_of[target] == 0) {
            targets[side_count] = target;
            side_of[target] = ++side_count;
        }
        cases[sketch.case_count++] = (struct switch_target){insn->cases[i].key, side_of[target] - 1};
    }
    targets[side_count++] = otherwise;
    struct basic_block *block = path->block;
    block_end(graph, block, &sketch, side_count);
    for (uint32_t i = 0; i < side_count; i++) {
        builder->path = path_fork(builder, path, block->successors[i]);
        builder->path->block->frequency *= share_of(counts[targets[i]], total, side_count);
        builder->path->count = (uint32_t)counts[targets[i]];
        if (targets[i] == 0)
            add_trap(builder, HISTORY_UNTAKEN);
        else
            flow_to_block(builder, builder->path, targets[i]);
    }
}

static void build_return(struct builder *builder) {
    struct node *result = builder->insn->input_count == 0 ? NULL : input_of(builder, 0);
    if (builder->method->result_type == TYPE_BOOLEAN)
        result = add_arithmetic(builder, OPERATION_AND, result, constant_int(builder->graph, 1));
    if (builder->caller == NULL) {
        end_path(builder, node_sketch(NODE_return, TYPE_VOID, &result, result != NULL));
    } else {
        builder->path->value = result;
        path_push(&builder->returns, builder->path);
    }
}

static uint64_t float_remainder(uint64_t a, uint64_t b) {
    return (union value){.f = float_arithmetic(OPERATION_REM, (union value){a}.f, (union value){b}.f)}.ref;
}

static uint64_t double_remainder(uint64_t a, uint64_t b) {
    return (union value){.d = double_arithmetic(OPERATION_REM, (union value){a}.d, (union value){b}.d)}.bits;
}

static struct node *build_arithmetic(struct builder *builder) {
    const struct insn *insn = builder->insn;
    struct node *a = input_of(builder, 0), *b = input_of(builder, insn->input_count - 1);
    if (insn->kind == INSN_division)
        b = check_divisor(builder, b);
    if (!type_is_floating(a->type) || insn->operation != OPERATION_REM)
        return add_arithmetic(builder, insn->operation, a, b);
    struct node call = NODE(leaf_call, a->type, a, b);
    call.leaf = a->type == TYPE_FLOAT ? float_remainder : double_remainder;
    return add_effect(builder, call);
}

struct access element_access(enum type type) {
    return (struct access){&known.arrays[type], (int32_t)array_element_offset(1U << type_size_shift(type), 0), type};
}

/* An element of a @Stable array never changes once it is set. */
static struct node *stable_element(struct builder *builder, struct node *array, struct node *index, enum type type) {
    array = node_unpinned(array);
    index = node_unpinned(index);
    if (array->kind != NODE_object || array->object->stable_depth == 0 || index->kind != NODE_constant ||
        index->bits >= array->object->length)
        return NULL;
    uint32_t offset_bytes = (uint32_t)array_element_offset(1U << type_size_shift(type), index->bits);
    struct node *element = read_constant(builder->compilation, array->object, offset_bytes, type);
    if (element->kind == NODE_object && element->object->stable_depth < array->object->stable_depth - 1)
        element->object->stable_depth = array->object->stable_depth - 1;
    return element->kind == NODE_constant && element->bits == 0 ? NULL : element;
}

static struct node *build_array_load(struct builder *builder) {
    enum type type = builder->insn->element_type;
    struct node *array = check_nonnull(builder, input_of(builder, 0));
    struct node *index = check_index(builder, input_of(builder, 1), add_value(builder, NODE(length, TYPE_INT, array)));
    struct node *element = stable_element(builder, array, index, type);
    if (element == NULL) {
        element = add_load(builder, array, index, element_access(type));
        note_element_type(element, array);
    }
    return element;
}

/* bastore serves boolean[] too, whose elements take only the lowest bit. */
static struct node *narrow_for_bytes(struct builder *builder, struct node *array, struct node *value) {
    if (value->min >= 0 && value->max <= 1)
        return value;
    struct node *mask = add_selection(builder, has_class(builder, array, known.arrays[TYPE_BOOLEAN]),
                                      constant_int(builder->graph, 1), constant_int(builder->graph, -1));
    return add_arithmetic(builder, OPERATION_AND, value, mask);
}

static void build_array_store(struct builder *builder) {
    enum type type = builder->insn->element_type;
    struct node *array = check_nonnull(builder, input_of(builder, 0)), *value = input_of(builder, 2);
    struct node *index = check_index(builder, input_of(builder, 1), add_value(builder, NODE(length, TYPE_INT, array)));
    if (type == TYPE_BYTE)
        value = narrow_for_bytes(builder, array, value);
    if (type == TYPE_REF && value->kind != NODE_constant && path_is_live(builder->path)) {
        array = speculate_on_class(builder, array);
        struct node *component = array->is_exact ? constant_address(builder->graph, array->bound->component)
                                                 : add_record_load(builder, add_class_of(builder, array),
                                                                   offsetof(struct class, component), TYPE_LONG);
        value = check_castable(builder, value, component, ACTION_THROW_ARRAY_STORE);
    }
    add_store(builder, array, index, element_access(type), value);
}

/* Should its slow path find the code invalid, the interpreter carries on after the instruction. */
static void add_slow_effect(struct builder *builder, enum node_kind kind, struct node *object) {
    struct node sketch = node_sketch(kind, TYPE_VOID, &object, 1);
    sketch.state = state_before(builder);
    sketch.handling = handling_without_landing(builder);
    add_effect(builder, sketch);
}

static void build_entry(struct builder *builder) {
    struct node poll = NODE(poll, TYPE_VOID);
    poll.action = ACTION_ENTER;
    if (builder->caller == NULL) {
        poll.state = state_before(builder);
        add_effect(builder, poll);
    }
}

static bool may_be_finalizable(const struct node *object) {
    return !object->is_exact || object->bound->has_finalizer;
}

/* Returns the result, for the instructions that go on to the next. */
static struct node *build_plain(struct builder *builder) {
    const struct insn *insn = builder->insn;
    switch (insn->kind) {
    case INSN_entry:
        build_entry(builder);
        return NULL;
    case INSN_move:
        return input_of(builder, 0);
    case INSN_arithmetic:
    case INSN_division:
        return build_arithmetic(builder);
    case INSN_convert:
        return add_conversion(builder, input_of(builder, 0), insn->element_type);
    case INSN_compare: {
        struct node sketch = NODE(compare, TYPE_INT, input_of(builder, 0), input_of(builder, 1));
        sketch.unordered = insn->unordered;
        return add_value(builder, sketch);
    }
    case INSN_array_length:
        return add_value(builder, NODE(length, TYPE_INT, check_nonnull(builder, input_of(builder, 0))));
    case INSN_array_load:
        return build_array_load(builder);
    case INSN_array_store:
        build_array_store(builder);
        return NULL;
    case INSN_null_check:
        return check_nonnull(builder, input_of(builder, 0));
    case INSN_lock:
    case INSN_unlock:
        add_slow_effect(builder, insn->kind == INSN_lock ? NODE_lock : NODE_unlock,
                        check_nonnull(builder, input_of(builder, 0)));
        return NULL;
    case INSN_constructed:
        if (may_be_finalizable(input_of(builder, 0)))
            add_slow_effect(builder, NODE_constructed, input_of(builder, 0));
        return NULL;
    case INSN_keep:
        if (may_be_finalizable(input_of(builder, 0)))
            add_effect(builder, NODE(keep, TYPE_VOID, input_of(builder, 0)));
        return NULL;
    default:
        CHECK(insn->kind == INSN_loop_head);
        return NULL;
    }
}

void build_insn(struct builder *builder) {
    switch (builder->insn->kind) {
    case INSN_jump:
        flow_to_block(builder, builder->path, builder->insn->target);
        break;
    case INSN_branch:
        build_branch(builder);
        break;
    case INSN_switch:
        build_switch(builder);
        break;
    case INSN_return:
        build_return(builder);
        break;
    case INSN_throw:
        dispatch_exception(builder, check_nonnull(builder, input_of(builder, 0)));
        break;
    case INSN_call:
        build_call(builder);
        break;
    case INSN_constant:
    case INSN_own_class:
    case INSN_get_field:
    case INSN_put_field:
    case INSN_get_static:
    case INSN_put_static:
    case INSN_new:
    case INSN_new_array:
    case INSN_new_multi:
    case INSN_cast:
    case INSN_instance_of:
        build_member_use(builder);
        break;
    default:
        finish_insn(builder, build_plain(builder));
    }
}
