/* The JVM_ functions that find and define classes. */
#include "vm/loader/linking/link.h"
#include "vm/loader/loading/class_log.h"
#include "vm/loader/loading/describe.h"
#include "vm/loader/loading/load.h"
#include "vm/loader/options.h"
#include "vm/loader/resolving/access_control.h"
#include "vm/natives/entry.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/strings.h"

/* As in java.lang.invoke.MethodHandleNatives.Constants. */
enum { NESTMATE_CLASS = 1, HIDDEN_CLASS = 2, STRONG_LOADER_LINK = 4, ACCESS_VM_ANNOTATIONS = 8 };

static struct loader *jni_loader(struct thread *thread, jobject loader) {
    return loader_of(&thread->mutator, jni_object(thread, loader));
}

JVM_EXPORT(jclass, JVM_FindClassFromBootLoader, JNIEnv *env, const char *name) {
    VM_ENTRY(env);
    if (name == NULL)
        return NULL;
    SCOPED_SYMBOL symbol = symbol_of(name);
    struct class *class = class_load_boot_if_present(self, symbol);
    class_log("Seeking", symbol, " in loader 'bootstrap' (%s there)", class != NULL ? "found" : "not found");
    return local_mirror(self, class);
}

JVM_EXPORT(jclass, JVM_FindClassFromCaller, JNIEnv *env, const char *name, jboolean initialize, jobject loader,
           jclass caller) {
    VM_ENTRY(env);
    SCOPED_SYMBOL symbol = symbol_of(name);
    struct class *class = class_for_name(self, jni_loader(self, loader), symbol);
    if (class == NULL)
        return NULL;
    if (caller != NULL && loader != NULL && !class_check_package_access(self, jni_class(self, caller), class))
        return NULL;
    return !initialize || class_initialize(self, class) ? local_mirror(self, class) : NULL;
}

JVM_EXPORT(jclass, JVM_FindLoadedClass, JNIEnv *env, jobject loader, jstring name) {
    VM_ENTRY(env);
    if (name == NULL)
        return NULL;
    SCOPED_SYMBOL symbol = name_from_string(&self->mutator, jni_object(self, name));
    struct loader *asked = jni_loader(self, loader);
    struct class *class = class_find_loaded(asked, symbol);
    if (class_log_wants(symbol)) {
        SCOPED_FREE char *description = loader_describe(&self->mutator, asked);
        class_log("Seeking", symbol, " in loader %s (%s there)", description, class != NULL ? "loaded" : "not loaded");
    }
    return local_mirror(self, class);
}

JVM_EXPORT(jclass, JVM_FindPrimitiveClass, JNIEnv *env, const char *name) {
    VM_ENTRY(env);
    for (enum type type = TYPE_BOOLEAN; type < TYPE_LIMIT; type++)
        if (type != TYPE_REF && strcmp(type_name(type), name) == 0)
            return local_mirror(self, known.primitives[type]);
    throw_new(self, EXC_CLASS_NOT_FOUND, "%s", name);
    return NULL;
}

JVM_EXPORT(jclass, JVM_DefineClassWithSource, JNIEnv *env, const char *name, jobject loader, const jbyte *bytes,
           jsize length, jobject domain, const char *source) {
    VM_ENTRY(env);
    struct definition definition = {.loader = jni_loader(self, loader),
                                    .name = name,
                                    .bytes = (const uint8_t *)bytes,
                                    .length_bytes = (size_t)length,
                                    .source = source != NULL ? source : "__JVM_DefineClass__",
                                    .protection_domain = jni_handle(self, domain)};
    return local_mirror(self, class_define(self, &definition));
}

JVM_EXPORT(jclass, JVM_LookupDefineClass, JNIEnv *env, jclass lookup, const char *name, const jbyte *bytes,
           jsize length, jobject domain, jboolean initialize, int flags, jobject class_data) {
    VM_ENTRY(env);
    struct class *lookup_class = jni_class(self, lookup);
    struct class *host = flags & NESTMATE_CLASS ? class_nest_host(self, lookup_class) : NULL;
    if (exception_pending(self))
        return NULL;
    struct definition definition = {.loader = lookup_class->loader,
                                    .name = name,
                                    .bytes = (const uint8_t *)bytes,
                                    .length_bytes = (size_t)length,
                                    .source = (host != NULL ? host : lookup_class)->external_name,
                                    .protection_domain = jni_handle(self, domain),
                                    .class_data = jni_handle(self, class_data),
                                    .is_hidden = flags & HIDDEN_CLASS,
                                    .dies_with_loader = flags & STRONG_LOADER_LINK,
                                    .is_privileged = flags & ACCESS_VM_ANNOTATIONS,
                                    .nest_host = host};
    struct class *class = class_define(self, &definition);
    jclass result = local_mirror(self, class);
    if (class == NULL)
        return NULL;
    if ((!definition.is_hidden || host != NULL) && !classes_share_package(class, lookup_class)) {
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "Lookup class and defined class are in different packages");
        return NULL;
    }
    return (initialize ? class_initialize(self, class) : class_link(self, class)) ? result : NULL;
}

JVM_EXPORT(jboolean, JVM_IsPreviewEnabled, void) {
    return loader_options.enable_preview;
}

JVM_EXPORT(jboolean, JVM_IsFinalizationEnabled, __attribute__((unused)) JNIEnv *env) {
    return !loader_options.ignores_finalizers;
}
