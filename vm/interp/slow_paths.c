/* Slow paths that finish an instruction and carry on: allocation, locking, type searches, barriers and polls. */
#include "vm/interp/slow_paths.h"

#include "vm/interp/steps/memory.h"
#include "vm/runtime/monitor.h"
#include "vm/runtime/objects.h"
#include "vm/thread/safepoint.h"

static struct class *class_to_make(const struct op *pc) {
    return class_table[pc->bits >> STATUS_CLASS_SHIFT];
}

HANDLER(slow_new) {
    anchor_at(self, pc, fp);
    CARRY_ON_WITH(new, ref_encode(instance_new(self, class_to_make(pc))));
}

HANDLER(slow_new_array) {
    anchor_at(self, pc, fp);
    CARRY_ON_WITH(new_array, ref_encode(array_new(self, class_to_make(pc), fp[pc->r[1]].i)));
}

OUT_OF_LINE struct object *new_multi(struct thread *self, const struct op *pc, const union value *fp) {
    int32_t lengths[UINT8_MAX];
    for (unsigned i = 0; i < pc->r[2]; i++)
        lengths[i] = fp[pc->r[1] + i].i;
    return array_new_multi(self, pc->class, lengths, pc->r[2]);
}

HANDLER(slow_new_multi) {
    anchor_at(self, pc, fp);
    CARRY_ON_WITH(new_multi, ref_encode(new_multi(self, pc, fp)));
}

HANDLER(slow_constructed) {
    anchor_at(self, pc, fp);
    object_register_finalizer(self, handle_of(&fp[pc->r[0]]));
    CARRY_ON(constructed);
}

HANDLER(slow_lock) {
    anchor_at(self, pc, fp);
    monitor_enter(self, handle_of(&fp[pc->r[0]]));
    CARRY_ON(lock);
}

HANDLER(slow_unlock) {
    anchor_at(self, pc, fp);
    monitor_exit(self, handle_of(&fp[pc->r[0]]));
    CARRY_ON(unlock);
}

/* The answer is remembered only while no other class can come to have the same index. */
static bool test_and_remember(const struct op *pc, union value *fp, unsigned position) {
    const struct object *object = ref_decode(fp[pc->r[position]].ref);
    const struct class *class = object_class(object);
    bool answer = class_is_subtype(class, pc->class);
    if (pc->k == 0 && class_outlives(class, frame_header(fp)->code->method->holder))
        __atomic_store_n(&((struct op *)pc)->k, (int32_t)(2 * object_class_index(object) + answer), __ATOMIC_RELAXED);
    return answer;
}

HANDLER(slow_cast_other) {
    if (!test_and_remember(pc, fp, 0))
        GO(slow_cast, pc, fp, self, last);
    CARRY_ON(cast_other);
}

HANDLER(slow_is_other) {
    CARRY_ON_WITH(is_other, test_and_remember(pc, fp, 1));
}

HANDLER(slow_store_ref) {
    struct object *array = ref_decode(fp[pc->r[0]].ref), *value = ref_decode(fp[pc->r[2]].ref);
    if (value != NULL && !class_is_subtype(object_class(value), object_class(array)->component))
        GO(slow_array_store, pc, fp, self, last);
    array_store_ref(&self->mutator, array, (uint32_t)fp[pc->r[1]].i, value);
    CARRY_ON(store_ref);
}

HANDLER(slow_put_ref) {
    field_store_ref(&self->mutator, ref_decode(fp[pc->r[0]].ref), (uint32_t)pc->k, ref_decode(fp[pc->r[1]].ref));
    CARRY_ON(put_ref);
}

HANDLER(slow_put_volatile) {
    value_store(&self->mutator, ref_decode(fp[pc->r[0]].ref), (uint32_t)pc->k >> VOLATILE_TYPE_BITS,
                pc->k & ((1 << VOLATILE_TYPE_BITS) - 1), fp[pc->r[1]]);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    CARRY_ON(put_volatile);
}

/* Only the head of a loop or a method has a reference map to stop with. Elsewhere the thread runs on to one. */
HANDLER(slow_poll) {
    const struct code *code = frame_header(fp)->code;
    if (__atomic_load_n(&self->poll_limit, __ATOMIC_RELAXED) == NULL &&
        (const char *)code->instructions + code_site_at(code, (const char *)pc)->offset_bytes == (const char *)pc) {
        self->stack.anchor = (struct frame_anchor){fp, (const char *)pc};
        thread_poll(self);
        if (exception_pending(self))
            GO(slow_unwind, pc, fp, self, 0);
    }
    GO(op_handler(pc), pc, fp, self, last);
}
