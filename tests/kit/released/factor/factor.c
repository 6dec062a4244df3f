/* A heap-sizing policy: after each collection, the capacity is a multiple of what survived. */
#include <midden/policy.h>

static uint64_t factor = 3;
static const struct flag flags[] = {{"HeapFactor", FLAG_NUMBER, &factor, "capacity over survivors", 2, 100}, {NULL}};

static size_t capacity_bytes(const struct sizing_input *input) {
    return input->is_nursery ? input->capacity_bytes : factor * input->used_bytes;
}

const struct policy midden_policy = {MIDDEN_POLICY_VERSION, POLICY_SIZING, "factor", .capacity_bytes = capacity_bytes,
                                     .flags = flags};
