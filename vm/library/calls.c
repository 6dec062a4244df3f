#include "vm/library/calls.h"

#include "vm/library/known.h"

#include <string.h>

struct library_call call_to_find_native(union value loader, union value mirror, union value symbol,
                                        union value method_name) {
    if (release_is_among(UNTIL_21))
        return (struct library_call){known.loader_find_native_method, {loader, symbol}};
    return (struct library_call){known.loader_find_native_method, {loader, mirror, symbol, method_name}};
}

struct library_call call_to_bootstrap(struct method *method, const struct bootstrap_request *request) {
    struct library_call call = {method, {request->caller}};
    union value *next = call.arguments + 1;
    if (release_is_among(ONLY_17))
        *next++ = value_int((int32_t)request->pool_index);
    const union value rest[] = {request->method, request->name, request->type, request->arguments,
                                request->appendix_box};
    memcpy(next, rest, sizeof rest);
    return call;
}

/* In every release both methods start with (this, mode), and end with (size, start, buffer). */
struct walk_request walk_request_of(const struct method *method, union value *arguments) {
    union value *buffer = &arguments[method->argument_count - 1];
    int32_t start = buffer[-1].i, size = buffer[-2].i;
    return (struct walk_request){.mode = arguments[1].i,
                                 .start = start,
                                 .limit = jdk_release->walks_count_frames ? size : start + size,
                                 .buffer = buffer};
}

struct walk_origin walk_origin_of(const union value *arguments) {
    return release_is_among(ONLY_17) ? (struct walk_origin){0} : (struct walk_origin){arguments[3], arguments[4]};
}

struct library_call call_to_consume_frames(union value walker, void *anchor, int32_t skip_count,
                                           const struct walk_request *request, int32_t end) {
    int32_t count = (jdk_release->walks_count_frames ? end : request->limit) - request->start;
    return (struct library_call){known.stack_traverser_walk_method,
                                 {walker, value_long((intptr_t)anchor), value_int(skip_count), value_int(count),
                                  value_int(request->start), value_int(end)}};
}

int32_t walk_batch_result(const struct walk_request *request, int32_t end) {
    return jdk_release->walks_count_frames ? end - request->start : end;
}

void *management_table_adapt(void *table) {
    enum { TOTAL_ALLOCATED_IN_17 = 32, TOTAL_ALLOCATED_SINCE_21 = 9 };
    if (release_is_among(ONLY_17))
        return table;
    /* One function came to a new slot, which pushed up all after it. Its old slot stays, unused. */
    static void *adapted[MANAGEMENT_SLOTS + 1];
    void **slots = table;
    for (size_t i = 0; i < MANAGEMENT_SLOTS; i++)
        adapted[i + (i >= TOTAL_ALLOCATED_SINCE_21)] = slots[i];
    adapted[TOTAL_ALLOCATED_SINCE_21] = slots[TOTAL_ALLOCATED_IN_17];
    return adapted;
}
