#include "vm/instruments/watch/watched.h"

#include "vm/base/map.h"
#include "vm/base/symbol.h"
#include "vm/base/text.h"
#include "vm/heap/roots.h"
#include "vm/instruments/names.h"
#include "vm/instruments/options.h"

#include <string.h>
#include <sys/param.h>

struct unswept {
    uint64_t id;
    const char *address;
};

watched_list watched_all;

static struct map by_address;
static uint64_t last_id;
static struct map left_out; /* from a class's name, as a symbol, to a count */
static VECTOR(struct unswept) unswept;
static const char *sweep_start, *sweep_end; /* set by the present pause */

struct watched *watched_at(const struct object *object) {
    return object != NULL ? map_get(&by_address, object) : NULL;
}

struct watched *watched_containing(const void *address) {
    for (size_t i = 0; i < watched_all.count; i++) {
        struct watched *watched = watched_all.items[i];
        if (watched->object != NULL && (uintptr_t)address - (uintptr_t)watched->object < watched->size_bytes)
            return watched;
    }
    return NULL;
}

bool watched_ever(void) {
    return last_id != 0;
}

bool watched_wants_class(const struct class *class) {
    while (class->component != NULL)
        class = class->component;
    const char *patterns = instrument_options.watch_classes;
    return patterns != NULL ? class_name_matches(patterns, class->external_name) : class_is_the_programs(class);
}

bool watched_may_link(const struct object *object) {
    return (layout_of(layout_table, object)->traits & LAYOUT_REF_ARRAY) ||
           text_after(object_class(object)->external_name, "java.util.") != NULL;
}

/* The states that showed the object as one of the JDK's are now out of date. */
static void outdate_referrers(const struct object *object) {
    for (size_t i = 0; i < watched_all.count; i++) {
        struct watched *other = watched_all.items[i];
        narrow_ref ref = ref_encode(object);
        if (other->object != NULL &&
            memmem(other->object, MIN(other->size_bytes, WATCHED_CHECKED_BYTES), &ref, sizeof ref))
            other->checksum = 0;
    }
}

bool watched_has_room(void) {
    return watched_all.count < instrument_options.watch_object_limit;
}

struct watched *watched_add(struct object *object) {
    if (!watched_has_room())
        return NULL;
    outdate_referrers(object);
    struct watched *watched = memory_new(sizeof *watched);
    *watched = (struct watched){.id = ++last_id,
                                .root = root_new(ROOT_WATCHED, object),
                                .object = object,
                                .size_bytes = layout_object_bytes(layout_of(layout_table, object), object)};
    VECTOR_PUSH(&watched_all, watched);
    map_put(&by_address, object, watched);
    return watched;
}

void watched_leave_out(const struct class *class) {
    uintptr_t count = (uintptr_t)map_get(&left_out, class->name);
    map_put(&left_out, count == 0 ? symbol_retain(class->name) : class->name, (void *)(count + 1));
}

void watched_write_left_out(struct json *line) {
    json_open(line, "left_out", '{');
    MAP_FOR_EACH (entry, &left_out) {
        SCOPED_FREE char *name = class_source_name(((const struct symbol *)entry->key)->text);
        json_number(line, name, (uintptr_t)entry->value);
    }
    json_close(line, '}');
}

void watched_move(struct watched *watched, struct object *to) {
    if (watched_at(watched->object) == watched)
        map_remove(&by_address, watched->object);
    watched->object = to;
    if (to != NULL)
        map_put(&by_address, to, watched);
}

void watched_expect_sweep(const char *start, const char *end) {
    sweep_start = start;
    sweep_end = end;
}

static void release(struct watched *watched) {
    watched_move(watched, NULL);
    root_free(watched->root);
    free(watched->site);
    free(watched);
}

void watched_release_all(void) {
    while (watched_all.count > 0)
        release(watched_all.items[--watched_all.count]);
    unswept.count = 0;
}

static void forget(struct watched *watched, struct json *line) {
    const char *address = (char *)watched->object;
    bool waits = address >= sweep_start && address < sweep_end;
    if (waits)
        VECTOR_PUSH(&unswept, (struct unswept){watched->id, address});
    json_open(line, NULL, '{');
    json_number(line, "id", watched->id);
    json_literal(line, "unswept", waits ? "true" : "false");
    json_close(line, '}');
    release(watched);
}

void watched_follow(void) {
    for (size_t i = 0; i < watched_all.count; i++) {
        struct watched *watched = watched_all.items[i];
        struct object *object = object_now(root_peek(watched->root));
        if (object != watched->object)
            watched_move(watched, object);
    }
}

void watched_refresh(struct json *line) {
    size_t kept = 0;
    json_open(line, "dead", '[');
    for (size_t i = 0; i < watched_all.count; i++) {
        struct watched *watched = watched_all.items[i];
        struct object *object = object_now(root_peek(watched->root));
        if (object == NULL) {
            forget(watched, line);
            continue;
        }
        if (object != watched->object)
            watched_move(watched, object);
        watched_all.items[kept++] = watched;
    }
    json_close(line, ']');
    watched_all.count = kept;
    sweep_start = sweep_end = NULL;
}

void watched_clear_roots(const char *start, const char *end) {
    for (size_t i = 0; i < watched_all.count; i++) {
        const char *object = (char *)ref_decode(root_peek(watched_all.items[i]->root));
        if (object >= start && object < end)
            root_set(watched_all.items[i]->root, NULL);
    }
}

size_t watched_take_freed(const char *start, const char *end, uint64_t **ids) {
    static VECTOR(uint64_t) freed;
    size_t kept = freed.count = 0;
    for (size_t i = 0; i < unswept.count; i++) {
        if (unswept.items[i].address >= start && unswept.items[i].address < end)
            VECTOR_PUSH(&freed, unswept.items[i].id);
        else
            unswept.items[kept++] = unswept.items[i];
    }
    unswept.count = kept;
    for (size_t i = 0; i < watched_all.count; i++) {
        struct watched *watched = watched_all.items[i];
        if ((char *)watched->object >= start && (char *)watched->object < end) {
            VECTOR_PUSH(&freed, watched->id);
            watched_move(watched, NULL);
        }
    }
    *ids = freed.items;
    return freed.count;
}
