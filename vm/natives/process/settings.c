/* System properties and the VM's arguments. */
#include "vm/natives/process/settings.h"

#include "vm/base/vector.h"
#include "vm/heap/access.h"
#include "vm/loader/loading/load.h"
#include "vm/natives/entry.h"
#include "vm/runtime/strings.h"

#include <dlfcn.h>
#include <stdio.h>

typedef VECTOR(char *) text_list;

const char *vm_jdk_version;

static text_list properties; /* key, value, key, value */
static text_list arguments;

static char **value_of(const char *key) {
    for (size_t i = 0; i < properties.count; i += 2)
        if (strcmp(properties.items[i], key) == 0)
            return &properties.items[i + 1];
    return NULL;
}

void property_set(const char *key, const char *value) {
    char **known_value = value_of(key), *copy = text_format("%s", value);
    if (known_value == NULL) {
        VECTOR_PUSH(&properties, text_format("%s", key));
        VECTOR_PUSH(&properties, copy);
    } else {
        free(*known_value);
        *known_value = copy;
    }
}

const char *property_get(const char *key) {
    char **value = value_of(key);
    return value == NULL ? NULL : *value;
}

void vm_argument_add(const char *argument) {
    VECTOR_PUSH(&arguments, text_format("%s", argument));
}

char *vm_arguments_text(void) {
    char *text = NULL;
    FILE *out = open_memstream(&text, &(size_t){0});
    CHECK(out != NULL);
    for (size_t i = 0; i < arguments.count; i++)
        fprintf(out, i == 0 ? "%s" : " %s", arguments.items[i]);
    fclose(out);
    return text;
}

/* libjava knows the platform's encoding. The result stays in a local reference. */
static struct object *string_from_platform(struct thread *self, const char *text) {
    void *libjava = dlopen("libjava.so", RTLD_LAZY | RTLD_NOLOAD);
    jstring (*decode)(JNIEnv *, const char *) = dlsym(libjava, "JNU_NewStringPlatform");
    CHECK(decode != NULL);
    thread_enter_safe(self);
    jstring string = decode(thread_env(self), text);
    thread_leave_safe(self);
    return jni_object(self, string);
}

static bool is_ascii(const char *text) {
    while (*text > 0)
        text++;
    return *text == '\0';
}

static jobjectArray string_array_from(JNIEnv *env, const text_list *texts) {
    VM_ENTRY(env);
    struct class *array_class = class_array_of(self, known.string_class);
    jobjectArray array =
        array_class == NULL ? NULL : local_ref(self, array_new(self, array_class, (int32_t)texts->count));
    for (size_t i = 0; i < texts->count && !exception_pending(self); i++) {
        const char *text = texts->items[i];
        struct object *string = is_ascii(text) ? string_from_utf8(self, text) : string_from_platform(self, text);
        array_store_ref(&self->mutator, jni_object(self, array), i, string);
    }
    return exception_pending(self) ? NULL : array;
}

JVM_EXPORT(jobjectArray, JVM_GetProperties, JNIEnv *env) {
    return string_array_from(env, &properties);
}

JVM_EXPORT(jobjectArray, JVM_GetVmArguments, JNIEnv *env) {
    return string_array_from(env, &arguments);
}
