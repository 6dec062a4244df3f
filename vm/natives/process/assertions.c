/* The -ea and -da switches. A class's own switch wins, then its closest package's, then the default; among equals, the
 * last one given. */
#include "vm/base/vector.h"
#include "vm/heap/access.h"
#include "vm/loader/loading/load.h"
#include "vm/natives/entry.h"
#include "vm/natives/process/settings.h"
#include "vm/runtime/strings.h"

struct assertion_switch {
    char *name; /* with dots; "" is the unnamed package */
    bool is_enabled;
};
typedef VECTOR(struct assertion_switch) switch_list;

static switch_list classes, packages;
static bool user_default, system_default;

void assertions_switch(const char *target, bool is_enabled) {
    static const char suffix[] = "...";
    size_t length = strlen(target), suffix_length = strlen(suffix);
    if (length == 0)
        user_default = is_enabled;
    else if (length >= suffix_length && strcmp(target + length - suffix_length, suffix) == 0)
        VECTOR_PUSH(&packages,
                    (struct assertion_switch){text_format("%.*s", (int)(length - suffix_length), target), is_enabled});
    else
        VECTOR_PUSH(&classes, (struct assertion_switch){text_format("%s", target), is_enabled});
}

void assertions_switch_system(bool is_enabled) {
    system_default = is_enabled;
}

static const struct assertion_switch *find(const switch_list *list, const char *name, size_t length) {
    for (size_t i = list->count; i-- > 0;)
        if (strlen(list->items[i].name) == length && strncmp(list->items[i].name, name, length) == 0)
            return &list->items[i];
    return NULL;
}

JVM_EXPORT(jboolean, JVM_DesiredAssertionStatus, JNIEnv *env, __attribute__((unused)) jclass unused, jclass mirror) {
    VM_ENTRY(env);
    const struct class *class = jni_class(self, mirror);
    if (class->file == NULL)
        return false;
    const char *name = class->external_name;
    const struct assertion_switch *found = find(&classes, name, strlen(name));
    if (found == NULL && strchr(name, '.') == NULL)
        found = find(&packages, "", 0);
    for (size_t length = strlen(name); found == NULL && length > 0; length--)
        if (name[length] == '.')
            found = find(&packages, name, length);
    if (found != NULL)
        return found->is_enabled;
    return class->loader == boot_loader() ? system_default : user_default;
}

static bool store_switches(struct thread *self, struct handle directives, const switch_list *list, size_t names_offset,
                           size_t states_offset) {
    HANDLE_SCOPE(scope, &self->handles);
    struct class *array_class = class_array_of(self, known.string_class);
    if (array_class == NULL)
        return false;
    struct handle names = handle_new(&scope, array_new(self, array_class, (int32_t)list->count));
    for (size_t i = 0; i < list->count && !exception_pending(self); i++) {
        struct object *name = string_from_utf8(self, list->items[i].name);
        array_store_ref(&self->mutator, handle_get(names), i, name);
    }
    struct object *states =
        exception_pending(self) ? NULL : array_new(self, known.arrays[TYPE_BOOLEAN], (int32_t)list->count);
    if (states == NULL)
        return false;
    uint8_t *elements = array_elements(layout_of(layout_table, states), states);
    for (size_t i = 0; i < list->count; i++)
        elements[i] = list->items[i].is_enabled;
    field_store_ref(&self->mutator, handle_get(directives), names_offset, handle_get(names));
    field_store_ref(&self->mutator, handle_get(directives), states_offset, states);
    return true;
}

JVM_EXPORT(jobject, JVM_AssertionStatusDirectives, JNIEnv *env, __attribute__((unused)) jclass unused) {
    VM_ENTRY(env);
    jobject result = local_ref(self, instance_new(self, known.assertions_class));
    struct handle directives = jni_handle(self, result);
    if (result == NULL ||
        !store_switches(self, directives, &classes, known.assertions_classes_offset,
                        known.assertions_class_enabled_offset) ||
        !store_switches(self, directives, &packages, known.assertions_packages_offset,
                        known.assertions_package_enabled_offset))
        return NULL;
    FIELD_AT(uint8_t, handle_get(directives), known.assertions_by_default_offset) = user_default;
    return result;
}
