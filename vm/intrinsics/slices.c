/* Running an intrinsic slice by slice. */
#include "vm/intrinsics/slices.h"

#include "vm/loader/call_sites/synthetic.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exceptions.h"
#include "vm/thread/safepoint.h"

#include <sys/param.h>

/* Which arguments say how much to do, and where. A method that has a result returns its count. */
struct slicing {
    uint8_t count_position, unit_bytes;
    uint8_t start_positions; /* a bit for each */
};

#define MODE \
    { 3, 1, 1 << 2 | 1 << 5 }
static const struct slicing slicings[INTRINSIC_LIMIT] = {
    [INTRINSIC_ecb_encrypt] = MODE,
    [INTRINSIC_ecb_decrypt] = MODE,
    [INTRINSIC_cbc_encrypt] = MODE,
    [INTRINSIC_cbc_decrypt] = MODE,
    [INTRINSIC_ctr_crypt] = MODE,
    [INTRINSIC_ghash_blocks] = {2, 16, 1 << 1},
    [INTRINSIC_poly1305_blocks] = {3, 1, 1 << 2},
};

/* Each intrinsic here stands for one method, of a class that is never unloaded. */
static struct method *slicers[INTRINSIC_LIMIT];

bool intrinsic_is_sliced(enum intrinsic intrinsic) {
    return slicings[intrinsic].unit_bytes != 0;
}

/* The real method gets any slice that the body declines. */
static void run_slice(struct thread *self, struct method *method, const union value *arguments) {
    uint64_t words[INTRINSIC_MAX_ARGUMENTS] = {[INTRINSIC_MAX_ARGUMENTS - 1] = (uintptr_t)self};
    for (unsigned i = 0; i < method->argument_count; i++)
        words[i] = arguments[i].bits;
    if (!intrinsic_functions[method_intrinsic(method)](words[0], words[1], words[2], words[3], words[4], words[5])
             .is_done)
        call_method(self, method, arguments);
}

/* The arguments are slots of its frame, so a pause keeps them up to date. */
static union value run_slices(struct thread *self, struct method *slicer, union value *arguments) {
    struct method *method = slicer->native_binding;
    struct slicing slicing = slicings[method_intrinsic(method)];
    int32_t *count = &arguments[slicing.count_position].i, total = *count, left = total;
    for (;;) {
        left -= *count = MIN(left, SLICE_BYTES / slicing.unit_bytes);
        run_slice(self, method, arguments);
        if (left != 0 && __atomic_load_n(&self->poll_limit, __ATOMIC_RELAXED) == NULL)
            thread_poll(self);
        if (left == 0 || exception_pending(self))
            return value_int(total);
        for (unsigned i = 0; i < method->argument_count; i++)
            if (slicing.start_positions >> i & 1)
                arguments[i].i += SLICE_BYTES;
    }
}

struct method *intrinsic_fallback(struct method *method) {
    if (!intrinsic_is_sliced(method_intrinsic(method)))
        return method;
    /* Acquire: pairs with the release below. Threads that race each make one, and any will do. */
    struct method *slicer = __atomic_load_n(&slicers[method_intrinsic(method)], __ATOMIC_ACQUIRE);
    if (slicer == NULL) {
        slicer = synthetic_native_new(method->holder, method->name, method->descriptor, method->access);
        slicer->native = run_slices;
        slicer->native_binding = method;
        __atomic_store_n(&slicers[method_intrinsic(method)], slicer, __ATOMIC_RELEASE);
    }
    return slicer;
}
