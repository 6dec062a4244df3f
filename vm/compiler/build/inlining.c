/* Which calls are inlined, and inlining one. The choice rests on bytecode sizes, on counts of nodes and on the profile,
 * and never on machine code, so it is the same under every collector's barriers. */
#include "vm/compiler/build/builder.h"

#include "vm/compiler/runtime/records.h"
#include "vm/library/methods.h"

#include <stdio.h>

enum {
    TRIVIAL_BYTES = 10,       /* no larger than the call that it replaces */
    RECURSIVE_BYTES = 100,    /* a method this small is inlined into itself, once */
    FORCED_DEPTH_LIMIT = 60,  /* for the library's @ForceInline and lambda forms, which come in long chains */
    NODE_BUDGET = 2500,       /* past this many nodes, only small methods are inlined, */
    SMALL_NODE_BUDGET = 6000, /* and past this, only trivial and forced ones */
    HARD_NODE_BUDGET = 30000,
    LARGE_CALLEE_NODES = 400, /* a callee that has been compiled to more is called */
};

/* How often a site must run, for each call of the compiled method, to count as hot; or as worth anything. */
static const float HOT_FREQUENCY = 0.25F, COLD_FREQUENCY = 0.01F;

static unsigned activation_count(const struct builder *builder, const struct method *method) {
    unsigned count = 0;
    for (; builder != NULL; builder = builder->caller)
        count += builder->method == method;
    return count;
}

/* Why not, or NULL. */
static const char *objection(struct builder *builder, const struct method *method) {
    struct compilation *compilation = builder->compilation;
    uint32_t size_bytes = method->info->code_length, node_count = builder->graph->node_count;
    float frequency = builder->path->block->frequency;
    if (method->info->code == NULL)
        return "it has no bytecode";
    if (!class_is_linked(method->holder))
        return "its class is not verified yet";
    if (!compiler_options.inlines || !method_may_be_inlined(method) || method_has_hint(method, HINT_DONT_INLINE))
        return "it is not allowed";
    if (node_count > HARD_NODE_BUDGET || compilation->scopes.count == UINT16_MAX || builder->depth > FORCED_DEPTH_LIMIT)
        return "the caller is too large";
    if (method_has_hint(method, HINT_FORCE_INLINE) || command_applies(COMMAND_INLINE, method))
        return NULL;
    if (activation_count(builder, method) > (size_bytes <= RECURSIVE_BYTES ? 1 : 0))
        return "it is recursive";
    if (size_bytes <= TRIVIAL_BYTES)
        return NULL;
    if (builder->plain_depth >= compiler_options.inline_depth)
        return "it is too deep";
    if (stress_choice(compilation, 4) == 1 && node_count < NODE_BUDGET)
        return stress_choice(compilation, 2) ? NULL : "of the stress seed";
    if (frequency < COLD_FREQUENCY || method->code == code_untranslated)
        return "it is seldom called";
    if (method_is_shorter_than_it_looks(method) && node_count < SMALL_NODE_BUDGET)
        return NULL;
    if (record_node_count(method) > LARGE_CALLEE_NODES)
        return "it is already compiled, and large";
    if (size_bytes <= compiler_options.inline_bytes)
        return node_count < SMALL_NODE_BUDGET ? NULL : "the caller is too large";
    if (size_bytes > compiler_options.hot_inline_bytes || frequency < HOT_FREQUENCY || method_profile(method) == NULL)
        return "it is too large";
    return node_count < NODE_BUDGET ? NULL : "the caller is too large";
}

static void report(const struct builder *builder, const struct method *method, const char *why_not) {
    if (compiler_options.prints_inlining)
        printf("%*s@ %-4u %s::%s (%u bytes)   %s%s\n", 28 + 2 * (int)builder->depth, "", builder->insn->bci,
               method->holder->external_name, method->name->text, method->info->code_length,
               why_not == NULL ? "inlined" : "not inlined: ", why_not == NULL ? "" : why_not);
}

/* A path that leaves the callee gets the caller's slots back. */
static void return_to_caller(struct builder *builder, struct path *path, const struct path *at_call) {
    path->slots = arena_copy(&builder->graph->arena, at_call->slots, builder->source->slot_count * sizeof *path->slots);
    path->count = at_call->count;
    builder->path = path;
}

bool try_inlining(struct builder *builder, struct method *method, struct node **arguments) {
    struct compilation *compilation = builder->compilation;
    const char *why_not = objection(builder, method);
    struct source *source = why_not == NULL ? source_of(compilation, method) : NULL;
    report(builder, method, why_not == NULL && source == NULL ? "it cannot be compiled" : why_not);
    if (source == NULL)
        return false;
    struct builder callee = {
        .compilation = compilation,
        .graph = builder->graph,
        .caller = builder,
        .caller_state = state_during(builder),
        .method = method,
        .source = source,
        .scope = (uint16_t)compilation->scopes.count,
        .depth = builder->depth + 1,
        .plain_depth = builder->plain_depth + !method_has_hint(method, HINT_FORCE_INLINE),
        .has_outer_handlers = builder->has_outer_handlers || builder->insn->catches != 0,
        .is_scoped = builder->is_scoped || method_has_hint(method, HINT_SCOPED),
        .interpreted_slot_count = builder->interpreted_slot_count,
    };
    VECTOR_PUSH(&compilation->scopes, (struct scope){method, builder->scope, builder->insn->bci});
    const struct path at_call = {.slots = builder->path->slots, .count = builder->path->count};
    build_body(&callee, builder->path, arguments);

    for (struct path *path = callee.returns, *next; path != NULL; path = next) {
        next = path->next;
        return_to_caller(builder, path, &at_call);
        finish_insn(builder, path->value);
    }
    for (struct path *path = callee.throws; path != NULL; path = path->next)
        return_to_caller(builder, path, &at_call);
    builder->path = paths_merge(builder, callee.throws, NULL);
    if (builder->path != NULL)
        dispatch_exception(builder, builder->path->value);
    return true;
}
