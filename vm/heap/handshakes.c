#include "vm/heap/handshakes.h"

#include "vm/base/clock.h"
#include "vm/heap/background.h"
#include "vm/heap/mutator_time.h"
#include "vm/heap/root_scan.h"
#include "vm/heap/root_tables.h"
#include "vm/thread/handshake.h"

struct call {
    void (*operation)(void *context, struct mutator *mutator);
    void *context;
};

static struct root_scan scan; /* guarded by the turn; its `visit` is NULL unless one is due */

/* What a thread does for itself is the collector's time on a mutator. */
static void charge(struct thread *thread, const char *name, uint64_t start_ns) {
    if (thread == thread_current())
        mutator_time_add_work(thread, name, start_ns, clock_uptime_ns());
}

static void call_module(void *context, struct thread *thread) {
    const struct call *call = context;
    if (call->operation == NULL || !thread->account.is_attached)
        return;
    uint64_t start_ns = clock_uptime_ns();
    call->operation(call->context, &thread->mutator);
    charge(thread, "Handshake", start_ns);
}

void handshakes_run(void (*operation)(void *context, struct mutator *mutator), void *context) {
    background_require_idle("handshake");
    handshake_all(NULL, call_module, &(struct call){operation, context});
}

static void scan_thread(void *context, struct thread *thread) {
    (void)context;
    if (!(scan.root_sets & ROOTS_STRONG))
        return;
    uint64_t start_ns = clock_uptime_ns();
    roots_scan_thread(&scan, thread);
    charge(thread, "Root Scan", start_ns);
}

void handshakes_begin_scan(unsigned root_sets, root_visitor *visit, void *context) {
    if (thread_current() != NULL || handshakes_scan_is_due() || (root_sets & ROOTS_RECENT))
        fatal("ROOTS_CONCURRENT is for one scan in a `run_pause` operation, without ROOTS_RECENT");
    scan = (struct root_scan){root_sets, visit, context};
    root_tables_begin_snapshot();
    handshake_ask_all(scan_thread, NULL);
}

bool handshakes_scan_is_due(void) {
    return scan.visit != NULL;
}

static void visit_removed(void *context, narrow_ref *slot) {
    (void)context;
    scan.visit(scan.context, &slot, 1);
}

void handshakes_finish_scan(void) {
    background_phase_begin("Scan Roots");
    handshake_await_all();
    roots_scan_shared(&scan);
    root_tables_end_snapshot(visit_removed, NULL);
    background_phase_end();
    scan.visit = NULL;
}
