/* java.lang.ScopedValue. The library caches look-ups in an array that the VM keeps for each carrier. When the VM has
 * made a thread forget its bindings (see throw_stack_overflow), the library asks it to find them again on the stack. */
#include "vm/heap/access.h"
#include "vm/library/known.h"
#include "vm/library/methods.h"
#include "vm/natives/binding.h"
#include "vm/runtime/thread_view.h"

BUILTIN(get_scoped_value_cache) {
    return value_object(
        field_load_ref(&self->mutator, thread_java_object(self), known.thread_scoped_value_cache_offset));
}

BUILTIN(set_scoped_value_cache) {
    field_store_ref(&self->mutator, thread_java_object(self), known.thread_scoped_value_cache_offset,
                    argument_object(arguments, 0));
    return VALUE_VOID;
}

BUILTIN(find_scoped_value_bindings) {
    for (struct frame_cursor frame = view_of_current_thread(self).frames; frames_next(&frame);) {
        if (!method_binds_scoped_values(frame.method))
            continue;
        const narrow_ref *bindings = frame_root_of(&frame, 1);
        return value_object(bindings == NULL ? NULL : root_load(bindings));
    }
    return VALUE_VOID;
}
