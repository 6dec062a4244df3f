/* What the event file says of the compiler. That lies in a later layer, so it reports here. */
#ifndef VM_INSTRUMENTS_COMPILER_TOTALS_H
#define VM_INSTRUMENTS_COMPILER_TOTALS_H

#include <stdbool.h>
#include <stdint.h>

struct compiler_totals {
    const char *mode; /* "interpreted", "mixed" or "compiled"; set before heap_initialize */
    bool is_batch;    /* -Xbatch: the user wants each run to compile and allocate like the last */
};

extern struct compiler_totals compiler_totals __attribute__((visibility("hidden")));

/* From the compiler's one thread, which never ends. All that it does is then the compiler's, and no one else's. */
void compiler_totals_note_thread(void);
/* Up to now, with any compilation that is under way. */
uint64_t compiler_totals_cpu_ns(void);

#endif
