/* Adapters for the methods whose parameters differ between releases. They only arrange arguments: none runs Java. */
#ifndef VM_LIBRARY_CALLS_H
#define VM_LIBRARY_CALLS_H

#include "vm/model/class.h"

enum { LIBRARY_CALL_ARGUMENTS_MAX = 7 };

/* For call_method, before the next safepoint. */
struct library_call {
    struct method *method;
    union value arguments[LIBRARY_CALL_ARGUMENTS_MAX];
};

/* ClassLoader.findNative: the address of `symbol`, which is the JNI name of a method of `mirror`. */
struct library_call call_to_find_native(union value loader, union value mirror, union value symbol,
                                        union value method_name);

struct bootstrap_request {
    union value caller, method, name, type, arguments, appendix_box;
    unsigned pool_index;
};

/* `method` is MethodHandleNatives.linkCallSite, or linkDynamicConstant, which takes no box. */
struct library_call call_to_bootstrap(struct method *method, const struct bootstrap_request *request);

/* What StackWalker asks of the VM: to describe frames in `buffer`, from index `start` to before `limit`. */
struct walk_request {
    int32_t mode, start, limit;
    union value *buffer; /* a root */
};

/* From the arguments of callStackWalk or of fetchStackFrames. */
struct walk_request walk_request_of(const struct method *method, union value *arguments);
/* Which frames a walk is of: those of an unmounted Continuation, or the caller's as far as the innermost one of a
 * ContinuationScope. Either may be null. */
struct walk_origin {
    union value scope, continuation;
};

/* From the arguments of callStackWalk. */
struct walk_origin walk_origin_of(const union value *arguments);
/* doStackWalk, which consumes the first batch. `end` is the index past the last frame in the buffer. */
struct library_call call_to_consume_frames(union value walker, void *anchor, int32_t skip_count,
                                           const struct walk_request *request, int32_t end);
/* What fetchStackFrames returns for a later batch. */
int32_t walk_batch_result(const struct walk_request *request, int32_t end);

enum { MANAGEMENT_SLOTS = 40 };

/* The management table (jmm.h) as this release lays it out, given JDK 17's layout. Call it once. */
void *management_table_adapt(void *table);

#endif
