/* Lifting a call. The aim is to learn which method it runs, so that it can be inlined: from the receiver's exact class,
 * from the class hierarchy, from the profile, or from a constant method handle. */
#include "vm/compiler/build/builder.h"

#include "vm/intrinsics/slices.h"
#include "vm/library/known.h"
#include "vm/library/methods.h"
#include "vm/model/dispatch.h"

/* At a site with many classes, one is still tested for if it has this share of the calls. */
static const float DOMINANT_SHARE = 0.4F;

struct call {
    struct node **arguments; /* with room for one more */
    unsigned count;
};

static void add_call(struct builder *builder, struct call call, enum call_kind kind, struct method *method) {
    const struct insn *insn = builder->insn;
    struct node sketch =
        node_sketch(NODE_call, insn->result == NO_SLOT ? TYPE_VOID : insn->result_type, call.arguments, call.count);
    sketch.call_kind = kind;
    sketch.method = method;
    sketch.state = state_during(builder);
    struct node *node = add_effect(builder, sketch);
    if (insn->call.method->linker == LINKER_NONE && !insn->call.is_call_site)
        note_result_type(node, insn->call.method);
    add_exception_edge(builder, node);
    finish_insn(builder, node);
}

static void add_indirect_call(struct builder *builder, struct call call, struct node *target) {
    call.arguments[call.count++] = target;
    add_call(builder, call, CALL_INDIRECT, NULL);
}

static void build_linker_call(struct builder *builder, struct call call, struct method *linker);

/* What Reflection.getCallerClass would return here, if the method that asks is inlined into its caller; else NULL. */
static struct class *inlined_caller_class(const struct builder *builder) {
    if (!method_has_hint(builder->method, HINT_CALLER_SENSITIVE))
        return NULL;
    for (builder = builder->caller; builder != NULL; builder = builder->caller)
        if (!method_is_go_between(builder->method))
            return builder->method->holder;
    return NULL;
}

/* The receiver, if there is one, has been checked. */
static void build_exact_call(struct builder *builder, struct call call, struct method *method) {
    if (!path_is_live(builder->path))
        return;
    if (method->linker != LINKER_NONE) {
        build_linker_call(builder, call, method);
        return;
    }
    struct class *caller = method == known.reflection_get_caller_method ? inlined_caller_class(builder) : NULL;
    if (caller != NULL) {
        finish_insn(builder, mirror_constant(builder->compilation, caller));
        return;
    }
    if (build_downcall(builder, method, call.arguments))
        return;
    keep_class(builder->compilation, method->holder);
    struct path *declined = NULL;
    if (build_intrinsic(builder, method, call.arguments, &declined)) {
        builder->path = declined;
        if (path_is_live(declined))
            add_call(builder, call, CALL_DIRECT, intrinsic_fallback(method));
    } else if (!try_inlining(builder, method, call.arguments)) {
        add_call(builder, call, CALL_DIRECT, method);
    }
}

/* What a call of `declared` runs on that class; NULL if that is not known, or is an error. */
static struct method *selection(const struct class *class, const struct method *declared) {
    struct method *method = NULL;
    if (declared->vtable_index == VTABLE_INTERFACE)
        method = dispatch_cached(class, declared, dispatch_hash(declared));
    else if (class_is_subtype(class, declared->holder))
        method = class->vtable[declared->vtable_index];
    return method == NULL || (method->access & ACC_ABSTRACT) ? NULL : method;
}

/* Class hierarchy analysis: no loaded class overrides the method, and the code is invalidated if one comes to. */
static struct method *only_implementation(struct builder *builder, const struct node *receiver,
                                          struct method *declared) {
    if (declared->vtable_index < 0)
        return NULL;
    const struct class *class = receiver->bound != NULL && !class_is_interface(receiver->bound) &&
                                        class_is_subtype(receiver->bound, declared->holder)
                                    ? receiver->bound
                                    : declared->holder;
    struct method *method = selection(class, declared);
    if (method == NULL || __atomic_load_n(&method->is_overridden, __ATOMIC_RELAXED))
        return NULL;
    VECTOR_PUSH(&builder->compilation->assumptions, (struct assumption){.not_overridden = method});
    return method;
}

