/* JNI: reading and writing fields. A static field lies in its class's mirror, so one function serves both kinds. */
#include "vm/natives/jni/functions.h"

#include "vm/heap/access.h"
#include "vm/heap/host.h"

ALWAYS_INLINE struct object *container(struct thread *thread, jobject reference, const struct field *field) {
    return field->access & ACC_STATIC ? class_mirror(field->holder) : jni_object(thread, reference);
}

/* A volatile store must not pass a later load. */
ALWAYS_INLINE void finish_store(const struct field *field) {
    if (field->access & ACC_VOLATILE)
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

/* Reads a primitive instance field while the thread stays safe, as the reader of a sequence lock does: objects move
 * only while the world is stopped or while `healing`, which is set in a pause. So the value is good if that was clear
 * and no stop began meanwhile. Where an object has just been stays
 * readable, but for verification. Acquire, all: each load must follow the one before. */
#define TRY_READ(type, reference, field, value)                                                                    \
    ({                                                                                                             \
        uint64_t stops = __atomic_load_n(&world_stop_count, __ATOMIC_ACQUIRE);                                     \
        struct object *object = peek(reference, field, stops);                                                     \
        object != NULL && (__atomic_load(&FIELD_AT(type, object, (field)->offset_bytes), value, __ATOMIC_ACQUIRE), \
                           __atomic_load_n(&world_stop_count, __ATOMIC_ACQUIRE) == stops);                         \
    })

ALWAYS_INLINE struct object *peek(jobject reference, const struct field *field, uint64_t stops) {
    if (__atomic_load_n(&world_is_stopping, __ATOMIC_ACQUIRE) || host.verifying || (field->access & ACC_STATIC) ||
        ((uintptr_t)reference & JNI_WEAK_TAG) || __atomic_load_n(&heap_barriers.healing, __ATOMIC_ACQUIRE))
        return NULL;
    narrow_ref ref = __atomic_load_n((narrow_ref *)reference, __ATOMIC_ACQUIRE);
    return __atomic_load_n(&world_stop_count, __ATOMIC_ACQUIRE) == stops ? ref_decode(ref) : NULL;
}

static jobject get_object(JNIEnv *env, jobject reference, jfieldID id) {
    VM_ENTRY(env);
    const struct field *field = (struct field *)id;
    return local_ref(self,
                     field_load_unknown_ref(&self->mutator, container(self, reference, field), field->offset_bytes));
}

static void set_object(JNIEnv *env, jobject reference, jfieldID id, jobject value) {
    VM_ENTRY(env);
    const struct field *field = (struct field *)id;
    field_store_ref(&self->mutator, container(self, reference, field), field->offset_bytes, jni_object(self, value));
    finish_store(field);
}

#define DEFINE_ACCESSORS(Name, type, kind, member)                                              \
    static type Get##Name(JNIEnv *env, jobject reference, jfieldID id) {                        \
        const struct field *field = (struct field *)id;                                         \
        type value;                                                                             \
        if (LIKELY(TRY_READ(type, reference, field, &value)))                                   \
            return value;                                                                       \
        VM_ENTRY(env);                                                                          \
        return FIELD_AT(volatile type, container(self, reference, field), field->offset_bytes); \
    }                                                                                           \
    static void Set##Name(JNIEnv *env, jobject reference, jfieldID id, type value) {            \
        VM_ENTRY(env);                                                                          \
        const struct field *field = (struct field *)id;                                         \
        FIELD_AT(volatile type, container(self, reference, field), field->offset_bytes) =       \
            kind == TYPE_BOOLEAN ? (type)((jint)value & 1) : value;                             \
        finish_store(field);                                                                    \
    }
JNI_PRIMITIVES(DEFINE_ACCESSORS)

#define ADD_ACCESSORS(Name, ...)                                         \
    table->Get##Name##Field = table->GetStatic##Name##Field = Get##Name; \
    table->Set##Name##Field = table->SetStatic##Name##Field = Set##Name;

void jni_add_fields(struct JNINativeInterface_ *table) {
    JNI_PRIMITIVES(ADD_ACCESSORS)
    table->GetObjectField = table->GetStaticObjectField = get_object;
    table->SetObjectField = table->SetStaticObjectField = set_object;
}
