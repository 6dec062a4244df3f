/* The watched objects. The VM follows each with a weak root, so it knows where the object is after a pause, and
 * whether it was freed, without trusting the collector's steps. With the recording's lock held. */
#ifndef VM_INSTRUMENTS_WATCH_WATCHED_H
#define VM_INSTRUMENTS_WATCH_WATCHED_H

#include "vm/base/vector.h"
#include "vm/instruments/json.h"
#include "vm/model/class.h"

enum { WATCHED_CHECKED_BYTES = 4096 }; /* between views, changes are looked for in this much of an object */

struct watched {
    uint64_t id;
    narrow_ref *root;
    struct object *object; /* where it was last seen, or where the latest step put it */
    size_t size_bytes;
    char *site;        /* where it was allocated; NULL if not known */
    bool is_described; /* a record has given its class and its fields' names */
    uint64_t checksum; /* of the state that a record last showed, or 0 to have it shown again */
    const struct thread *light_owner;
    uint64_t light_count;
};

typedef VECTOR(struct watched *) watched_list;
extern watched_list watched_all;

/* The object that a reference stands for, even while a collector is moving objects beside the program. */
static inline struct object *object_now(narrow_ref ref) {
    struct object *object = ref_decode(ref);
    return object != NULL && object_is_forwarded(object) ? object_forwardee(object) : object;
}

struct watched *watched_at(const struct object *object); /* NULL if it is not watched */
struct watched *watched_containing(const void *address);
bool watched_ever(void);

/* Whether its instances are always watched: it is the program's, or -XX:GCWatchClasses names it. */
bool watched_wants_class(const struct class *class);
/* Whether it is an array or a part of a collection, which is watched when it leads to a watched object. */
bool watched_may_link(const struct object *object);

bool watched_has_room(void);
/* NULL if there is no room. */
struct watched *watched_add(struct object *object);
void watched_leave_out(const struct class *class);
void watched_write_left_out(struct json *line);

/* When the recording is over. */
void watched_release_all(void);

void watched_move(struct watched *watched, struct object *to);
/* For a collector that moves or frees objects while the program runs: reads the weak roots. */
void watched_follow(void);
/* Outside the collector's part of a pause: reads the weak roots. Objects that have died are listed in `line`. */
void watched_refresh(struct json *line);

/* A dead object that waits for a lazy sweep stays known by its address until then. */
void watched_expect_sweep(const char *start, const char *end);
/* For a range that has become free. */
void watched_clear_roots(const char *start, const char *end);
/* The ids of the objects, dead or not yet known to be, that a free range covers. They are given only once. */
size_t watched_take_freed(const char *start, const char *end, uint64_t **ids);

#endif
