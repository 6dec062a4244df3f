/* Root tables are made of aligned chunks, so a slot finds its chunk by masking its address.
 * Invariant: a chunk that is not recent holds only objects that a young collection has called mature.
 * Running threads change the tables under `lock`. A scan may run beside them, so slots are read and written atomically.
 */
#include "vm/heap/root_tables.h"

#include "vm/base/vector.h"
#include "vm/heap/access.h"

#include <pthread.h>

enum { CHUNK_BYTES = 512, CHUNK_SLOTS = 120, CHUNKS_PER_BLOCK = 64 };

struct chunk {
    narrow_ref slots[CHUNK_SLOTS];
    uint64_t taken[2]; /* a bit for each slot */
    struct table *table;
    uint32_t taken_count;
    bool is_recent; /* root_set reads it without the lock: only a pause clears it */
};

_Static_assert(sizeof(struct chunk) == CHUNK_BYTES, "a chunk fills its alignment");

typedef VECTOR(struct chunk *) chunk_list;

struct table {
    chunk_list all, recent, with_room;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct table tables[ROOT_WATCHED + 1];
static struct root_provider *providers;
static bool is_unloading_due; /* guarded by the turn */

/* While a concurrent scan is under way, a value that is taken out of a strong root is set aside for it: that is the
 * snapshot barrier of the roots. The flag is set in a pause and cleared under the lock. */
static bool keeps_snapshot;
static VECTOR(narrow_ref) removed;

static struct chunk *chunk_of(const narrow_ref *slot) {
    return (struct chunk *)((uintptr_t)slot & -(uintptr_t)CHUNK_BYTES);
}

static void add_chunks(struct table *table) {
    struct chunk *block = aligned_alloc(CHUNK_BYTES, CHUNKS_PER_BLOCK * sizeof *block);
    if (block == NULL)
        refuse("the system has no memory left for the VM's roots");
    for (struct chunk *chunk = block + CHUNKS_PER_BLOCK; chunk-- > block;) {
        *chunk = (struct chunk){.table = table};
        VECTOR_PUSH(&table->all, chunk);
        VECTOR_PUSH(&table->with_room, chunk);
    }
}

static void make_recent(struct chunk *chunk) {
    if (chunk->is_recent)
        return;
    __atomic_store_n(&chunk->is_recent, true, __ATOMIC_RELAXED);
    VECTOR_PUSH(&chunk->table->recent, chunk);
}

void root_note_removal(narrow_ref value) {
    /* Acquire: if the scan has ended, it read the slot before our caller changes it. */
    if (LIKELY(!__atomic_load_n(&keeps_snapshot, __ATOMIC_ACQUIRE)) || value == 0)
        return;
    pthread_mutex_lock(&lock);
    if (keeps_snapshot)
        VECTOR_PUSH(&removed, value);
    pthread_mutex_unlock(&lock);
}

static void before_overwrite(const narrow_ref *slot) {
    if (chunk_of(slot)->table != &tables[ROOT_WEAK] && chunk_of(slot)->table != &tables[ROOT_WATCHED])
        root_note_removal(root_peek(slot));
}

narrow_ref *root_new(enum root_kind kind, const struct object *object) {
    struct table *table = &tables[kind];
    pthread_mutex_lock(&lock);
    if (table->with_room.count == 0)
        add_chunks(table);
    struct chunk *chunk = table->with_room.items[table->with_room.count - 1];
    unsigned word = chunk->taken[0] == UINT64_MAX, bit = (unsigned)__builtin_ctzll(~chunk->taken[word]);
    chunk->taken[word] |= 1ULL << bit;
    if (++chunk->taken_count == CHUNK_SLOTS)
        table->with_room.count--;
    narrow_ref *slot = &chunk->slots[word * 64 + bit];
    __atomic_store_n(slot, ref_encode(object), __ATOMIC_RELEASE);
    make_recent(chunk);
    pthread_mutex_unlock(&lock);
    return slot;
}

void root_set(narrow_ref *slot, const struct object *object) {
    before_overwrite(slot);
    /* Release: a thread that reads the slot sees the object's header. */
    __atomic_store_n(slot, ref_encode(object), __ATOMIC_RELEASE);
    struct chunk *chunk = chunk_of(slot);
    if (object == NULL || __atomic_load_n(&chunk->is_recent, __ATOMIC_RELAXED))
        return;
    pthread_mutex_lock(&lock);
    make_recent(chunk);
    pthread_mutex_unlock(&lock);
}

void root_free(narrow_ref *slot) {
    struct chunk *chunk = chunk_of(slot);
    size_t index = (size_t)(slot - chunk->slots);
    before_overwrite(slot);
    pthread_mutex_lock(&lock);
    if (!(chunk->taken[index / 64] >> index % 64 & 1))
        fatal("the root at %p is freed twice", (void *)slot);
    __atomic_store_n(slot, 0, __ATOMIC_RELAXED);
    chunk->taken[index / 64] &= ~(1ULL << index % 64);
    if (chunk->taken_count-- == CHUNK_SLOTS)
        VECTOR_PUSH(&chunk->table->with_room, chunk);
    pthread_mutex_unlock(&lock);
}

struct object *weak_root_get(struct mutator *mutator, const narrow_ref *slot) {
    return ref_decode(barrier_weak_loaded(&heap_barriers, mutator, slot, ref_encode(root_load(slot))));
}

void root_provider_register(struct root_provider *provider) {
    pthread_mutex_lock(&lock);
    provider->next = providers;
    providers = provider;
    pthread_mutex_unlock(&lock);
}

/* The next chunk that is in use, from `*position` on, or NULL. The list may grow meanwhile; chunks stay. */
static struct chunk *next_chunk(const chunk_list *chunks, size_t *position) {
    struct chunk *found = NULL;
    pthread_mutex_lock(&lock);
    for (; found == NULL && *position < chunks->count; ++*position)
        found = chunks->items[*position]->taken_count > 0 ? chunks->items[*position] : NULL;
    pthread_mutex_unlock(&lock);
    return found;
}

void root_table_scan(enum root_kind kind, bool recent_only, root_visitor *visit, void *context) {
    const chunk_list *chunks = recent_only ? &tables[kind].recent : &tables[kind].all;
    size_t position = 0;
    for (struct chunk *chunk; (chunk = next_chunk(chunks, &position)) != NULL;) {
        narrow_ref *batch[CHUNK_SLOTS];
        size_t count = 0;
        for (narrow_ref *slot = chunk->slots; slot < chunk->slots + CHUNK_SLOTS; slot++) {
            batch[count] = slot;
            count += root_peek(slot) != 0;
        }
        if (count > 0)
            visit(context, batch, count);
    }
    if (kind == ROOT_WEAK)
        root_table_scan(ROOT_WATCHED, false, visit, context);
}

void root_tables_begin_snapshot(void) {
    __atomic_store_n(&keeps_snapshot, true, __ATOMIC_RELAXED);
}

void root_tables_end_snapshot(slot_visitor *visit, void *context) {
    pthread_mutex_lock(&lock);
    __atomic_store_n(&keeps_snapshot, false, __ATOMIC_RELEASE);
    pthread_mutex_unlock(&lock);
    for (size_t i = 0; i < removed.count; i++)
        visit(context, &removed.items[i]);
    removed.count = 0;
}

/* If the compare-and-set fails, a running thread has given the slot to another object, which is live. */
static void keep_survivors(void *context, narrow_ref *const *slots, size_t count) {
    const struct liveness *liveness = context;
    for (size_t i = 0; i < count; i++) {
        narrow_ref old = root_peek(slots[i]);
        narrow_ref new = old == 0 ? 0 : ref_encode(liveness->survivor(liveness->context, ref_decode(old)));
        if (!liveness->is_concurrent)
            *slots[i] = new;
        else if (new != old)
            __atomic_compare_exchange_n(slots[i], &old, new, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    }
}

static bool is_all_mature(const struct chunk *chunk, const struct liveness *liveness) {
    for (size_t i = 0; i < CHUNK_SLOTS; i++)
        if (chunk->slots[i] != 0 && !liveness->is_mature(liveness->context, ref_decode(chunk->slots[i])))
            return false;
    return true;
}

static void drop_mature_chunks(chunk_list *recent, const struct liveness *liveness) {
    size_t kept = 0;
    for (size_t i = 0; i < recent->count; i++) {
        struct chunk *chunk = recent->items[i];
        chunk->is_recent = !is_all_mature(chunk, liveness);
        if (chunk->is_recent)
            recent->items[kept++] = chunk;
    }
    recent->count = kept;
}

/* A collection of the whole heap may move an object anywhere, so what was known about maturity is forgotten. */
static void make_all_recent(const struct table *table) {
    for (size_t i = 0; i < table->all.count; i++)
        if (table->all.items[i]->taken_count > 0)
            make_recent(table->all.items[i]);
}

void root_tables_sweep_weak(const struct liveness *liveness) {
    root_table_scan(ROOT_WEAK, liveness->is_mature != NULL, keep_survivors, (void *)liveness);
}

void root_tables_end_trace(const struct liveness *liveness) {
    bool is_young = liveness->is_mature != NULL;
    root_tables_unload(); /* for an earlier trace in this pause */
    if (liveness->unloads_classes)
        root_table_scan(ROOT_CLASS, is_young, keep_survivors, (void *)liveness);
    for (struct table *table = tables; table < tables + ROOT_WATCHED; table++) {
        if (is_young)
            drop_mature_chunks(&table->recent, liveness);
        else
            make_all_recent(table);
    }
    for (struct root_provider *provider = providers; provider != NULL && !is_young; provider = provider->next)
        if (provider->swept != NULL)
            provider->swept(liveness->unloads_classes);
    is_unloading_due = liveness->unloads_classes;
}

bool root_tables_unloading_is_due(void) {
    return is_unloading_due;
}

void root_tables_unload(void) {
    if (!is_unloading_due)
        return;
    is_unloading_due = false;
    pthread_mutex_lock(&lock);
    struct root_provider *first = providers;
    pthread_mutex_unlock(&lock);
    for (struct root_provider *provider = first; provider != NULL; provider = provider->next)
        if (provider->unload != NULL)
            provider->unload();
}
