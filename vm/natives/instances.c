/* Objects made from native code. */
#include "vm/natives/instances.h"

#include "vm/loader/linking/link.h"
#include "vm/loader/loading/load.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/objects.h"

struct object *instance_new_unconstructed(struct thread *self, struct class *class) {
    if (class->file == NULL || (class->access & (ACC_ABSTRACT | ACC_INTERFACE))) {
        throw_new(self, EXC_INSTANTIATION, "%s", class->external_name);
        return NULL;
    }
    if (class == known.class_class) {
        throw_new(self, EXC_ILLEGAL_ACCESS, "%s", class->external_name);
        return NULL;
    }
    return class_is_initialized(class) || class_initialize(self, class) ? instance_new(self, class) : NULL;
}

struct object *direct_buffer_new(struct thread *self, void *address, int32_t capacity_bytes) {
    struct class *class = class_require_known(self, &known.direct_byte_buffer_class);
    if (class == NULL)
        return NULL;
    HANDLE_SCOPE(scope, &self->handles);
    struct handle buffer = handle_new(&scope, instance_new(self, class));
    if (exception_pending(self))
        return NULL;
    CALL(self, known.direct_byte_buffer_init_method, handle_value(buffer), value_long((intptr_t)address),
         value_int(capacity_bytes));
    return exception_pending(self) ? NULL : handle_get(buffer);
}
