/* The boot loader's classes look in libjava first. Other libraries are loaded, and searched, by Java code. */
#include "vm/natives/lookup.h"

#include "vm/base/memory.h"
#include "vm/base/utf8.h"
#include "vm/loader/loading/load.h"
#include "vm/natives/process/children.h"
#include "vm/natives/process/window.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/strings.h"

#include <dlfcn.h>
#include <stdio.h>

enum { ESCAPE_BYTES = 6 }; /* "_0abcd" */

static void *libjava;

void lookup_initialize(const char *java_home) {
    SCOPED_FREE char *path = text_format("%s/lib/libjava.so", java_home);
    libjava = dlopen(path, RTLD_LAZY);
    if (libjava == NULL)
        refuse("cannot load the JDK's native library: %s", dlerror());
}

static bool is_alphanumeric(uint16_t unit) {
    return (unit >= 'a' && unit <= 'z') || (unit >= 'A' && unit <= 'Z') || (unit >= '0' && unit <= '9');
}

/* Returns the end of what it wrote. */
static char *mangle(char *out, const char *text, size_t length_bytes) {
    SCOPED_FREE uint16_t *units = memory_new((length_bytes + 1) * sizeof *units);
    size_t length = utf8_decode(text, length_bytes, units);
    *out = '\0';
    for (size_t i = 0; i < length; i++) {
        uint16_t unit = units[i];
        if (is_alphanumeric(unit))
            *out++ = (char)unit;
        else if (unit == '/')
            *out++ = '_';
        else if (unit == '_' || unit == ';' || unit == '[')
            out = stpcpy(out, unit == '_' ? "_1" : unit == ';' ? "_2" : "_3");
        else
            out += sprintf(out, "_0%04x", unit);
    }
    *out = '\0';
    return out;
}

/* For free(). Only the long name has the parameters' types. */
static char *mangled_name(const struct method *method, bool is_long) {
    const struct symbol *class_name = method->holder->name, *descriptor = method->descriptor;
    char *name = memory_new(sizeof "Java____" +
                            ESCAPE_BYTES * ((size_t)class_name->length + method->name->length + descriptor->length));
    char *end = mangle(stpcpy(name, "Java_"), class_name->text, class_name->length);
    end = mangle(stpcpy(end, "_"), method->name->text, method->name->length);
    if (is_long)
        mangle(stpcpy(end, "__"), descriptor->text + 1, descriptor_result(descriptor->text) - descriptor->text - 2);
    return name;
}

static void *find_through_loader(struct thread *self, const struct method *method, const char *name) {
    HANDLE_SCOPE(scope, &self->handles);
    struct handle symbol = handle_new(&scope, string_from_utf8(self, name));
    struct object *method_name = exception_pending(self) ? NULL : string_from_utf8(self, method->name->text);
    if (method_name == NULL)
        return NULL;
    const struct class *class = method->holder;
    return (void *)call_library(self, call_to_find_native(value_object(loader_object(class->loader)),
                                                          value_object(class_mirror(class)), handle_value(symbol),
                                                          value_object(method_name)))
        .j;
}

/* A part of a name that starts with 0 to 3 would read as an escape, and so name another method's function. */
static bool mangles_ambiguously(const char *text) {
    for (const char *next = text; *next != '\0'; next++)
        if (*next >= '0' && *next <= '3' && (next == text || next[-1] == '/'))
            return true;
    return false;
}

static void *find_function(struct thread *self, const struct method *method) {
    if (mangles_ambiguously(method->holder->name->text) || mangles_ambiguously(method->name->text))
        return NULL;
    struct loader *loader = method->holder->loader;
    SCOPED_FREE char *short_name = mangled_name(method, false);
    void *function = loader == boot_loader() ? dlsym(libjava, short_name) : NULL;
    if (function != NULL)
        return children_intercept(short_name, function);
    SCOPED_FREE char *long_name = mangled_name(method, true);
    if (loader == boot_loader())
        function = dlsym(libjava, long_name);
    if (function == NULL)
        function = find_through_loader(self, method, short_name);
    if (function == NULL && !exception_pending(self) && !mangles_ambiguously(method->descriptor->text))
        function = find_through_loader(self, method, long_name);
    return function;
}

void *lookup_jni_function(struct thread *self, struct method *method) {
    void *function = window_function_for(method);
    if (function == NULL)
        function = find_function(self, method);
    if (function == NULL && !exception_pending(self)) {
        SCOPED_FREE char *source_name = method_source_name(method);
        throw_new(self, EXC_UNSATISFIED_LINK, "'%s'", source_name);
    }
    return function;
}
