/* JNI: calling methods and constructors. The ninety-odd functions differ only in how they choose the method, take
 * their arguments and type their result. */
#include "vm/natives/jni/functions.h"

#include "vm/base/memory.h"
#include "vm/loader/resolving/resolve.h"
#include "vm/natives/instances.h"
#include "vm/runtime/call.h"

enum dispatch { DISPATCH_VIRTUAL, DISPATCH_EXACT, DISPATCH_STATIC };

/* One of the two. */
struct argument_source {
    va_list *list;
    const jvalue *array;
};

/* C has promoted the narrow types and float. */
ALWAYS_INLINE jvalue next_in_list(va_list *list, enum type type) {
    switch (type) {
    case TYPE_REF:
        return (jvalue){.l = va_arg(*list, jobject)};
    case TYPE_LONG:
        return (jvalue){.j = va_arg(*list, jlong)};
    case TYPE_FLOAT:
        return (jvalue){.f = (jfloat)va_arg(*list, jdouble)};
    case TYPE_DOUBLE:
        return (jvalue){.d = va_arg(*list, jdouble)};
    default:
        return (jvalue){.i = va_arg(*list, jint)};
    }
}

/* NULL when it has thrown. */
static struct method *choose(struct thread *self, enum dispatch dispatch, jobject receiver, struct method *method) {
    if (dispatch == DISPATCH_STATIC)
        return method;
    struct object *object = jni_object(self, receiver);
    if (object == NULL) {
        throw_plain(self, EXC_NULL_POINTER);
        return NULL;
    }
    if (dispatch == DISPATCH_VIRTUAL && method->vtable_index != VTABLE_DIRECT)
        return method_select(self, object_class(object), method);
    if (method->access & ACC_ABSTRACT) {
        SCOPED_FREE char *name = method_source_name(method);
        throw_new(self, EXC_ABSTRACT_METHOD, "%s", name);
        return NULL;
    }
    return method;
}

static union value invoke(struct thread *self, enum dispatch dispatch, jobject receiver, jmethodID id,
                          struct argument_source source) {
    struct method *method = choose(self, dispatch, receiver, (struct method *)id);
    if (method == NULL)
        return VALUE_VOID;
    union value arguments[method->argument_count + 1];
    unsigned count = 0;
    if (!(method->access & ACC_STATIC))
        arguments[count++] = value_object(jni_object(self, receiver));
    for (; count < method->argument_count; count++) {
        enum type type = method->argument_types[count];
        jvalue argument = source.list != NULL ? next_in_list(source.list, type) : *source.array++;
        arguments[count] = jni_value(self, type, argument);
    }
    return call_method(self, method, arguments);
}

/* A narrow result is in the low bits of `i`, and so of the member of its own type. */
static jvalue call(JNIEnv *env, enum dispatch dispatch, jobject receiver, jmethodID id, struct argument_source source) {
    JNI_ENTRY(env);
    union value result = invoke(self, dispatch, receiver, id, source);
    if (((struct method *)id)->result_type == TYPE_REF)
        return (jvalue){.l = local_ref(self, ref_decode(result.ref))};
    return (jvalue){.j = result.j};
}

static jobject alloc_object(JNIEnv *env, jclass class) {
    JNI_ENTRY(env);
    return local_ref(self, instance_new_unconstructed(self, jni_class(self, class)));
}

static jvalue construct(JNIEnv *env, jclass class, jmethodID id, struct argument_source source) {
    JNI_ENTRY(env);
    jobject object = local_ref(self, instance_new_unconstructed(self, jni_class(self, class)));
    if (object != NULL)
        invoke(self, DISPATCH_EXACT, object, id, source);
    if (!exception_pending(self))
        return (jvalue){.l = object};
    local_delete(self, object);
    return (jvalue){.l = NULL};
}

#define UNWRAP(...) __VA_ARGS__

/* The three forms of one function. `expression` makes a jvalue from `source`, and `finish` returns that `result`. */
#define DEFINE_FORMS(name, type, parameters, expression, finish)                             \
    static type name##A(JNIEnv *env, UNWRAP parameters, jmethodID id, const jvalue *array) { \
        struct argument_source source = {.array = array};                                    \
        jvalue result = expression;                                                          \
        finish;                                                                              \
    }                                                                                        \
    static type name##V(JNIEnv *env, UNWRAP parameters, jmethodID id, va_list given) {       \
        va_list list;                                                                        \
        va_copy(list, given);                                                                \
        struct argument_source source = {.list = &list};                                     \
        jvalue result = expression;                                                          \
        va_end(list);                                                                        \
        finish;                                                                              \
    }                                                                                        \
    static type name(JNIEnv *env, UNWRAP parameters, jmethodID id, ...) {                    \
        va_list list;                                                                        \
        va_start(list, id);                                                                  \
        struct argument_source source = {.list = &list};                                     \
        jvalue result = expression;                                                          \
        va_end(list);                                                                        \
        finish;                                                                              \
    }

#define DEFINE_CALLS(Name, type, finish)                                                                          \
    DEFINE_FORMS(Call##Name##Method, type, (jobject receiver), call(env, DISPATCH_VIRTUAL, receiver, id, source), \
                 finish)                                                                                          \
    DEFINE_FORMS(CallNonvirtual##Name##Method, type, (jobject receiver, __attribute__((unused)) jclass class),    \
                 call(env, DISPATCH_EXACT, receiver, id, source), finish)                                         \
    DEFINE_FORMS(CallStatic##Name##Method, type, (jclass class), call(env, DISPATCH_STATIC, class, id, source), finish)

#define DEFINE_PRIMITIVE_CALLS(Name, type, kind, member) DEFINE_CALLS(Name, type, return (type)result.member)

JNI_PRIMITIVES(DEFINE_PRIMITIVE_CALLS)
DEFINE_CALLS(Object, jobject, return result.l)
DEFINE_CALLS(Void, void, (void)result)
DEFINE_FORMS(NewObject, jobject, (jclass class), construct(env, class, id, source), return result.l)

#define ADD_FORMS(name) table->name = name, table->name##V = name##V, table->name##A = name##A
#define ADD_CALLS(Name, ...)                 \
    ADD_FORMS(Call##Name##Method);           \
    ADD_FORMS(CallNonvirtual##Name##Method); \
    ADD_FORMS(CallStatic##Name##Method);

void jni_add_calls(struct JNINativeInterface_ *table) {
    JNI_PRIMITIVES(ADD_CALLS)
    ADD_CALLS(Object)
    ADD_CALLS(Void)
    ADD_FORMS(NewObject);
    table->AllocObject = alloc_object;
}
