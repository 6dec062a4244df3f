/* Shenandoah, linked in as `wrapped`, with a background thread that dawdles before each phase. So the program runs in
 * every state of the cycle, however fast the machine. -XX:Fault adds one misuse of the ABI; the checks must name each.
 */
#include <midden/collector.h>

#include <string.h>
#include <unistd.h>

/* clang-format off */
#define FAULTS(X)                                                                                                    \
    X(none) X(no_load_barrier) X(stale_heal) X(hash_left_behind) X(unhealed_roots) X(eager_weak_load) X(ignored_pin) \
    X(endless_wait) X(no_unloading) X(working_handshake) X(no_collection_set) X(shared_batch)
/* clang-format on */
#define AS_ENUM(name) FAULT_##name,
#define AS_TEXT(name) #name,
enum fault { FAULTS(AS_ENUM) };

enum { TABLES_MAX = 16, PHASE_DELAY_US = 1000, BATCH_DELAY_US = 20 };

extern struct collector wrapped;
struct collector midden_collector;

static unsigned fault;
static const struct flag flags[] = {
    {"Fault", FLAG_CHOICE, &fault, "what to do wrong", .choices = (const char *const[]){FAULTS(AS_TEXT) NULL}},
    {NULL},
};

static const struct host *host;
static struct host crooked_host;
static struct barriers sound;
static root_visitor *concurrent_visitor;
static _Atomic bool is_marking_finished, has_read_early;

static void concurrent_begin(const char *name) {
    host->work_end();
    usleep(PHASE_DELAY_US);
    for (int i = 0; fault == FAULT_eager_weak_load && strcmp(name, "References") == 0 && !has_read_early && i < 100;
         i++)
        usleep(PHASE_DELAY_US);
    has_read_early = false;
    host->work_begin();
    host->concurrent_begin(name);
}

static void visit_slowly(void *context, narrow_ref *const *slots, size_t count) {
    usleep(BATCH_DELAY_US);
    concurrent_visitor(context, slots, count);
}

/* Gives up when another thread is in it, as a visitor would that kept its state in one place. */
static void visit_alone(void *context, narrow_ref *const *slots, size_t count) {
    static _Atomic unsigned visitor_count;
    if (visitor_count++ == 0) {
        usleep(PHASE_DELAY_US);
        concurrent_visitor(context, slots, count);
    }
    visitor_count--;
}

static void scan_roots(unsigned root_sets, root_visitor *visit, void *context) {
    if (!(root_sets & ROOTS_WEAK))
        is_marking_finished = false;
    if (root_sets & ROOTS_CONCURRENT) {
        if (fault == FAULT_unhealed_roots && (root_sets & ROOTS_WEAK))
            return;
        concurrent_visitor = visit;
        visit = visit_slowly;
    }
    if (fault == FAULT_shared_batch && (root_sets & ROOTS_PARALLEL)) {
        concurrent_visitor = visit;
        visit = visit_alone;
    }
    host->scan_roots(root_sets, visit, context);
}

struct pause_call {
    void (*operation)(void *context, struct pause_report *report);
    void *context;
};

static void note_pause(void *context, struct pause_report *report) {
    const struct pause_call *call = context;
    is_marking_finished = true; /* unless this is the pause that starts it */
    call->operation(call->context, report);
}

static void run_pause(void (*operation)(void *context, struct pause_report *report), void *context) {
    host->run_pause(note_pause, &(struct pause_call){operation, context});
}

static void unload_classes(const struct liveness *liveness) {
    if (fault != FAULT_no_unloading)
        host->unload_classes(liveness);
}

/* Its buffer is the thread's own, so ThreadSanitizer sees if the thread is not held meanwhile. */
static void check_buffer(void *context, struct mutator *mutator) {
    (void)context;
    if (mutator->top > mutator->limit)
        host->fatal("a handshake met a mutator in the middle of an allocation");
}

static void handshake(void (*operation)(void *context, struct mutator *mutator), void *context) {
    if (fault == FAULT_working_handshake)
        host->work_begin();
    host->handshake(check_buffer, NULL);
    host->handshake(operation, context);
}

static narrow_ref heal(struct mutator *mutator, narrow_ref *slot, narrow_ref value) {
    narrow_ref current = sound.heal(mutator, slot, value);
    if (fault == FAULT_hash_left_behind)
        __atomic_store_n(&ref_decode(current)->hash, 0, __ATOMIC_RELAXED);
    return fault == FAULT_stale_heal ? value : current;
}

static void shade(struct mutator *mutator, struct object *object) {
    if (fault != FAULT_eager_weak_load || !is_marking_finished)
        sound.shade(mutator, object);
    else
        has_read_early = true;
}

static void initialize(const struct host *real_host, struct barriers *barriers) {
    host = real_host;
    crooked_host = *host;
    crooked_host.concurrent_begin = concurrent_begin;
    crooked_host.scan_roots = scan_roots;
    crooked_host.run_pause = run_pause;
    crooked_host.unload_classes = unload_classes;
    crooked_host.handshake = handshake;
    wrapped.initialize(&crooked_host, barriers);
    sound = *barriers;
    barriers->heal = heal;
    barriers->shade = shade;
    if (fault == FAULT_no_load_barrier)
        barriers->kinds &= ~(uint32_t)BARRIER_LOAD;
    if (fault == FAULT_no_collection_set)
        barriers->collection_set = NULL;
}

static bool await_memory(size_t size_bytes, uint64_t waited_ns) {
    return wrapped.await_memory(size_bytes, waited_ns) || fault == FAULT_endless_wait;
}

static void pin(struct object *object) {
    if (fault != FAULT_ignored_pin)
        wrapped.pin(object);
}

__attribute__((constructor)) static void wrap(void) {
    static const struct flag *tables[TABLES_MAX] = {flags};
    for (size_t i = 0; wrapped.flag_tables[i] != NULL; i++)
        tables[i + 1] = wrapped.flag_tables[i];
    midden_collector = wrapped;
    midden_collector.name = "lingering";
    midden_collector.flag_tables = tables;
    midden_collector.initialize = initialize;
    midden_collector.await_memory = await_memory;
    midden_collector.pin = pin;
}
