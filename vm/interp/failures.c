/* The messages are HotSpot's. */
#include "vm/interp/failures.h"

#include "vm/base/memory.h"
#include "vm/classfile/opcodes.h"
#include "vm/code/frames.h"
#include "vm/loader/resolving/access_control.h"
#include "vm/runtime/exceptions.h"

void throw_zero_divisor(struct thread *self) {
    throw_new(self, EXC_ARITHMETIC, "/ by zero");
}

void throw_index(struct thread *self, int32_t index, uint32_t length) {
    throw_new(self, EXC_ARRAY_INDEX, "Index %d out of bounds for length %u", index, length);
}

void throw_array_store(struct thread *self, const struct class *stored) {
    throw_new(self, EXC_ARRAY_STORE, "%s", stored->external_name);
}

void throw_cast(struct thread *self, const struct class *class, const struct class *target) {
    struct frame_cursor frame = frames_begin(self);
    CHECK(frames_next(&frame));
    if (frame.method->info->code[frame.bci] == OP_invokespecial) {
        throw_new(self, EXC_ILLEGAL_ACCESS_ERROR,
                  "Receiver class %s must be the current class or a subtype of interface %s", class->external_name,
                  target->external_name);
        return;
    }
    SCOPED_FREE char *origins = classes_describe_origins(&self->mutator, class, target);
    throw_new(self, EXC_CLASS_CAST, "class %s cannot be cast to class %s (%s)", class->external_name,
              target->external_name, origins);
}