static void add_dispatch(struct builder *builder, struct call call, struct method *declared) {
    if (!path_is_live(builder->path))
        return;
    if (declared->vtable_index == VTABLE_INTERFACE) {
        add_call(builder, call, CALL_INTERFACE, declared);
        return;
    }
    struct node *class = add_class_of(builder, call.arguments[0]);
    struct node *vtable = add_record_load(builder, class, offsetof(struct class, vtable), TYPE_LONG);
    /* The class may be known from before the receiver was cast, and above that cast its vtable may be too short. */
    struct access entry = {declared, declared->vtable_index * (int32_t)sizeof(struct method *), TYPE_LONG,
                           ACCESS_IN_PLACE};
    add_indirect_call(builder, call, add_load(builder, vtable, NULL, entry));
}

struct likely_receiver {
    struct class *class;
    struct method *method;
    float share; /* of the calls that get as far as its test */
};

/* Returns how many there are, the more frequent first. `*are_all` says that the profile has seen no others. */
static unsigned find_likely_receivers(const struct builder *builder, const struct node *receiver,
                                      const struct method *declared, struct likely_receiver likely[PROFILED_CLASSES],
                                      bool *are_all) {
    const struct class_profile *seen = builder->insn->call.is_call_site ? NULL : class_profile_of(builder);
    if (seen == NULL)
        return 0;
    float left = (float)seen->counts[0] + (float)seen->counts[1] + (float)seen->other_count + 1;
    unsigned count = 0, first = seen->counts[1] > seen->counts[0];
    *are_all = seen->other_count == 0;
    for (unsigned i = 0; i < PROFILED_CLASSES; i++) {
        unsigned row = i ^ first;
        struct class *class = seen->classes[row] == 0 ? NULL : class_table[seen->classes[row]];
        if (class == NULL || (receiver->bound != NULL && !class_is_subtype(class, receiver->bound)))
            continue;
        likely[count] = (struct likely_receiver){class, selection(class, declared), (float)seen->counts[row] / left};
        if (likely[count].method == NULL || (seen->other_count != 0 && likely[count].share < DOMINANT_SHARE)) {
            *are_all = false;
            break;
        }
        left -= (float)seen->counts[row];
        count++;
    }
    return count;
}

static struct call with_receiver(struct builder *builder, struct call call, struct node *receiver) {
    call.arguments = arena_copy(&builder->graph->arena, call.arguments, (call.count + 1) * sizeof *call.arguments);
    call.arguments[0] = receiver;
    return call;
}

/* Tests for each likely class in turn. The rest get the real dispatch, or a trap if there have been none. */
static void build_profiled_call(struct builder *builder, struct call call, struct method *declared) {
    struct node *receiver = call.arguments[0];
    struct likely_receiver likely[PROFILED_CLASSES];
    bool are_all = false;
    unsigned count = find_likely_receivers(builder, receiver, declared, likely, &are_all);
    bool traps = count != 0 && are_all && may_speculate(builder, HISTORY_CLASS);
    struct path *matched[PROFILED_CLASSES] = {NULL}, *rest = builder->path;
    for (unsigned i = 0; i < count && path_is_live(rest); i++) {
        builder->path = matched[i] = rest;
        struct condition matches = has_class(builder, receiver, likely[i].class);
        if (traps && i == count - 1) {
            add_guard(builder, matches, HISTORY_CLASS);
            rest = NULL;
        } else {
            rest = add_branch(builder, matches, likely[i].share);
        }
        matched[i]->value = refreshed(builder, receiver);
    }
    if (count == 2 && likely[0].method == likely[1].method) { /* It is inlined once for both. */
        struct path *both = NULL;
        path_push(&both, matched[0]);
        path_push(&both, matched[1]);
        matched[0] = paths_merge(builder, both, NULL);
        matched[1] = NULL;
        if (matched[0] != NULL && !matched[0]->value->is_exact) {
            builder->path = matched[0];
            matched[0]->value = pin_here(builder, matched[0]->value, likely[0].method->holder);
        }
    }
    for (unsigned i = 0; i < count; i++)
        if (path_is_live(builder->path = matched[i]))
            build_exact_call(builder, with_receiver(builder, call, matched[i]->value), likely[i].method);
    builder->path = rest;
    add_dispatch(builder, call, declared);
}

