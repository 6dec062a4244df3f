/* The intervals vary, so that in time every guard of a loop is struck. */
#include "vm/compiler/runtime/stress.h"

#include "vm/compiler/runtime/compiled_code.h"
#include "vm/thread/safepoint.h"

enum { LONGEST_INTERVAL = 3001, INTERVAL_STRIDE = 1237, FIRST_INVALIDATION = 100 };

int32_t stress_countdown;

bool stress_has_struck(struct thread *self) {
    static uint64_t strike_count, next_invalidation = FIRST_INVALIDATION; /* relaxed: they only pace the stress */
    if (__atomic_load_n(&stress_countdown, __ATOMIC_RELAXED) >= 0)
        return false;
    uint64_t count = __atomic_add_fetch(&strike_count, 1, __ATOMIC_RELAXED);
    __atomic_store_n(&stress_countdown, (int32_t)(count * INTERVAL_STRIDE % LONGEST_INTERVAL), __ATOMIC_RELAXED);
    /* Ever more seldom, so that a long program still gets to run compiled. */
    if (count == __atomic_load_n(&next_invalidation, __ATOMIC_RELAXED)) {
        world_stop(self);
        __atomic_store_n(&next_invalidation, __atomic_load_n(&strike_count, __ATOMIC_RELAXED) * 3 / 2,
                         __ATOMIC_RELAXED);
        invalidate_all_code();
        world_resume(self);
    }
    return true;
}
