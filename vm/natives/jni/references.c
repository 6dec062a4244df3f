/* JNI: local, global and weak global references. */
#include "vm/natives/jni/functions.h"

static jobject new_local_ref(JNIEnv *env, jobject reference) {
    VM_ENTRY(env);
    return local_ref(self, jni_object(self, reference));
}

static void delete_local_ref(JNIEnv *env, jobject reference) {
    VM_ENTRY(env);
    local_delete(self, reference);
}

static jint ensure_local_capacity(JNIEnv *env, jint capacity) {
    JNI_ENTRY(env);
    if (capacity < 0)
        return JNI_ERR;
    if (handles_reserve(&self->handles, (size_t)capacity))
        return JNI_OK;
    throw_new(self, EXC_OUT_OF_MEMORY, "no room for that many JNI local references");
    return JNI_ERR;
}

static jint push_local_frame(JNIEnv *env, jint capacity) {
    if (ensure_local_capacity(env, capacity) != JNI_OK)
        return JNI_ERR;
    locals_push_frame(env_thread(env));
    return JNI_OK;
}

static jobject pop_local_frame(JNIEnv *env, jobject result) {
    VM_ENTRY(env);
    struct object *object = jni_object(self, result);
    locals_pop_frame(self);
    return local_ref(self, object);
}

static jobject new_global_ref(JNIEnv *env, jobject reference) {
    VM_ENTRY(env);
    struct object *object = jni_object(self, reference);
    return object == NULL ? NULL : (jobject)root_new(ROOT_STRONG, object);
}

static jweak new_weak_global_ref(JNIEnv *env, jobject reference) {
    VM_ENTRY(env);
    struct object *object = jni_object(self, reference);
    return object == NULL ? NULL : (jweak)((char *)root_new(ROOT_WEAK, object) + JNI_WEAK_TAG);
}

/* Weak or strong. Libraries also pass a local reference by mistake, which HotSpot lets them do. */
static void delete_global_ref(JNIEnv *env, jobject reference) {
    VM_ENTRY(env);
    if (reference != NULL && !local_is_of(self, reference))
        root_free((narrow_ref *)((uintptr_t)reference & ~(uintptr_t)JNI_WEAK_TAG));
}

/* Only for comparing, so that asking whether a weak reference is cleared does not keep its object alive. */
static const struct object *peek(jobject reference) {
    return handle_get((struct handle){(narrow_ref *)((uintptr_t)reference & ~(uintptr_t)JNI_WEAK_TAG)});
}

static jboolean is_same_object(JNIEnv *env, jobject left, jobject right) {
    VM_ENTRY(env);
    return peek(left) == peek(right);
}

static jobjectRefType get_object_ref_type(JNIEnv *env, jobject reference) {
    if (reference == NULL)
        return JNIInvalidRefType;
    if ((uintptr_t)reference & JNI_WEAK_TAG)
        return JNIWeakGlobalRefType;
    return local_is_of(env_thread(env), reference) ? JNILocalRefType : JNIGlobalRefType;
}

void jni_add_references(struct JNINativeInterface_ *table) {
    table->NewLocalRef = new_local_ref;
    table->DeleteLocalRef = delete_local_ref;
    table->EnsureLocalCapacity = ensure_local_capacity;
    table->PushLocalFrame = push_local_frame;
    table->PopLocalFrame = pop_local_frame;
    table->NewGlobalRef = new_global_ref;
    table->DeleteGlobalRef = delete_global_ref;
    table->NewWeakGlobalRef = new_weak_global_ref;
    table->DeleteWeakGlobalRef = delete_global_ref;
    table->IsSameObject = is_same_object;
    table->GetObjectRefType = get_object_ref_type;
}
