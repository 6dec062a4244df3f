/* Method.invoke and Constructor.newInstance. The class library has checked access. */
#include "vm/loader/call_sites/member_objects.h"
#include "vm/loader/linking/link.h"
#include "vm/loader/resolving/resolve.h"
#include "vm/natives/binding.h"
#include "vm/natives/entry.h"
#include "vm/natives/reflect/members.h"
#include "vm/natives/reflect/widening.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exceptions.h"

static void wrap_exception(struct thread *self) {
    HANDLE_SCOPE(scope, &self->handles);
    struct handle cause = handle_new(&scope, exception_take(self));
    struct handle wrapper = handle_new(&scope, known_instance_new(self, &known.invocation_target_class));
    if (!exception_pending(self))
        CALL(self, known.invocation_target_init_method, handle_value(wrapper), handle_value(cause));
    if (!exception_pending(self))
        throw_object(self, handle_get(wrapper));
}

/* The references are raw: it reaches a safepoint only to throw. */
static bool unpack_arguments(struct thread *self, struct object *types, struct object *boxed, union value *values) {
    uint32_t count = array_length(types);
    if (count != (boxed == NULL ? 0 : array_length(boxed))) {
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "wrong number of arguments");
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const struct class *type = mirror_class(array_load_ref(&self->mutator, types, i));
        struct object *argument = array_load_ref(&self->mutator, boxed, i);
        if (type->type != TYPE_REF) {
            if (!value_unbox(self, argument, type->type, &values[i]))
                return false;
        } else if (argument == NULL || class_is_subtype(object_class(argument), type)) {
            values[i] = value_object(argument);
        } else {
            throw_new(self, EXC_ILLEGAL_ARGUMENT, "argument type mismatch");
            return false;
        }
    }
    return true;
}

static union value call_unpacked(struct thread *self, struct method *method, struct handle executable,
                                 struct handle receiver, struct handle boxed) {
    union value values[method->argument_count + 1];
    values[0] = handle_value(receiver);
    struct object *types = reflected_parameter_types(&self->mutator, handle_get(executable));
    if (!unpack_arguments(self, types, handle_get(boxed), method->access & ACC_STATIC ? values : values + 1))
        return VALUE_VOID;
    union value result = call_method(self, method, values);
    if (exception_pending(self))
        wrap_exception(self);
    return result;
}

static struct method *select_on(struct thread *self, struct handle receiver, struct method *declared) {
    if (handle_get(receiver) == NULL) {
        throw_plain(self, EXC_NULL_POINTER);
        return NULL;
    }
    struct class *class = object_class(handle_get(receiver));
    if (!class_is_subtype(class, declared->holder)) {
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "object is not an instance of declaring class");
        return NULL;
    }
    struct method *selected = declared->vtable_index == VTABLE_DIRECT ? declared : method_select(self, class, declared);
    if (selected == NULL)
        wrap_exception(self);
    return selected;
}

static bool ensure_initialized(struct thread *self, struct class *class) {
    return class_is_initialized(class) || class_initialize(self, class);
}

static struct object *invoke(struct thread *self, struct handle executable, struct handle receiver,
                             struct handle boxed) {
    struct method *method = reflected_method(&self->mutator, handle_get(executable));
    if (!ensure_initialized(self, method->holder))
        return NULL;
    if (!(method->access & ACC_STATIC))
        method = select_on(self, receiver, method);
    if (method == NULL)
        return NULL;
    union value result = call_unpacked(self, method, executable, receiver, boxed);
    if (exception_pending(self) || method->result_type == TYPE_VOID)
        return NULL;
    return method->result_type == TYPE_REF ? ref_decode(result.ref) : box_new(self, method->result_type, result);
}

static struct object *construct(struct thread *self, struct handle executable, struct handle boxed) {
    struct method *constructor = reflected_method(&self->mutator, handle_get(executable));
    struct class *class = constructor->holder;
    if (!ensure_initialized(self, class))
        return NULL;
    if ((class->access & ACC_ABSTRACT) || class == known.class_class) {
        throw_new(self, EXC_INSTANTIATION, "%s", class->external_name);
        return NULL;
    }
    HANDLE_SCOPE(scope, &self->handles);
    struct handle object = handle_new(&scope, instance_new(self, class));
    if (!exception_pending(self))
        call_unpacked(self, constructor, executable, object, boxed);
    return exception_pending(self) ? NULL : handle_get(object);
}

JVM_EXPORT(jobject, JVM_InvokeMethod, JNIEnv *env, jobject method, jobject receiver, jobjectArray boxed) {
    VM_ENTRY(env);
    return local_ref(self, invoke(self, jni_handle(self, method), jni_handle(self, receiver), jni_handle(self, boxed)));
}

JVM_EXPORT(jobject, JVM_NewInstanceFromConstructor, JNIEnv *env, jobject constructor, jobjectArray boxed) {
    VM_ENTRY(env);
    return local_ref(self, construct(self, jni_handle(self, constructor), jni_handle(self, boxed)));
}

BUILTIN(invoke) {
    return value_object(invoke(self, handle_of(&arguments[0]), handle_of(&arguments[1]), handle_of(&arguments[2])));
}

BUILTIN(construct) {
    return value_object(construct(self, handle_of(&arguments[0]), handle_of(&arguments[1])));
}
