/* The trace goes in rounds: strong references first, then those of each weaker kind in turn. So the round in which an
 * object is met is its reachability, as java.lang.ref defines that, and the path to it is a shortest one. */
#include "vm/instruments/watch/holders.h"

#include "vm/heap/host.h"
#include "vm/heap/reservation.h"
#include "vm/instruments/names.h"
#include "vm/instruments/watch/watched.h"

enum { LONGEST_LINK = 8, SHOWN_LINKS = 6 };

struct visit {
    struct object *object;
    uint32_t parent;  /* a position in `visits`, counted from 1; 0 for a root */
    uint32_t root;    /* for a root: its position among the named ones, counted from 1, or 0 */
    uint8_t strength; /* enum reference_kind: the weakest link on the way here */
};

static VECTOR(struct visit) visits; /* also the queue */
static uint8_t *seen;               /* a bit for each word of the heap; clear between traces */
static struct visit next;           /* for the objects that are met now */

static size_t bit_of(const struct object *object) {
    return (size_t)((const char *)object - host.heap_base) / OBJECT_ALIGN_BYTES;
}

static void meet(struct object *object) {
    if (object == NULL || (seen[bit_of(object) / 8] >> bit_of(object) % 8 & 1))
        return;
    seen[bit_of(object) / 8] |= 1U << bit_of(object) % 8;
    next.object = object;
    VECTOR_PUSH(&visits, next);
}

static void meet_slot(void *context, narrow_ref *slot) {
    (void)context;
    meet(object_now(*slot));
}

static void meet_roots(void *context, narrow_ref *const *slots, size_t count) {
    for (size_t i = 0; i < count; i++)
        meet_slot(context, slots[i]);
}

/* The referent of the visit at `position` is followed if it is of no weaker kind than this round's. */
static void meet_referent(size_t position, enum reference_kind round) {
    struct object *object = visits.items[position].object;
    enum reference_kind kind = layout_of(layout_table, object)->reference_kind;
    next = (struct visit){.parent = (uint32_t)position + 1, .strength = round};
    if (kind != REFERENCE_NONE && kind <= round)
        meet_slot(NULL, referent_slot(object));
}

static void scan_from(size_t position, enum reference_kind round) {
    for (; position < visits.count; position++) {
        struct object *object = visits.items[position].object;
        const struct layout *layout = layout_of(layout_table, object);
        meet_referent(position, round);
        layout_scan(layout, object, meet_slot, NULL);
        if ((layout->traits & LAYOUT_UNLOADABLE) && layout->holder != NULL)
            meet(object_now(*layout->holder));
    }
}

static const struct visit *parent_of(const struct visit *visit) {
    return visit->parent != 0 ? &visits.items[visit->parent - 1] : NULL;
}

/* Watches the arrays and collections between a watched object and the named root or watched object that holds it. */
static void watch_links(const struct visit *visit) {
    const struct visit *link = parent_of(visit);
    for (unsigned length = 0; link != NULL && watched_at(link->object) == NULL; link = parent_of(link)) {
        if (!watched_may_link(link->object) || ++length > LONGEST_LINK || (link->parent == 0 && link->root == 0))
            return;
    }
    for (const struct visit *between = parent_of(visit); between != link; between = parent_of(between))
        watched_add(between->object);
}

void holders_trace(const named_root_list *roots) {
    if (seen == NULL)
        seen = pages_new(host.reserved_bytes / OBJECT_ALIGN_BYTES / 8);
    for (uint32_t i = 0; i < roots->count; i++) {
        next = (struct visit){.root = i + 1};
        meet(roots->items[i].target);
    }
    next = (struct visit){0};
    host.scan_roots(ROOTS_STRONG, meet_roots, NULL);
    scan_from(0, REFERENCE_NONE);
    for (enum reference_kind round = REFERENCE_SOFT; round <= REFERENCE_PHANTOM; round++) {
        size_t count = visits.count;
        for (size_t position = 0; position < count; position++)
            meet_referent(position, round);
        scan_from(count, round);
    }
    for (const struct visit *visit = visits.items; visit < visits.items + visits.count; visit++) {
        if (watched_at(visit->object) != NULL ||
            (watched_has_room() && watched_wants_class(object_class(visit->object)) && watched_add(visit->object)))
            watch_links(visit);
    }
}

/* Up to the nearest watched object or root, with the first few classes of the unwatched objects on the way. */
static void write_path(struct json *line, const struct visit *visit, const named_root_list *roots) {
    json_open(line, "through", '[');
    for (unsigned length = 0; visit->parent != 0 && watched_at(parent_of(visit)->object) == NULL; length++) {
        visit = parent_of(visit);
        if (length <= SHOWN_LINKS) {
            SCOPED_FREE char *name = class_source_name(object_class(visit->object)->name->text);
            json_text(line, NULL, length < SHOWN_LINKS ? name : "...");
        }
    }
    json_close(line, ']');
    if (visit->parent != 0)
        json_number(line, "holder", watched_at(parent_of(visit)->object)->id);
    else if (visit->root != 0)
        named_root_write(line, "root", &roots->items[visit->root - 1]);
}

void holders_write(struct json *line, const named_root_list *roots) {
    json_open(line, "reached", '[');
    for (const struct visit *visit = visits.items; visit < visits.items + visits.count; visit++) {
        seen[bit_of(visit->object) / 8] = 0;
        const struct watched *watched = watched_at(visit->object);
        if (watched == NULL)
            continue;
        json_open(line, NULL, '{');
        json_number(line, "id", watched->id);
        json_text(line, "strength", reference_kind_names[visit->strength]);
        write_path(line, visit, roots);
        json_close(line, '}');
    }
    json_close(line, ']');
    visits.count = 0;
}
