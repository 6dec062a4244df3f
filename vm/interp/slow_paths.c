/* Slow paths that finish an instruction and carry on: allocation, locking, type searches, barriers and polls. */
#include "vm/interp/slow_paths.h"

#include "vm/interp/steps/memory.h"
#include "vm/runtime/continuation.h"
#include "vm/runtime/monitor.h"
#include "vm/runtime/objects.h"
#include "vm/thread/safepoint.h"

static struct class *class_to_make(const struct op *pc) {
    return class_table[pc->header >> STATUS_CLASS_SHIFT];
}

HANDLER(slow_new) {
    anchor_at(self, pc, fp);
    GO_ON_WITH(new, ref_encode(instance_new(self, class_to_make(pc))));
}

HANDLER(slow_new_array) {
    anchor_at(self, pc, fp);
    GO_ON_WITH(new_array, ref_encode(array_new(self, class_to_make(pc), fp[pc->slots[1]].i)));
}

OUT_OF_LINE struct object *new_multi(struct thread *self, const struct op *pc, const union value *fp) {
    int32_t lengths[UINT8_MAX];
    for (unsigned i = 0; i < pc->dimension_count; i++)
        lengths[i] = fp[pc->first_length + i].i;
    return array_new_multi(self, pc->class, lengths, pc->dimension_count);
}

HANDLER(slow_new_multi) {
    anchor_at(self, pc, fp);
    GO_ON_WITH(new_multi, ref_encode(new_multi(self, pc, fp)));
}

HANDLER(slow_constructed) {
    anchor_at(self, pc, fp);
    object_register_finalizer(self, handle_of(&fp[pc->slots[0]]));
    GO_ON(constructed);
}

HANDLER(slow_lock) {
    anchor_at(self, pc, fp);
    monitor_enter_or_unmount(self, handle_of(&fp[pc->slots[0]]));
    if (continuation_has_left(self, fp))
        return 0;
    GO_ON(lock);
}

HANDLER(slow_unlock) {
    anchor_at(self, pc, fp);
    monitor_exit(self, handle_of(&fp[pc->slots[0]]));
    GO_ON(unlock);
}

/* The answer is remembered only while no other class can come to have the same index. */
static bool test_and_remember(const struct op *pc, union value *fp, unsigned position) {
    const struct object *object = ref_decode(fp[pc->slots[position]].ref);
    const struct class *class = object_class(object);
    bool answer = class_is_subtype(class, pc->class);
    if (pc->last_answer == 0 && class_outlives(class, frame_header(fp)->code->method->holder))
        __atomic_store_n(&((struct op *)pc)->last_answer, 2 * object_class_index(object) + answer, __ATOMIC_RELAXED);
    return answer;
}

HANDLER(slow_cast_other) {
    if (!test_and_remember(pc, fp, 0))
        GO(slow_cast, pc, fp, self, last);
    GO_ON(cast_other);
}

HANDLER(slow_is_other) {
    GO_ON_WITH(is_other, test_and_remember(pc, fp, 1));
}

HANDLER(slow_root) {
    GO_ON_WITH(healed_root, ref_encode(root_load(pc->root)));
}

HANDLER(slow_get_ref) {
    GO_ON_WITH(get_ref, ref_encode(field_load_ref(&self->mutator, ref_decode(fp[pc->slots[1]].ref), pc->offset_bytes)));
}

HANDLER(slow_load_ref) {
    struct object *array = ref_decode(fp[pc->slots[1]].ref);
    GO_ON_WITH(load_ref, ref_encode(array_load_ref(&self->mutator, array, (uint32_t)fp[pc->slots[2]].i)));
}

HANDLER(slow_store_ref) {
    struct object *array = ref_decode(fp[pc->slots[0]].ref), *value = ref_decode(fp[pc->slots[2]].ref);
    if (value != NULL && !class_is_subtype(object_class(value), object_class(array)->component))
        GO(slow_array_store, pc, fp, self, last);
    array_store_ref(&self->mutator, array, (uint32_t)fp[pc->slots[1]].i, value);
    GO_ON(store_ref);
}

HANDLER(slow_put_ref) {
    field_store_ref(&self->mutator, ref_decode(fp[pc->slots[0]].ref), pc->offset_bytes,
                    ref_decode(fp[pc->slots[1]].ref));
    GO_ON(put_ref);
}

HANDLER(slow_remember_field) {
    barrier_remember(&heap_barriers, &self->mutator, object_slot(ref_decode(fp[pc->slots[0]].ref), pc->offset_bytes));
    GO_ON(put_ref);
}

HANDLER(slow_remember_element) {
    barrier_remember(&heap_barriers, &self->mutator,
                     &array_slots(ref_decode(fp[pc->slots[0]].ref))[fp[pc->slots[1]].i]);
    GO_ON(store_ref);
}

HANDLER(slow_put_volatile) {
    value_store(&self->mutator, ref_decode(fp[pc->slots[0]].ref), pc->offset_bytes >> VOLATILE_TYPE_BITS,
                pc->offset_bytes & ((1 << VOLATILE_TYPE_BITS) - 1), fp[pc->slots[1]]);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    GO_ON(put_volatile);
}

/* Only the head of a loop or a method has a reference map to stop with. Elsewhere the thread runs on to one. */
HANDLER(slow_poll) {
    const struct code *code = frame_header(fp)->code;
    if (__atomic_load_n(&self->poll_limit, __ATOMIC_RELAXED) == NULL &&
        code->start + code_site_at(code, (const char *)pc)->offset_bytes == (const char *)pc) {
        self->stack.anchor = (struct frame_anchor){fp, (const char *)pc};
        thread_poll(self);
        if (exception_pending(self))
            GO(slow_unwind, pc, fp, self, 0);
    }
    GO(op_handler(pc), pc, fp, self, last);
}
