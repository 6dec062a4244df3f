#include "common/concurrent.h"

#include "common/assertions.h"
#include "common/pacer.h"

#include <pthread.h>

uint64_t concurrent_cycle_count;

static const struct concurrent_cycle *cycle;

/* The lock guards what follows, and the pacer. It is never held while waiting for a pause. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t requested = PTHREAD_COND_INITIALIZER;
static enum cycle_state { IDLE, REQUESTED, RUNNING } state;
static uint64_t start_ns;

/* False if the state was not `from`. */
static bool change_state(enum cycle_state from, enum cycle_state to) {
    pthread_mutex_lock(&lock);
    bool changes = state == from;
    if (changes) {
        state = to;
        start_ns = gc_host->now_ns();
    }
    pthread_mutex_unlock(&lock);
    return changes;
}

static void note_end(bool has_finished) {
    pthread_mutex_lock(&lock);
    ASSERT(state == RUNNING);
    pacer_note_cycle(gc_host->now_ns() - start_ns, has_finished);
    pthread_mutex_unlock(&lock);
}

bool concurrent_is_due(size_t used_bytes, size_t capacity_bytes, size_t step_bytes) {
    pthread_mutex_lock(&lock);
    bool is_due = pacer_should_start(used_bytes, capacity_bytes, step_bytes) && state == IDLE;
    pthread_mutex_unlock(&lock);
    return is_due;
}

bool concurrent_request(void) {
    bool was_idle = change_state(IDLE, REQUESTED);
    if (was_idle)
        pthread_cond_signal(&requested);
    return was_idle;
}

bool concurrent_start(void) {
    ASSERT(!cycle->is_marking());
    return change_state(REQUESTED, RUNNING);
}

bool concurrent_interrupt(void) {
    if (!cycle->is_marking())
        return change_state(REQUESTED, IDLE);
    cycle->abandon_marking();
    note_end(false);
    return true;
}

void concurrent_note_reclaimed(void) {
    note_end(true);
}

bool concurrent_run_phase(const char *name, void (*work)(void), bool (*goes_on)(void)) {
    gc_host->work_begin();
    gc_host->concurrent_begin(name);
    work();
    bool answer = goes_on != NULL && goes_on();
    gc_host->work_end();
    gc_host->concurrent_end();
    return answer;
}

bool concurrent_phase(const char *name, void (*work)(void)) {
    return concurrent_run_phase(name, work, cycle->is_marking);
}

struct remark {
    void (*finish)(struct pause_report *report);
    bool has_finished;
};

static void run_remark(void *context, struct pause_report *report) {
    struct remark *remark = context;
    report->manager = cycle->manager;
    if (!cycle->is_marking()) /* Another pause came first, and collected the whole heap. */
        return;
    report->name = "Remark";
    remark->finish(report);
    ASSERT(!cycle->is_marking());
    remark->has_finished = true;
    concurrent_cycle_count++;
}

bool concurrent_remark(void (*finish)(struct pause_report *report)) {
    struct remark remark = {.finish = finish};
    gc_host->run_pause(run_remark, &remark);
    return remark.has_finished;
}

/* The state changes while the thread is still working, so the very next pause may start a cycle. */
static void reset(void) {
    ASSERT(!cycle->is_marking());
    cycle->reset();
    change_state(RUNNING, IDLE);
}

static bool is_running(void) {
    pthread_mutex_lock(&lock);
    bool answer = state == RUNNING;
    pthread_mutex_unlock(&lock);
    return answer;
}

static void serve(void *context) {
    (void)context;
    for (;;) {
        pthread_mutex_lock(&lock);
        while (state == IDLE)
            pthread_cond_wait(&requested, &lock);
        pthread_mutex_unlock(&lock);
        cycle->run();
        if (cycle->reset == NULL)
            change_state(RUNNING, IDLE);
        else if (is_running())
            concurrent_phase(cycle->reset_name, reset);
    }
}

void concurrent_initialize(const struct concurrent_cycle *table) {
    cycle = table;
    pacer_initialize();
    gc_host->start_thread(cycle->thread_name, serve, NULL);
}