static void build_selected_call(struct builder *builder, struct call call, struct method *declared) {
    const struct node *receiver = call.arguments[0];
    if (!path_is_live(builder->path))
        return;
    struct method *method = declared->vtable_index == VTABLE_DIRECT ? declared
                            : receiver->is_exact                    ? selection(receiver->bound, declared)
                                                                    : only_implementation(builder, receiver, declared);
    if (method != NULL)
        build_exact_call(builder, call, method);
    else
        build_profiled_call(builder, call, declared);
}

/* A field that the library never changes in a way that matters, folded if the holder is a constant. */
static struct node *handle_field(struct builder *builder, struct node *holder, const uint32_t *offset_bytes,
                                 enum type type) {
    if (node_unpinned(holder)->kind == NODE_object)
        return read_constant(builder->compilation, node_unpinned(holder)->object, *offset_bytes, type);
    return add_load(builder, holder, NULL,
                    (struct access){offset_bytes, (int32_t)*offset_bytes, type, ACCESS_IN_PLACE});
}

/* A handle casts its arguments with Class.cast, whose paths for null and for an instance have merged by now. No other
 * pin keeps the target's loads of their fields below that cast. */
static void pin_references(struct builder *builder, struct call call) {
    for (unsigned i = 0; i < call.count; i++)
        if (call.arguments[i]->type == TYPE_REF && !call.arguments[i]->is_exact)
            call.arguments[i] = pin_here(builder, call.arguments[i], known.object_class);
}

/* invokeBasic runs the entry of its handle's lambda form. A linkTo method runs its last argument, a MemberName. */
static void build_linker_call(struct builder *builder, struct call call, struct method *linker) {
    struct node *member;
    if (linker->linker != LINKER_STATIC)
        call.arguments[0] = check_nonnull(builder, call.arguments[0]);
    if (!path_is_live(builder->path))
        return;
    if (linker->linker == LINKER_INVOKE_BASIC) {
        struct node *form = handle_field(builder, call.arguments[0], &known.method_handle_form_offset, TYPE_REF);
        member = handle_field(builder, form, &known.lambda_form_entry_offset, TYPE_REF);
    } else {
        member = call.arguments[call.count - 1];
    }
    bool selects = linker->linker == LINKER_VIRTUAL || linker->linker == LINKER_INTERFACE;
    bool is_constant = node_unpinned(member)->kind == NODE_object;
    if (!is_constant && (selects || node_unpinned(member)->kind == NODE_constant)) {
        add_call(builder, call, CALL_DIRECT, linker);
        return;
    }
    struct node *target = handle_field(builder, member, &known.member_name_target_offset, TYPE_LONG);
    call.count -= linker->linker != LINKER_INVOKE_BASIC;
    if (is_constant && linker->linker != LINKER_INVOKE_BASIC)
        pin_references(builder, call);
    if (!is_constant)
        add_indirect_call(builder, call, target);
    else if (selects)
        build_selected_call(builder, call, (struct method *)target->bits);
    else
        build_exact_call(builder, call, (struct method *)target->bits);
}

void build_call(struct builder *builder) {
    const struct insn *insn = builder->insn;
    if (!insn_is_ready(insn)) {
        add_trap(builder, HISTORY_UNRESOLVED);
        return;
    }
    struct node *arguments[insn->input_count + 2];
    struct call call = {arguments, 0};
    for (; call.count < insn->input_count; call.count++)
        arguments[call.count] = input_of(builder, call.count);
    if (insn->call.appendix != 0)
        arguments[call.count++] = pool_constant(builder->compilation, builder->method->holder, insn->call.appendix);
    if (insn->call.dispatch != DISPATCH_STATIC)
        arguments[0] = check_nonnull(builder, arguments[0]);
    if (insn->call.dispatch == DISPATCH_SELECTED)
        build_selected_call(builder, call, insn->call.method);
    else
        build_exact_call(builder, call, insn->call.method);
}
