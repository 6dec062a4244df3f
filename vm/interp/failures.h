/* The exceptions that an instruction throws when one of its checks fails, for both engines. The anchor is at it. */
#ifndef VM_INTERP_FAILURES_H
#define VM_INTERP_FAILURES_H

#include "vm/model/class.h"

void throw_zero_divisor(struct thread *self);
void throw_index(struct thread *self, int32_t index, uint32_t length);
void throw_array_store(struct thread *self, const struct class *stored);
/* For a checkcast, or for the test of an invokespecial's receiver. */
void throw_cast(struct thread *self, const struct class *class, const struct class *target);

#endif
