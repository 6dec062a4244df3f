/* The signature-polymorphic methods. */
#include "vm/loader/call_sites/linkers.h"

#include "vm/base/map.h"
#include "vm/base/memory.h"
#include "vm/classfile/specified_names.h"
#include "vm/library/known.h"
#include "vm/loader/call_sites/synthetic.h"

#include <pthread.h>

static pthread_mutex_t linkers_lock = PTHREAD_MUTEX_INITIALIZER;
static struct map linkers[LINKER_LIMIT]; /* by basic descriptor; guarded by `linkers_lock` */

static const char *basic_type(char letter) {
    switch (type_of_letter(letter)) {
    case TYPE_REF:
        return OBJECT_TYPE;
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
    struct method *method = synthetic_native_new(known.method_handle_class, symbol_of(linker_name(linker)),
                                                 symbol_retain(descriptor), access);
    method->linker = linker == LINKER_NATIVE ? LINKER_NONE : linker;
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
