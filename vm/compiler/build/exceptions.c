/* Exceptions in compiled code. Where one has been seen, it is a value that goes through a chain of type tests to its
 * handler, in the method itself or in one that it is inlined in. Where none has, the frame is deoptimised for it. */
#include "vm/compiler/build/builder.h"

#include "vm/classfile/opcodes.h"
#include "vm/library/known.h"
#include "vm/loader/resolving/resolve.h"

static const float THROWING_SHARE = 0.005F, MATCHING_PROBABILITY = 0.9F;

static bool has_handlers(const struct builder *builder) {
    return builder->insn->catches != 0 || builder->has_outer_handlers;
}

enum handling handling_without_landing(const struct builder *builder) {
    return has_handlers(builder) ? HANDLING_DEOPTIMIZE : HANDLING_POP;
}

static struct node raise_sketch(struct builder *builder, enum action action, struct node **operands, unsigned count) {
    struct node raise = node_sketch(NODE_raise, TYPE_VOID, operands, count);
    raise.action = action;
    raise.state = state_during(builder);
    raise.handling = handling_without_landing(builder);
    raise.event = HISTORY_THREW;
    return raise;
}

/* The VM throws it from here, and the interpreter looks for the handler if there may be one. */
static void leave_with(struct builder *builder, struct node *exception) {
    end_path(builder, raise_sketch(builder, ACTION_THROW, &exception, 1));
}

/* The current path is in the landing block. */
static void land(struct builder *builder) {
    struct node exception = NODE(exception, TYPE_REF);
    exception.is_nonnull = true;
    memory_clobber(&builder->path->memory);
    dispatch_exception(builder, add_effect(builder, exception));
}

void add_exception_edge(struct builder *builder, struct node *call) {
    call->handling = handling_without_landing(builder);
    call->event = HISTORY_THREW;
    if (!has_handlers(builder) || (!has_seen(builder, HISTORY_THREW) && stress_choice(builder->compilation, 4) != 1))
        return;
    call->handling = HANDLING_LAND;
    struct path *path = builder->path;
    struct node called = NODE(called, TYPE_VOID);
    block_end(builder->graph, path->block, &called, 2);
    builder->path = path_fork(builder, path, path->block->successors[1]);
    builder->path->block->frequency *= THROWING_SHARE;
    path->block = path->block->successors[0];
    land(builder);
    builder->path = path;
}

/* The class of what a failed check throws; NULL if it is not sure. */
static struct class *raised_class(const struct builder *builder, enum action action) {
    switch (action) {
    case ACTION_THROW_NULL_POINTER:
        return known.exceptions[EXC_NULL_POINTER];
    case ACTION_THROW_ZERO_DIVISOR:
        return known.exceptions[EXC_ARITHMETIC];
    case ACTION_THROW_INDEX:
        return known.exceptions[EXC_ARRAY_INDEX];
    case ACTION_THROW_ARRAY_STORE:
        return known.exceptions[EXC_ARRAY_STORE];
    case ACTION_THROW_CAST: /* The check of a receiver throws another. */
        return builder->method->info->code[builder->insn->bci] == OP_checkcast ? known.exceptions[EXC_CLASS_CAST]
                                                                               : NULL;
    default:
        return NULL;
    }
}

/* Whether the handler drops the exception, or only stores it in a local that is never read. */
static bool ignores_exception(const struct source *source, const struct clause *clause) {
    const struct translation *translation = &source->translation;
    const struct insn *catch = &translation->insns.items[translation->blocks.items[clause->landing].first];
    if (catch[1].kind != INSN_jump)
        return false;
    const struct block *handler = &translation->blocks.items[catch[1].target];
    const struct insn *first = &translation->insns.items[handler->first];
    if (!slot_set_has(live_before(&source->live, handler->first), catch->result))
        return true;
    if (first->kind != INSN_move || handler->count == 1)
        return false;
    const uint32_t *live = live_before(&source->live, handler->first + 1);
    return !slot_set_has(live, catch->result) && !slot_set_has(live, first->result);
}

/* Whether an exception of that class, thrown here, is sure to reach such a handler in this compilation. */
static bool would_be_ignored(const struct builder *builder, const struct class *thrown) {
    for (; builder != NULL; builder = builder->caller)
        for (const struct clause *clause = &builder->source->translation.clauses.items[builder->insn->catches];
             clause->landing != 0; clause++) {
            const struct class *caught =
                clause->catch_type == 0 ? NULL : resolved_class(builder->method->holder, clause->catch_type);
            if (caught == NULL)
                return false;
            if (class_is_subtype(thrown, caught))
                return ignores_exception(builder->source, clause);
        }
    return false;
}

/* An exception that no code can look at needs no message and no stack trace. Escape analysis then removes it. */
void add_raise(struct builder *builder, enum action action, struct node **operands, unsigned count) {
    struct class *class = raised_class(builder, action);
    if (class != NULL && compiler_removes_objects() && would_be_ignored(builder, class)) {
        dispatch_exception(builder, add_allocation(builder, class, NULL));
        return;
    }
    struct node raise = raise_sketch(builder, action, operands, count);
    if (!has_handlers(builder)) {
        end_path(builder, raise);
        return;
    }
    raise.handling = HANDLING_LAND;
    block_end(builder->graph, builder->path->block, &raise, 1);
    builder->path->block = builder->path->block->successors[0];
    land(builder);
}

static void enter_handler(struct builder *builder, const struct clause *clause, struct node *exception) {
    const struct translation *translation = &builder->source->translation;
    const struct block *landing = &translation->blocks.items[clause->landing];
    if (!path_is_live(builder->path))
        return;
    if (clause->catch_type != 0 && !builder->compilation->is_cautious &&
        !profile_has_seen(builder->source->profile, landing->bci, HISTORY_CAUGHT)) {
        leave_with(builder, exception);
        return;
    }
    builder->path->slots[translation->insns.items[landing->first].result] = exception;
    flow_to_block(builder, builder->path, clause->landing);
}

void dispatch_exception(struct builder *builder, struct node *exception) {
    const struct clause *clause = &builder->source->translation.clauses.items[builder->insn->catches];
    for (; clause->landing != 0 && path_is_live(builder->path); clause++) {
        if (clause->catch_type == 0) {
            enter_handler(builder, clause, exception);
            return;
        }
        const struct class *class = resolved_class(builder->method->holder, clause->catch_type);
        if (class == NULL) {
            leave_with(builder, exception);
            return;
        }
        struct condition matches = {RELATION_INSTANCE, exception, constant_address(builder->graph, class)};
        struct path *other = add_branch(builder, matches, MATCHING_PROBABILITY);
        enter_handler(builder, clause, refreshed(builder, exception));
        builder->path = other;
    }
    if (!path_is_live(builder->path))
        return;
    if (builder->has_outer_handlers) {
        builder->path->value = exception;
        path_push(&builder->throws, builder->path);
        return;
    }
    struct node raise = raise_sketch(builder, ACTION_THROW, &exception, 1);
    raise.handling = HANDLING_POP;
    end_path(builder, raise);
}
