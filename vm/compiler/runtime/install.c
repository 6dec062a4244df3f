/* Turning a finished compilation into code that can be entered.
 *
 * Code reads its constant objects from roots. If its class can be unloaded, strong roots would keep that class's loader
 * for ever. So they are weak, and an array that hangs from the class keeps the objects for as long as the class lives.
 * Those arrays form a list through their first elements. */
#include "vm/compiler/runtime/compiled_code.h"

#include "vm/code/dependencies.h"
#include "vm/code/frames.h"
#include "vm/compiler/runtime/records.h"
#include "vm/compiler/x86/machine.h"
#include "vm/heap/access.h"
#include "vm/heap/heap.h"
#include "vm/heap/roots.h"
#include "vm/library/known.h"

#include <string.h>

void code_tables_free(struct code_tables *tables) {
    VECTOR_FREE(&tables->sites);
    VECTOR_FREE(&tables->actions);
    VECTOR_FREE(&tables->maps);
    VECTOR_FREE(&tables->states);
    VECTOR_FREE(&tables->numbers);
    VECTOR_FREE(&tables->null_checks);
}

/* Takes the next table from the code's one allocation, and fills it unless `items` is NULL. */
static void *carve(char **top, const void *items, size_t size_bytes) {
    void *table = *top;
    *top += object_align(size_bytes);
    return items == NULL || size_bytes == 0 ? table : memcpy(table, items, size_bytes);
}

#define VECTOR_BYTES(vector) ((vector).count * sizeof *(vector).items)
#define CARVE_COPY(top, vector) carve(top, (vector).items, VECTOR_BYTES(vector))

static struct compiled_code *code_new(const struct compilation *compilation, const struct code_tables *tables) {
    enum { TABLE_COUNT = 10 };
    size_t roots_bytes = VECTOR_BYTES(compilation->graph.objects),
           keys_bytes = compilation->assumptions.count * sizeof(void *);
    struct compiled_code *code = memory_new(
        sizeof *code + VECTOR_BYTES(compilation->scopes) + VECTOR_BYTES(tables->sites) + VECTOR_BYTES(tables->maps) +
        VECTOR_BYTES(tables->states) + VECTOR_BYTES(tables->actions) + VECTOR_BYTES(tables->numbers) +
        VECTOR_BYTES(tables->null_checks) + 2 * roots_bytes + keys_bytes + TABLE_COUNT * OBJECT_ALIGN_BYTES);
    char *top = (char *)(code + 1);
    code->code.scopes = CARVE_COPY(&top, compilation->scopes);
    code->code.sites = CARVE_COPY(&top, tables->sites);
    code->code.maps = CARVE_COPY(&top, tables->maps);
    code->code.states = CARVE_COPY(&top, tables->states);
    code->code.objects = carve(&top, NULL, roots_bytes);
    code->actions = CARVE_COPY(&top, tables->actions);
    code->numbers = CARVE_COPY(&top, tables->numbers);
    code->null_checks = CARVE_COPY(&top, tables->null_checks);
    code->owned_roots = carve(&top, NULL, roots_bytes);
    code->dependency_keys = carve(&top, NULL, keys_bytes);
    code->code.method = compilation->method;
    code->code.site_count = (uint32_t)tables->sites.count;
    code->code.map_words = tables->map_words;
    code->code.frame_slots = tables->slot_count + REGISTER_COUNT;
    code->code.callee_distance_slots = tables->slot_count + FRAME_HEADER_SLOTS;
    code->null_check_count = (uint32_t)tables->null_checks.count;
    code->slot_count = tables->slot_count;
    code->needed_slots = tables->needed_slots;
    code->id = compilation->id;
    code->loop_insn = compilation->loop_insn;
    return code;
}

bool weaken_constants(struct compilation *compilation) {
    struct graph *graph = &compilation->graph;
    struct mutator *mutator = &compilation->thread->mutator;
    uint32_t count = 0;
    for (size_t i = 0; i < graph->objects.count; i++)
        count += graph->objects.items[i]->owns_root;
    if (count == 0 || !compilation->method->holder->is_unloadable)
        return true;
    struct object *keeper = heap_allocate(compilation->thread, known.arrays[TYPE_REF]->index, count + 1);
    if (keeper == NULL) {
        compilation->failure = "the heap is full";
        return false;
    }
    struct object *mirror = class_mirror(compilation->method->holder);
    array_store_ref(mutator, keeper, 0, field_load_ref(mutator, mirror, known.class_compiled_constants_offset));
    field_store_ref(mutator, mirror, known.class_compiled_constants_offset, keeper);
    compilation->keeper = root_new(ROOT_WEAK, keeper);
    for (size_t i = 0; i < graph->objects.count; i++) {
        struct constant_object *constant = graph->objects.items[i];
        if (!constant->owns_root)
            continue;
        struct object *object = root_load(constant->root);
        array_store_ref(mutator, keeper, count--, object);
        root_free(constant->root);
        constant->root = root_new(ROOT_WEAK, object);
    }
    return true;
}

