/* The signature-polymorphic methods. */
#include "vm/loader/call_sites/linkers.h"

#include "vm/base/map.h"
#include "vm/base/memory.h"
#include "vm/library/known.h"
#include "vm/loader/call_sites/synthetic.h"

#include <pthread.h>

static const char *const linker_names[] = {
    [LINKER_INVOKE_BASIC] = "invokeBasic", [LINKER_STATIC] = "linkToStatic",       [LINKER_SPECIAL] = "linkToSpecial",
    [LINKER_VIRTUAL] = "linkToVirtual",    [LINKER_INTERFACE] = "linkToInterface",
};

static pthread_mutex_t linkers_lock = PTHREAD_MUTEX_INITIALIZER;
static struct map linkers[COUNT_OF(linker_names)]; /* by basic descriptor; guarded by `linkers_lock` */

static bool starts_with(const struct symbol *name, const char *prefix) {
    return strncmp(name->text, prefix, strlen(prefix)) == 0;
}

static bool is_among(const char *text, const char *const *names) {
    while (*names != NULL && strcmp(text, *names) != 0)
        names++;
    return *names != NULL;
}

/* The question comes before VarHandle is loaded, so its methods cannot answer it. */
static bool is_access_mode(const char *name) {
    static const char *const modes[] = {"get",
                                        "set",
                                        "getVolatile",
                                        "setVolatile",
                                        "getAcquire",
                                        "setRelease",
                                        "getOpaque",
                                        "setOpaque",
                                        "compareAndSet",
                                        "compareAndExchange",
                                        "compareAndExchangeAcquire",
                                        "compareAndExchangeRelease",
                                        "weakCompareAndSetPlain",
                                        "weakCompareAndSet",
                                        "weakCompareAndSetAcquire",
                                        "weakCompareAndSetRelease",
                                        "getAndSet",
                                        "getAndSetAcquire",
                                        "getAndSetRelease",
                                        "getAndAdd",
                                        "getAndAddAcquire",
                                        "getAndAddRelease",
                                        "getAndBitwiseOr",
                                        "getAndBitwiseOrAcquire",
                                        "getAndBitwiseOrRelease",
                                        "getAndBitwiseAnd",
                                        "getAndBitwiseAndAcquire",
                                        "getAndBitwiseAndRelease",
                                        "getAndBitwiseXor",
                                        "getAndBitwiseXorAcquire",
                                        "getAndBitwiseXorRelease",
                                        NULL};
    return is_among(name, modes);
}

bool name_is_polymorphic(const struct symbol *class_name, const struct symbol *name) {
    static const char *const invokers[] = {"invoke", "invokeExact", NULL};
    if (!starts_with(class_name, "java/lang/invoke/"))
        return false;
    if (strcmp(class_name->text, "java/lang/invoke/VarHandle") == 0)
        return is_access_mode(name->text);
    return strcmp(class_name->text, "java/lang/invoke/MethodHandle") == 0 &&
           (is_among(name->text, invokers) || linker_named(name) != LINKER_NONE);
}

enum linker linker_named(const struct symbol *name) {
    for (enum linker linker = LINKER_INVOKE_BASIC; linker < COUNT_OF(linker_names); linker++)
        if (strcmp(name->text, linker_names[linker]) == 0)
            return linker;
    return LINKER_NONE;
}

static const char *basic_type(char letter) {
    switch (type_of_letter(letter)) {
    case TYPE_REF:
        return "Ljava/lang/Object;";
    case TYPE_LONG:
        return "J";
    case TYPE_FLOAT:
        return "F";
    case TYPE_DOUBLE:
        return "D";
    case TYPE_VOID:
        return "V";
    default:
        return "I";
    }
}

static const struct symbol *basic_descriptor(const struct symbol *descriptor) {
    SCOPED_FREE char *text = memory_new(descriptor->length * strlen(basic_type('L')));
    char *end = stpcpy(text, "(");
    const char *p = descriptor->text + 1;
    for (; *p != ')'; p = descriptor_skip(p))
        end = stpcpy(end, basic_type(*p));
    stpcpy(stpcpy(end, ")"), basic_type(p[1]));
    return symbol_of(text);
}

static struct method *linker_new(enum linker linker, const struct symbol *descriptor) {
    uint16_t access = linker == LINKER_INVOKE_BASIC ? 0 : ACC_STATIC;
    struct method *method = synthetic_native_new(known.method_handle_class, symbol_of(linker_names[linker]),
                                                 symbol_retain(descriptor), access);
    method->linker = linker;
    return method;
}

struct method *linker_method(enum linker linker, const struct symbol *descriptor) {
    SCOPED_SYMBOL basic = basic_descriptor(descriptor);
    pthread_mutex_lock(&linkers_lock);
    struct method *method = map_get(&linkers[linker], basic);
    if (method == NULL) {
        method = linker_new(linker, basic);
        map_put(&linkers[linker], basic, method);
    }
    pthread_mutex_unlock(&linkers_lock);
    return method;
}
