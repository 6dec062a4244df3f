/* -XX:GCWatchInterleave=N. A concurrent trace of a small heap is over in microseconds, so a program seldom changes the
 * graph in the middle of one. This chooses one of the orders that could have happened: the program's next N stores into
 * watched objects fall just after the trace has scanned its first watched object. The store after those lets the trace
 * go on. Neither side waits for long, in case the other never comes. */
#include "vm/instruments/options.h"
#include "vm/instruments/watch/recording.h"

#include <time.h>

enum { LONGEST_WAIT_SECONDS = 5 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards these */
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static enum turn { TURN_BOTH, TURN_TRACE, TURN_PROGRAM } turn;
static uint64_t stores_left;

static void give_turn(enum turn next) {
    turn = next;
    pthread_cond_broadcast(&changed);
}

static void wait_during(enum turn others) {
    struct timespec deadline = {.tv_sec = time(NULL) + LONGEST_WAIT_SECONDS};
    while (turn == others)
        if (pthread_cond_timedwait(&changed, &lock, &deadline) != 0)
            give_turn(TURN_BOTH);
}

void interleave_arm(void) {
    pthread_mutex_lock(&lock);
    stores_left = instrument_options.watch_interleaved_stores;
    give_turn(stores_left != 0 ? TURN_TRACE : TURN_BOTH);
    pthread_mutex_unlock(&lock);
}

void interleave_disarm(void) {
    pthread_mutex_lock(&lock);
    give_turn(TURN_BOTH);
    pthread_mutex_unlock(&lock);
}

void interleave_after_scan(void) {
    pthread_mutex_lock(&lock);
    if (turn == TURN_TRACE) {
        give_turn(TURN_PROGRAM);
        wait_during(TURN_PROGRAM);
    }
    pthread_mutex_unlock(&lock);
}

void interleave_before_store(void) {
    pthread_mutex_lock(&lock);
    wait_during(TURN_TRACE);
    if (turn == TURN_PROGRAM && stores_left-- == 0)
        give_turn(TURN_BOTH);
    pthread_mutex_unlock(&lock);
}
