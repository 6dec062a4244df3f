/* What compiled code needs of the stand-in for string concatenation. */
#ifndef VM_LOADER_STAND_INS_CONCATENATION_H
#define VM_LOADER_STAND_INS_CONCATENATION_H

#include "vm/model/class.h"
#include "vm/thread/thread.h"

enum { SHORT_CONCATENATION_ARGUMENTS = 4 };

/* Whether it is the method of a site that has at most so many arguments, none of them floating. */
bool method_is_short_concatenation(const struct method *method);
/* Runs such a method with no safepoint. 0 if that takes more, such as a call of toString or a collection. */
uint64_t concatenate_at_once(uint64_t a, uint64_t b, uint64_t c, uint64_t d, const struct method *method,
                             struct thread *thread);

#endif
