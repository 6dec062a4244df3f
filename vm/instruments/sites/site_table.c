/* A site comes from the ordinary stack walk, so it is the same for interpreted, inlined and compiled code. Sites are
 * known by their text. A cache by method and bytecode index spares making that text for each object. */
#include "vm/instruments/sites/site_table.h"

#include "vm/base/map.h"
#include "vm/base/symbol.h"
#include "vm/base/text.h"
#include "vm/code/frames.h"
#include "vm/heap/allocation_sites.h"
#include "vm/heap/roots.h"

#include <string.h>

enum { DEEPEST_FRAME = 64, CACHE_BITS = 16 };

struct position {
    const struct method *method; /* NULL for none */
    uint32_t bci;
};

struct cached_site {
    struct position top, blamed;
    const struct class *class;
    uint64_t epoch;
    struct allocation_site *site;
};

/* Whose code a method is. An allocation is blamed on the nearest frame of the highest rank. */
enum rank { RANK_NONE, RANK_STANDARD_LIBRARY, RANK_JDK_TOOL, RANK_PROGRAM };

static struct map by_text; /* from symbols */
static VECTOR(struct allocation_site *) sites;
static struct cached_site *cache;
/* Rises, in a pause, when classes may have been unloaded: their addresses can then come to mean others. */
static uint64_t epoch = 1;

static enum rank rank_of(const struct method *method) {
    if (method->holder->is_hidden || method->info == NULL || method_has_hint(method, HINT_HIDDEN))
        return RANK_NONE; /* Stack traces leave these out too. */
    const char *module = class_module_name(method->holder);
    if (module != NULL && strncmp(module, "java.", strlen("java.")) == 0)
        return RANK_STANDARD_LIBRARY;
    return module != NULL && strncmp(module, "jdk.", strlen("jdk.")) == 0 ? RANK_JDK_TOOL : RANK_PROGRAM;
}

static void walk_stack(const struct thread *thread, struct position *top, struct position *blamed) {
    enum rank best = RANK_NONE;
    struct frame_cursor frame = frames_begin(thread);
    for (unsigned depth = 0; best != RANK_PROGRAM && depth < DEEPEST_FRAME && frames_next(&frame); depth++) {
        enum rank rank = rank_of(frame.method);
        if (rank <= best)
            continue;
        *blamed = (struct position){frame.method, frame.bci};
        if (best == RANK_NONE)
            *top = *blamed;
        best = rank;
    }
}

static bool is_same(struct position left, struct position right) {
    return left.method == right.method && left.bci == right.bci;
}

static char *position_text(struct position position) {
    return allocation_site_text(position.method, position.bci);
}

static struct allocation_site *find_by_text(const struct cached_site *wanted) {
    SCOPED_FREE char *line = position_text(wanted->blamed);
    SCOPED_FREE char *via = position_text(is_same(wanted->top, wanted->blamed) ? (struct position){0} : wanted->top);
    SCOPED_FREE char *text = text_format("%s\n%s\n%s", line, via, wanted->class->external_name);
    SCOPED_SYMBOL key = symbol_of(text);
    struct allocation_site *site = map_get(&by_text, key);
    if (site != NULL)
        return site;
    site = memory_new(sizeof *site);
    *site = (struct allocation_site){text_format("%s", line), text_format("%s", via),
                                     text_format("%s", wanted->class->external_name)};
    map_put(&by_text, symbol_retain(key), site);
    VECTOR_PUSH(&sites, site);
    return site;
}

static size_t cache_index(const struct cached_site *key) {
    const uintptr_t words[] = {(uintptr_t)key->top.method, (uintptr_t)key->blamed.method, (uintptr_t)key->class,
                               (uintptr_t)key->top.bci << 16 | key->blamed.bci};
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        hash = (hash ^ words[i]) * 0x9e3779b97f4a7c15; /* Fibonacci hashing */
    return hash >> (64 - CACHE_BITS);
}

struct allocation_site *site_table_find(const struct thread *thread, const struct object *object) {
    struct cached_site wanted = {.class = object_class(object), .epoch = epoch};
    walk_stack(thread, &wanted.top, &wanted.blamed);
    struct cached_site *cached = &cache[cache_index(&wanted)];
    if (cached->epoch != epoch || cached->class != wanted.class || !is_same(cached->top, wanted.top) ||
        !is_same(cached->blamed, wanted.blamed)) {
        wanted.site = find_by_text(&wanted);
        *cached = wanted;
    }
    return cached->site;
}

struct allocation_site *const *site_table_all(size_t *count) {
    *count = sites.count;
    return sites.items;
}

static void swept(bool unloads_classes) {
    epoch += unloads_classes;
}

void site_table_start(void) {
    static struct root_provider provider = {.swept = swept};
    cache = memory_new(sizeof *cache << CACHE_BITS);
    root_provider_register(&provider);
}
