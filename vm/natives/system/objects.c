/* The native methods of Object, and those of System, String, Float and Double that work on objects and bits. */
#include "vm/natives/binding.h"
#include "vm/natives/entry.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/monitor.h"
#include "vm/runtime/strings.h"

static int32_t hash_or_zero(struct object *object) {
    return object == NULL ? 0 : object_identity_hash(object);
}

BUILTIN(identity_hash) {
    return value_int(hash_or_zero(ref_decode(arguments[0].ref)));
}

JVM_EXPORT(jint, JVM_IHashCode, JNIEnv *env, jobject object) {
    VM_ENTRY(env);
    return hash_or_zero(jni_object(self, object));
}

BUILTIN(get_class) {
    return value_object(class_mirror(object_class(ref_decode(arguments[0].ref))));
}

BUILTIN(clone_object) {
    return value_object(object_clone(self, handle_of(&arguments[0])));
}

BUILTIN(wait_on) {
    monitor_wait_or_unmount(self, handle_of(&arguments[0]), arguments[1].j);
    return VALUE_VOID;
}

BUILTIN(notify_one) {
    monitor_notify(self, handle_of(&arguments[0]), false);
    return VALUE_VOID;
}

BUILTIN(notify_all) {
    monitor_notify(self, handle_of(&arguments[0]), true);
    return VALUE_VOID;
}

BUILTIN(copy_array) {
    array_copy(self, ref_decode(arguments[0].ref), arguments[1].i, ref_decode(arguments[2].ref), arguments[3].i,
               arguments[4].i);
    return VALUE_VOID;
}

JVM_EXPORT(void, JVM_ArrayCopy, JNIEnv *env, __attribute__((unused)) jclass system, jobject from, jint from_index,
           jobject to, jint to_index, jint count) {
    VM_ENTRY(env);
    array_copy(self, jni_object(self, from), from_index, jni_object(self, to), to_index, count);
}

BUILTIN(intern) {
    return value_object(string_intern(self, handle_of(&arguments[0])));
}

JVM_EXPORT(jstring, JVM_InternString, JNIEnv *env, jstring string) {
    VM_ENTRY(env);
    return string == NULL ? NULL : local_ref(self, string_intern(self, jni_handle(self, string)));
}

BUILTIN(same_bits) {
    return arguments[0];
}
