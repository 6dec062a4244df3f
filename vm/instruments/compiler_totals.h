/* What the event file says of the compiler. That lies in a later layer, so it reports here. */
#ifndef VM_INSTRUMENTS_COMPILER_TOTALS_H
#define VM_INSTRUMENTS_COMPILER_TOTALS_H

#include <stdint.h>

struct compiler_totals {
    const char *mode; /* "interpreted", "mixed" or "compiled"; set before heap_initialize */
    uint64_t cpu_ns;  /* relaxed: a statistic */
};

extern struct compiler_totals compiler_totals __attribute__((visibility("hidden")));

/* From any thread, after each compilation. */
static inline void compiler_totals_add_cpu(uint64_t cpu_ns) {
    __atomic_fetch_add(&compiler_totals.cpu_ns, cpu_ns, __ATOMIC_RELAXED);
}

#endif
