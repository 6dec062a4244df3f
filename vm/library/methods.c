#include "vm/library/methods.h"

#include "vm/base/fatal.h"
#include "vm/base/text.h"
#include "vm/library/known.h"
#include "vm/library/rows/natives.h"

#include <string.h>

/* `words` are separated by single spaces. */
static bool is_among(const struct symbol *name, const char *words) {
    for (const char *word = words; *word != '\0'; word += *word == ' ') {
        size_t length = strcspn(word, " ");
        if (length == name->length && memcmp(word, name->text, length) == 0)
            return true;
        word += length;
    }
    return false;
}

int native_row_of(const struct method *method) {
#define AS_ROW(function, ...) {__VA_ARGS__},
    static const struct {
        const char *class_name, *names;
        enum releases releases;
    } rows[] = {NATIVES(AS_ROW)};
    for (int i = 0; i < (int)COUNT_OF(rows); i++)
        if (strcmp(rows[i].class_name, method->holder->name->text) == 0 && release_is_among(rows[i].releases) &&
            is_among(method->name, rows[i].names))
            return i;
    return -1;
}

static const char *const linker_names[] = {
    [LINKER_INVOKE_BASIC] = "invokeBasic", [LINKER_STATIC] = "linkToStatic",       [LINKER_SPECIAL] = "linkToSpecial",
    [LINKER_VIRTUAL] = "linkToVirtual",    [LINKER_INTERFACE] = "linkToInterface", [LINKER_NATIVE] = "linkToNative",
};

static const char access_modes[] =
    "get set getVolatile setVolatile getAcquire setRelease getOpaque setOpaque "
    "compareAndSet compareAndExchange compareAndExchangeAcquire compareAndExchangeRelease "
    "weakCompareAndSetPlain weakCompareAndSet weakCompareAndSetAcquire weakCompareAndSetRelease "
    "getAndSet getAndSetAcquire getAndSetRelease getAndAdd getAndAddAcquire getAndAddRelease "
    "getAndBitwiseOr getAndBitwiseOrAcquire getAndBitwiseOrRelease "
    "getAndBitwiseAnd getAndBitwiseAndAcquire getAndBitwiseAndRelease "
    "getAndBitwiseXor getAndBitwiseXorAcquire getAndBitwiseXorRelease";

static bool is_named(const struct symbol *name, const char *text) {
    return name->length == strlen(text) && strcmp(name->text, text) == 0;
}

bool name_is_in_java_lang(const struct symbol *class_name) {
    return text_after(class_name->text, "java/lang/") != NULL;
}

bool name_is_polymorphic(const struct symbol *class_name, const struct symbol *name) {
    if (is_named(class_name, VAR_HANDLE_CLASS))
        return is_among(name, access_modes);
    return is_named(class_name, METHOD_HANDLE_CLASS) &&
           (is_among(name, "invoke invokeExact") || linker_named(name) != LINKER_NONE);
}

enum linker linker_named(const struct symbol *name) {
    for (enum linker linker = LINKER_INVOKE_BASIC; linker < COUNT_OF(linker_names); linker++)
        if (strcmp(name->text, linker_names[linker]) == 0)
            return linker;
    return LINKER_NONE;
}

const char *linker_name(enum linker linker) {
    ASSERT(linker != LINKER_NONE);
    return linker_names[linker];
}

bool method_is_privileged_call(const struct method *method) {
    return method->holder == known.access_controller_class && is_named(method->name, "executePrivileged");
}

bool method_binds_scoped_values(const struct method *method) {
    return (method->holder == known.thread_class || method->holder == known.scoped_value_carrier_class) &&
           is_named(method->name, "runWith");
}

bool method_is_native_arithmetic(const struct method *method) {
    return is_named(method->holder->name, "java/lang/StrictMath") && is_among(method->descriptor, "(D)D (DD)D");
}

bool method_is_volatile_access(const struct method *method) {
    return strstr(method->name->text, "Volatile") != NULL;
}

bool method_orders_access(const struct method *method) {
    const char *name = method->name->text;
    return method_is_volatile_access(method) || strstr(name, "Acquire") != NULL || strstr(name, "Release") != NULL ||
           strstr(name, "Opaque") != NULL;
}

bool method_needs_own_frame(const struct method *method) {
    return (method->holder == known.reference_class && is_named(method->name, "reachabilityFence")) ||
           method_is_privileged_call(method);
}

bool method_is_shorter_than_it_looks(const struct method *method) {
    return (method->holder == known.continuation_class && is_among(method->name, "run yield0")) ||
           (method->holder == known.vthread_class && is_among(method->name, "park parkNanos afterYield")) ||
           (method->holder == known.module_class && is_named(method->name, "ensureNativeAccess"));
}

bool method_is_go_between(const struct method *method) {
    return method == known.reflect_method_invoke_method || method_has_hint(method, HINT_LAMBDA_FORM) ||
           (known.method_accessor_class != NULL && class_is_subtype(method->holder, known.method_accessor_class));
}
