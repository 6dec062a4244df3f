/* The table of interned strings: open addressing over weak roots. The collector clears and updates those as it does
 * any others, so the table has no part in a pause. Cleared entries go when the table next fills. */
#include "vm/base/memory.h"
#include "vm/heap/roots.h"
#include "vm/runtime/strings.h"

#include <string.h>
#include <sys/mman.h>

enum { MIN_CAPACITY = 4096 };

struct entry {
    narrow_ref *string; /* NULL if unused */
    uint32_t hash;
};

/* Never held across a safepoint. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct entry *entries;
static size_t count, capacity; /* a power of two, at most three quarters full */

static uint32_t hash_of(struct string_view view) {
    uint64_t hash = view.length;
    for (size_t i = 0; i < view.length; i++)
        hash = hash * 129 + string_view_at(view, i);
    return (uint32_t)(hash * 0x9E3779B97F4A7C15U >> 32);
}

static bool are_equal(struct string_view left, struct string_view right) {
    if (left.length != right.length)
        return false;
    if (left.is_latin1 == right.is_latin1)
        return memcmp(left.characters, right.characters, (size_t)left.length << !left.is_latin1) == 0;
    for (size_t i = 0; i < left.length; i++)
        if (string_view_at(left, i) != string_view_at(right, i))
            return false;
    return true;
}

static struct object *find(struct mutator *mutator, struct string_view view, uint32_t hash) {
    for (size_t i = hash; capacity != 0 && entries[i &= capacity - 1].string != NULL; i++) {
        struct object *string = entries[i].hash == hash ? weak_root_get(mutator, entries[i].string) : NULL;
        if (string != NULL && are_equal(string_view(mutator, string), view))
            return string;
    }
    return NULL;
}

static void place(struct entry entry) {
    size_t i = entry.hash;
    while (entries[i &= capacity - 1].string != NULL)
        i++;
    entries[i] = entry;
    count++;
}

/* Any thread may replace the table, and malloc would keep a freed copy in each one's arena. */
static struct entry *entries_new(void) {
    void *table = mmap(NULL, capacity * sizeof *entries, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (table == MAP_FAILED)
        refuse("the system has no memory left for a table of %zu interned strings", capacity);
    return table;
}

static void rebuild(void) {
    struct entry *old = entries;
    size_t old_capacity = capacity, live_count = 0;
    for (size_t i = 0; i < capacity; i++) {
        if (old[i].string == NULL)
            continue;
        if (*old[i].string == 0)
            root_free(old[i].string);
        else
            old[live_count++] = old[i];
    }
    for (capacity = MIN_CAPACITY; capacity < live_count * 2;)
        capacity *= 2;
    entries = entries_new();
    count = 0;
    for (size_t i = 0; i < live_count; i++)
        place(old[i]);
    if (old != NULL)
        munmap(old, old_capacity * sizeof *old);
}

/* Returns the interned equal of `view`. If there is none, `candidate`, which may be NULL, becomes it. */
static struct object *find_or_add(struct mutator *mutator, struct string_view view, uint32_t hash,
                                  struct object *candidate) {
    pthread_mutex_lock(&lock);
    struct object *string = find(mutator, view, hash);
    if (string == NULL && candidate != NULL) {
        if (count >= capacity / 4 * 3)
            rebuild();
        place((struct entry){root_new(ROOT_WEAK, candidate), hash});
        string = candidate;
    }
    pthread_mutex_unlock(&lock);
    return string;
}

struct object *string_intern(struct thread *self, struct handle string) {
    struct string_view view = string_view(&self->mutator, handle_get(string));
    return find_or_add(&self->mutator, view, hash_of(view), handle_get(string));
}

static struct object *intern_text(struct thread *self, const char *text, size_t length_bytes) {
    SCOPED_FREE uint16_t *buffer = NULL;
    struct string_view view = string_view_of_utf8(text, length_bytes, &buffer);
    uint32_t hash = hash_of(view);
    struct object *string = find_or_add(&self->mutator, view, hash, NULL);
    if (string != NULL)
        return string;
    string = string_from_view(self, view);
    return string == NULL ? NULL : find_or_add(&self->mutator, view, hash, string);
}

struct object *string_intern_symbol(struct thread *self, const struct symbol *symbol) {
    return intern_text(self, symbol->text, symbol->length);
}

struct object *string_intern_utf8(struct thread *self, const char *text) {
    return intern_text(self, text, strlen(text));
}

size_t string_interned_count(void) {
    size_t live_count = 0;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < capacity; i++)
        live_count += entries[i].string != NULL && root_peek(entries[i].string) != 0;
    pthread_mutex_unlock(&lock);
    return live_count;
}
