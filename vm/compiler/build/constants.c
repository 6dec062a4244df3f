/* Reading constants from the heap. The compile thread runs, as a mutator does, only inside these functions, and keeps
 * each object that it has seen in a root. */
#include "vm/compiler/build/builder.h"

#include "vm/heap/roots.h"
#include "vm/library/known.h"
#include "vm/loader/resolving/constants.h"
#include "vm/runtime/objects.h"
#include "vm/thread/safepoint.h"

static struct node *object_node(struct compilation *compilation, struct object *object) {
    struct graph *graph = &compilation->graph;
    if (object == NULL)
        return constant_of(graph, TYPE_REF, 0);
    for (size_t i = 0; i < graph->objects.count; i++)
        if (root_load(graph->objects.items[i]->root) == object)
            return graph->objects.items[i]->node;
    struct class *class = object_class(object);
    struct constant_object *constant = GRAPH_ARRAY(graph, struct constant_object, 1);
    *constant = (struct constant_object){
        .position = (uint32_t)graph->objects.count,
        .class_index = object_class_index(object),
        .length = class->component != NULL ? array_length(object) : 0,
        .mirrored = class == known.class_class ? mirror_class(object) : NULL,
    };
    constant->owns_root =
        constant->mirrored == NULL || !class_outlives(constant->mirrored, compilation->method->holder);
    constant->root = constant->owns_root ? root_new(ROOT_STRONG, object) : constant->mirrored->mirror;
    VECTOR_PUSH(&graph->objects, constant);
    struct node sketch = NODE(object, TYPE_REF);
    sketch.object = constant;
    sketch.bound = class;
    sketch.is_exact = sketch.is_nonnull = true;
    return constant->node = node_new(graph, &sketch);
}

/* Ends a read that began with `thread_leave_safe`. */
static struct node *finish_read(struct compilation *compilation, enum type type, union value value) {
    struct node *node = type == TYPE_REF ? object_node(compilation, ref_decode(value.ref))
                                         : constant_of(&compilation->graph, type_on_stack(type), value.bits);
    thread_enter_safe(compilation->thread);
    return node;
}

struct node *mirror_constant(struct compilation *compilation, struct class *class) {
    thread_leave_safe(compilation->thread);
    return finish_read(compilation, TYPE_REF, value_object(class_mirror(class)));
}

struct node *pool_constant(struct compilation *compilation, const struct class *holder, uint32_t position) {
    thread_leave_safe(compilation->thread);
    return finish_read(compilation, TYPE_REF,
                       value_object(constants_get(&compilation->thread->mutator, holder, position)));
}

struct node *read_constant(struct compilation *compilation, const struct constant_object *holder, uint32_t offset_bytes,
                           enum type type) {
    thread_leave_safe(compilation->thread);
    return finish_read(compilation, type,
                       value_load(&compilation->thread->mutator, root_load(holder->root), offset_bytes, type));
}

struct node *call_on_constants(struct compilation *compilation, intrinsic_function *function,
                               const struct constant_object *first, const struct constant_object *second) {
    thread_leave_safe(compilation->thread);
    struct intrinsic_result result =
        function(ref_encode(root_load(first->root)), ref_encode(root_load(second->root)), 0, 0, 0, 0);
    struct node *answer = finish_read(compilation, TYPE_INT, (union value){result.bits});
    return result.is_done ? answer : NULL;
}

uint32_t constant_identity_hash(struct compilation *compilation, const struct constant_object *object) {
    thread_leave_safe(compilation->thread);
    return (uint32_t)finish_read(compilation, TYPE_INT, value_int(object_identity_hash(root_load(object->root))))->bits;
}

void keep_class(struct compilation *compilation, struct class *class) {
    if (!class_outlives(class, compilation->method->holder))
        mirror_constant(compilation, class);
}
