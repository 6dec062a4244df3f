/* Keeping a slow intrinsic from delaying a pause. A body cannot stop for one, so those that are much slower than a copy
 * decline more than a slice. The call that follows goes to a hidden native method, which runs the body on one slice
 * after another, and polls between them. */
#ifndef VM_INTRINSICS_SLICES_H
#define VM_INTRINSICS_SLICES_H

#include "vm/intrinsics/intrinsics.h"

enum { SLICE_BYTES = 64 * 1024 }; /* about 50 microseconds of the slowest cipher */

bool intrinsic_is_sliced(enum intrinsic intrinsic);
/* What to call when the method's body has declined: usually the method itself. */
struct method *intrinsic_fallback(struct method *method);

#endif
