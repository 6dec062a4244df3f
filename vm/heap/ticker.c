/* Even the system's coarse clock takes a tenth of the time of a call to malloc. */
#include "vm/heap/ticker.h"

#include "vm/heap/background.h"

#include <pthread.h>
#include <time.h>

uint64_t ticker_count;

static void tick(void *context) {
    (void)context;
    for (;;) {
        for (struct timespec left = {.tv_nsec = TICK_NS}; nanosleep(&left, &left) != 0;) /* A signal interrupted it. */
            continue;
        __atomic_fetch_add(&ticker_count, 1, __ATOMIC_RELAXED);
    }
}

static void start_thread(void) {
    background_start_thread("GC Ticker", tick, NULL);
}

void ticker_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_thread);
}
