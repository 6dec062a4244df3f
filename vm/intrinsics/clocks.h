/* Intrinsics for System's clocks. */
#ifndef VM_INTRINSICS_CLOCKS_H
#define VM_INTRINSICS_CLOCKS_H

#include "vm/base/clock.h"
#include "vm/intrinsics/body.h"

INTRINSIC(nano_time) {
    return give_j(clock_monotonic_ns());
}

INTRINSIC(current_time_millis) {
    return give_j(clock_wall_ns() / NS_PER_MS);
}

#endif