void release_keeper(struct mutator *mutator, const struct class *holder, narrow_ref *root) {
    if (root == NULL)
        return;
    /* A concurrent trace clears the weak roots of a dead class some time before it unloads the class. */
    struct object *keeper = mutator != NULL ? weak_root_get(mutator, root) : NULL;
    if (keeper != NULL) {
        struct object *link = class_mirror(holder);
        size_t offset_bytes = known.class_compiled_constants_offset;
        for (struct object *next; (next = field_load_ref(mutator, link, offset_bytes)) != keeper;
             offset_bytes = ARRAY_BASE_OFFSET)
            link = next;
        field_store_ref(mutator, link, offset_bytes, array_load_ref(mutator, keeper, 0));
    }
    root_free(root);
}

struct compiled_code *install_prepare(struct compilation *compilation, const struct code_tables *tables,
                                      uint32_t size_bytes) {
    struct compiled_code *code = code_new(compilation, tables);
    if ((code->code.start = code_cache_allocate(&code->code, size_bytes)) == NULL) {
        sweep_code(compilation->thread, true);
        code->code.start = code_cache_allocate(&code->code, size_bytes);
    }
    if (code->code.start == NULL) {
        compilation->failure = CODE_CACHE_IS_FULL;
        free(code);
        return NULL;
    }
    code->size_bytes = size_bytes;
    for (size_t i = 0; i < compilation->graph.objects.count; i++) {
        struct constant_object *constant = compilation->graph.objects.items[i];
        ((narrow_ref **)code->code.objects)[i] = constant->root;
        if (constant->owns_root)
            code->owned_roots[code->owned_root_count++] = constant->root;
        constant->owns_root = false;
    }
    code->keeper = compilation->keeper;
    compilation->keeper = NULL;
    if (compilation->method->holder->is_unloadable)
        code->holder = root_new(ROOT_WEAK, class_mirror(compilation->method->holder));
    return code;
}

static bool still_holds(struct mutator *mutator, const struct assumption *assumption) {
    if (assumption->not_overridden != NULL)
        return !__atomic_load_n(&assumption->not_overridden->is_overridden, __ATOMIC_RELAXED);
    return field_load_ref(mutator, root_load(assumption->call_site->root), known.call_site_target_offset) ==
           root_load(assumption->target->root);
}

static void add_dependency(struct compiled_code *code, const void *key) {
    for (uint32_t i = 0; i < code->dependency_count; i++)
        if (code->dependency_keys[i] == key)
            return;
    code->dependency_keys[code->dependency_count++] = key;
    dependency_add(key, &code->code);
}

bool install_publish(struct compilation *compilation, struct compiled_code *code) {
    for (size_t i = 0; i < compilation->assumptions.count; i++) {
        const struct assumption *assumption = &compilation->assumptions.items[i];
        add_dependency(code, assumption->not_overridden != NULL ? assumption->not_overridden
                                                                : call_site_key((int32_t)assumption->call_site_hash));
        if (!still_holds(&compilation->thread->mutator, assumption)) {
            compilation->failure = ASSUMPTION_HAS_FAILED;
            compiled_code_free(code, &compilation->thread->mutator);
            return false;
        }
    }
    sweeper_add(code);
    record_install(code, compilation->node_count);
    return true;
}

void compiled_code_free(struct compiled_code *code, struct mutator *mutator) {
    for (uint32_t i = 0; i < code->dependency_count; i++)
        dependency_remove(code->dependency_keys[i], &code->code);
    for (uint32_t i = 0; i < code->owned_root_count; i++)
        root_free(code->owned_roots[i]);
    release_keeper(mutator, mutator == NULL ? NULL : code->code.method->holder, code->keeper);
    if (code->holder != NULL)
        root_free(code->holder);
    code_cache_free(code->code.start, code->size_bytes);
    free(code);
}
