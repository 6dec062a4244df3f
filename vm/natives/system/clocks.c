/* The time, as System and Instant ask for it. */
#include "vm/base/clock.h"
#include "vm/instruments/compiler_totals.h"
#include "vm/natives/binding.h"
#include "vm/natives/entry.h"

JVM_EXPORT(jlong, JVM_NanoTime, UNUSED_RECEIVER) {
    return (jlong)clock_monotonic_ns();
}

JVM_EXPORT(jlong, JVM_CurrentTimeMillis, UNUSED_RECEIVER) {
    return (jlong)(clock_wall_ns() / NS_PER_MS);
}

/* Nanoseconds since `origin_s`, or -1 if that is 2^32 seconds or more away. */
static int64_t time_since_ns(int64_t origin_s) {
    int64_t now_ns = (int64_t)clock_wall_ns(), now_s = now_ns / NS_PER_S, limit_s = INT64_C(1) << 32;
    if (origin_s <= now_s - limit_s || origin_s >= now_s + limit_s)
        return -1;
    return (now_s - origin_s) * NS_PER_S + now_ns % NS_PER_S;
}

JVM_EXPORT(jlong, JVM_GetNanoTimeAdjustment, UNUSED_RECEIVER, jlong origin_s) {
    return time_since_ns(origin_s);
}

/* The seed of the order in which `Set.of` and `Map.of` iterate. Given 0, the library takes it from the clock, and the
 * counts that drive the compiler then differ from run to run. */
JVM_EXPORT(jlong, JVM_GetRandomSeedForDumping, void) {
    return compiler_totals.is_batch;
}

BUILTIN(nano_time) {
    return value_long(JVM_NanoTime(NULL, NULL));
}

BUILTIN(current_time_millis) {
    return value_long(JVM_CurrentTimeMillis(NULL, NULL));
}
