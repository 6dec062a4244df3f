/* A few errors are kept with room for a stack trace. Each is thrown once, and is replaced when the program has freed
 * memory. Only while none is left do threads share one error that has no trace. */
#include "vm/runtime/spare_errors.h"

#include "vm/heap/access.h"
#include "vm/heap/heap.h"
#include "vm/heap/pause_count.h"
#include "vm/heap/roots.h"
#include "vm/instruments/exhaustion.h"
#include "vm/runtime/backtrace.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/objects.h"
#include "vm/runtime/out_of_memory.h"
#include "vm/runtime/strings.h"

enum {
    SPARE_COUNT = 4,
    /* With less than this fraction of the heap free, the program needs what there is to handle its error. */
    MIN_FREE_DIVISOR = 32,
};

static struct reason {
    const char *text;
    narrow_ref *shared_error; /* a root; its message is `text` */
} heap_space = {.text = "Java heap space"}, overhead_limit = {.text = "GC overhead limit exceeded"};

/* The lock guards the spares and changes to the count; it is never held across a safepoint. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static narrow_ref *spares[SPARE_COUNT]; /* roots; the last `spare_errors_missing` are null */
unsigned spare_errors_missing;

/* NULL if memory is short. */
static struct object *spare_new(struct thread *self, heap_allocator *allocate) {
    HANDLE_SCOPE(scope, &self->handles);
    struct handle error = handle_new(&scope, allocate(self, known.exceptions[EXC_OUT_OF_MEMORY]->index, 0));
    if (handle_get(error) == NULL || !backtrace_reserve(self, error, allocate))
        return NULL;
    throwable_set_defaults(&self->mutator, handle_get(error), EXC_OUT_OF_MEMORY);
    return handle_get(error);
}

/* With its other fields null, a throwable ignores initCause, setStackTrace and addSuppressed. */
static void make_shared_error(struct thread *self, struct reason *reason) {
    HANDLE_SCOPE(scope, &self->handles);
    struct handle message = handle_new(&scope, string_from_utf8(self, reason->text));
    struct object *error = instance_new(self, known.exceptions[EXC_OUT_OF_MEMORY]);
    field_store_ref(&self->mutator, error, known.throwable_message_offset, handle_get(message));
    reason->shared_error = root_new(ROOT_STRONG, error);
}

void spare_errors_initialize(struct thread *self) {
    /* Until the last error is made, running out of memory ends the process, so nothing here returns NULL. */
    for (size_t i = 0; i < SPARE_COUNT; i++) {
        struct object *spare = spare_new(self, heap_allocate);
        if (spare == NULL)
            throw_heap_exhausted(self);
        spares[i] = root_new(ROOT_STRONG, spare);
    }
    make_shared_error(self, &overhead_limit);
    make_shared_error(self, &heap_space);
    exhaustion_note_java_started();
}

/* NULL if there is none. */
static struct object *take_spare(void) {
    struct object *spare = NULL;
    pthread_mutex_lock(&lock);
    if (spare_errors_missing < SPARE_COUNT) {
        narrow_ref *root = spares[SPARE_COUNT - __atomic_add_fetch(&spare_errors_missing, 1, __ATOMIC_RELAXED)];
        spare = root_load(root);
        root_set(root, NULL);
    }
    pthread_mutex_unlock(&lock);
    return spare;
}

/* Returns whether more are missing. */
static bool put_spare(const struct object *spare) {
    pthread_mutex_lock(&lock);
    if (spare_errors_missing > 0)
        root_set(spares[SPARE_COUNT - __atomic_fetch_sub(&spare_errors_missing, 1, __ATOMIC_RELAXED)], spare);
    bool needs_more = spare_errors_missing > 0;
    pthread_mutex_unlock(&lock);
    return needs_more;
}

void throw_heap_exhausted(struct thread *self) {
    if (heap_space.shared_error == NULL)
        refuse("the heap is too small to start Java; raise -Xmx");
    const struct reason *reason = self->hit_overhead_limit ? &overhead_limit : &heap_space;
    out_of_memory_act(self, reason->text);
    struct object *shared = root_load(reason->shared_error), *error = take_spare();
    if (error != NULL) {
        field_store_ref(&self->mutator, error, known.throwable_message_offset,
                        field_load_ref(&self->mutator, shared, known.throwable_message_offset));
        backtrace_fill_reserved(self, error);
    }
    throw_object(self, error != NULL ? error : shared);
}

/* Only a collection makes room, so one try after each is enough. */
void spare_errors_replenish(struct thread *self) {
    static uint64_t tried_after; /* a count of pauses; relaxed, as it only elects a thread */
    uint64_t pauses = pause_started_count();
    if (__atomic_load_n(&tried_after, __ATOMIC_RELAXED) == pauses ||
        __atomic_exchange_n(&tried_after, pauses, __ATOMIC_RELAXED) == pauses)
        return;
    struct heap_usage usage = heap_usage();
    if (usage.used_bytes > usage.max_bytes - usage.max_bytes / MIN_FREE_DIVISOR)
        return;
    struct object *spare;
    do
        spare = spare_new(self, heap_allocate_without_collecting);
    while (spare != NULL && put_spare(spare));
}
