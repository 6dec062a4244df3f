/* The roots are the threads' frames and handles, the root tables, and the references that wait for their handler. */
#include "vm/heap/root_scan.h"

#include "vm/base/arena.h"
#include "vm/code/frames.h"
#include "vm/heap/machine.h"
#include "vm/heap/reference_processing.h"
#include "vm/heap/root_tables.h"
#include "vm/heap/workers.h"
#include "vm/model/class.h"

#include <sys/param.h>

enum { BATCH_SLOTS = 256 };
enum { THREADS_PER_WORKER = 16 }; /* fewer are scanned sooner than a worker wakes */

/* `thread.idleness`. A thread is tested only once it has slept through a pause, so a busy one's stack is walked once.
 */
enum { THREAD_HAS_RUN, THREAD_IDLE, THREAD_IDLE_AND_MATURE };

struct batch {
    root_visitor *visit;
    void *context;
    bool has_all_classes;
    const struct class *last_kept;
    struct arena *copies;
    size_t count;
    narrow_ref *slots[BATCH_SLOTS];
};

static struct arena copies; /* of the scans in this pause */

static void flush(struct batch *batch) {
    if (batch->count > 0)
        batch->visit(batch->context, batch->slots, batch->count);
    batch->count = 0;
}

static void add_slot(void *context, narrow_ref *slot) {
    struct batch *batch = context;
    batch->slots[batch->count] = slot;
    batch->count += root_peek(slot) != 0;
    if (batch->count == BATCH_SLOTS)
        flush(batch);
}

/* A running method keeps its class. The holder's own slot is updated with its table, so the collector gets a copy. */
static void keep_class(void *context, struct class *class) {
    struct batch *batch = context;
    if (batch->has_all_classes || class == batch->last_kept)
        return;
    batch->last_kept = class;
    narrow_ref holder = root_peek(layout_table[class->index].holder);
    add_slot(batch, arena_copy(batch->copies, &holder, sizeof holder));
}

static void scan_thread(struct batch *batch, struct thread *thread, bool recent_only) {
    thread_visit_roots(thread, add_slot, batch);
    if (!recent_only || thread->idleness != THREAD_IDLE_AND_MATURE)
        frames_visit_roots(thread, add_slot, keep_class, batch);
}

static struct batch batch_for(const struct root_scan *scan, struct arena *arena) {
    return (struct batch){scan->visit, scan->context, scan->root_sets & ROOTS_CLASSES, .copies = arena};
}

static void scan_threads(struct batch *batch, bool recent_only) {
    size_t count;
    struct thread *const *threads = threads_all(&count);
    for (size_t i = 0; i < count; i++)
        scan_thread(batch, threads[i], recent_only);
    flush(batch);
}

void roots_scan_thread(const struct root_scan *scan, struct thread *thread) {
    struct arena own_copies = {0};
    struct batch batch = batch_for(scan, &own_copies);
    scan_thread(&batch, thread, (scan->root_sets & ROOTS_RECENT) && batch.has_all_classes);
    flush(&batch);
    arena_free(&own_copies);
}

void roots_scan_shared(const struct root_scan *scan) {
    bool recent_only = scan->root_sets & ROOTS_RECENT;
    if (scan->root_sets & ROOTS_STRONG) {
        references_visit_pending(scan->visit, scan->context);
        root_table_scan(ROOT_STRONG, recent_only, scan->visit, scan->context);
    }
    if (scan->root_sets & ROOTS_CLASSES)
        root_table_scan(ROOT_CLASS, recent_only, scan->visit, scan->context);
    if (scan->root_sets & ROOTS_WEAK)
        root_table_scan(ROOT_WEAK, recent_only, scan->visit, scan->context);
}

struct shared_scan {
    const struct root_scan *scan;
    size_t taken_count; /* of the threads; relaxed: it only divides the work */
};

static void scan_a_share(void *context, unsigned worker) {
    struct shared_scan *shared = context;
    size_t count;
    struct thread *const *threads = threads_all(&count);
    if (worker == 0)
        roots_scan_shared(shared->scan);
    for (size_t i; (i = __atomic_fetch_add(&shared->taken_count, 1, __ATOMIC_RELAXED)) < count;)
        roots_scan_thread(shared->scan, threads[i]);
}

void roots_scan(unsigned root_sets, root_visitor *visit, void *context) {
    struct root_scan scan = {root_sets, visit, context};
    size_t thread_count;
    threads_all(&thread_count);
    if ((root_sets & ROOTS_PARALLEL) && (root_sets & ROOTS_STRONG) && thread_count >= 2 * THREADS_PER_WORKER) {
        unsigned worker_count = (unsigned)MIN(thread_count / THREADS_PER_WORKER, machine_core_count());
        workers_run(worker_count, scan_a_share, &(struct shared_scan){.scan = &scan});
        return;
    }
    if (root_sets & ROOTS_STRONG) {
        struct batch batch = batch_for(&scan, &copies);
        scan_threads(&batch, (root_sets & ROOTS_RECENT) && batch.has_all_classes);
    }
    roots_scan_shared(&scan);
}

struct maturity {
    const struct liveness *liveness;
    bool is_mature;
};

static void test_maturity(void *context, narrow_ref *slot) {
    struct maturity *test = context;
    if (test->is_mature && *slot != 0)
        test->is_mature = test->liveness->is_mature(test->liveness->context, ref_decode(*slot));
}

void roots_note_idle_threads(const struct liveness *liveness) {
    size_t count;
    struct thread *const *threads = threads_all(&count);
    for (size_t i = 0; i < count; i++) {
        struct thread *thread = threads[i];
        if (thread == thread_current())
            continue;
        if (liveness->is_mature == NULL || thread->idleness == THREAD_HAS_RUN) {
            thread->idleness = THREAD_IDLE;
        } else if (thread->idleness == THREAD_IDLE) {
            struct maturity test = {liveness, true};
            frames_visit_roots(thread, test_maturity, NULL, &test);
            thread->idleness = test.is_mature ? THREAD_IDLE_AND_MATURE : THREAD_IDLE;
        }
    }
}

void roots_forget_copies(void) {
    arena_free(&copies);
}
