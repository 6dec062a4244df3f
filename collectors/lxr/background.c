#include "background.h"

#include "backup_trace.h"
#include "counting.h"

#include "common/concurrent.h"

struct jobs {
    bool decrements, marks, sweeps;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards `wanted` */
static pthread_cond_t woken = PTHREAD_COND_INITIALIZER;
static struct jobs wanted;

/* The other jobs call this between their steps, as it is here that pauses happen. */
static void decrement(void) {
    do
        gc_host->work_yield();
    while (counting_decrement_step() || blocks_sweep_step());
}

static void mark(void) {
    backup_trace_mark(decrement);
}

static void sweep(void) {
    do
        decrement();
    while (backup_trace_sweep_step());
}

static struct jobs await_jobs(void) {
    pthread_mutex_lock(&lock);
    while (!wanted.decrements && !wanted.marks && !wanted.sweeps)
        pthread_cond_wait(&woken, &lock);
    struct jobs jobs = wanted;
    wanted = (struct jobs){false};
    pthread_mutex_unlock(&lock);
    return jobs;
}

static void serve(void *context) {
    (void)context;
    for (;;) {
        struct jobs jobs = await_jobs();
        if (jobs.decrements)
            concurrent_run_phase("Decrement", decrement, NULL);
        if (jobs.marks)
            concurrent_run_phase("Mark", mark, NULL);
        if (jobs.sweeps)
            concurrent_run_phase("Sweep", sweep, NULL);
    }
}

void background_initialize(void) {
    gc_host->start_thread("LXR Concurrent", serve, NULL);
}

void background_wake(void) {
    struct jobs jobs = {.decrements = counting_waiting_decrements() > 0 || blocks_await_sweep(),
                        .marks = backup_trace.phase == TRACE_MARKING && !backup_trace.is_drained,
                        .sweeps = backup_trace.phase == TRACE_SWEEPING};
    pthread_mutex_lock(&lock);
    wanted = jobs;
    pthread_mutex_unlock(&lock);
    if (jobs.decrements || jobs.marks || jobs.sweeps)
        pthread_cond_signal(&woken);
}
