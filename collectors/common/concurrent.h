/* The background thread of a mostly concurrent collector, and the state of its cycle (GC Handbook, chapter 15).
 *
 *     idle  -- concurrent_request -->  requested  -- concurrent_start -->  running  -- the reset phase -->  idle
 *
 * The collector gives the phases in order, as the function `run`. A module has one such thread, and lists
 * CONCURRENT_COUNTER and one of the trigger policy's flag tables. */
#ifndef COMMON_CONCURRENT_H
#define COMMON_CONCURRENT_H

#include "common/module.h"

struct concurrent_cycle {
    const char *thread_name;
    unsigned manager; /* for the reports of its pauses */
    /* On the background thread, once for each request. */
    void (*run)(void);
    /* Optional. After `run`, however a cycle that started has ended: readies the marks for the next. */
    const char *reset_name;
    void (*reset)(void);

    /* From the start until the remark, or until `abandon_marking`. Both are called in a pause, or while working. */
    bool (*is_marking)(void);
    void (*abandon_marking)(void);
};

extern uint64_t concurrent_cycle_count;

#define CONCURRENT_COUNTER \
    { "cycles", "concurrent cycles that reached their remark", &concurrent_cycle_count }

/* Starts the thread. The table outlives the run. */
void concurrent_initialize(const struct concurrent_cycle *table);

/* From any thread, whenever the space has filled further: true if no cycle is under way, and the trigger policy wants
 * one. `step_bytes` may arrive at once. */
bool concurrent_is_due(size_t used_bytes, size_t capacity_bytes, size_t step_bytes);

/* From any thread: wakes the background thread, or is false if a cycle is under way. */
bool concurrent_request(void);

/* In the pause that starts marking. False if the request has been withdrawn. */
bool concurrent_start(void);

/* In a pause that collects the whole heap itself: withdraws a request, or abandons marking. True if it did either. */
bool concurrent_interrupt(void);

/* The rest is for `run`. A phase of work beside the program, timed and logged. It returns whether marking goes on. */
bool concurrent_phase(const char *name, void (*work)(void));

/* The pause that ends marking. False, with no call of `finish`, if marking has been abandoned. */
bool concurrent_remark(void (*finish)(struct pause_report *report));

/* The cycle's garbage can be reused from now on. The trigger policy goes by how long that took. */
void concurrent_note_reclaimed(void);

/* `concurrent_phase`, for a thread of the module's own. Pauses start only where `work` yields. One of those may end the
 * cycle, so this returns what `goes_on` says before any further pause. It may be NULL. */
bool concurrent_run_phase(const char *name, void (*work)(void), bool (*goes_on)(void));

#endif
