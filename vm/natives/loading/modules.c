/* The JVM_ functions that define modules and report the boot loader's packages. */
#include "vm/loader/loading/modules.h"

#include "vm/natives/entry.h"

JVM_EXPORT(void, JVM_DefineModule, JNIEnv *env, jobject module, jboolean is_open, jstring version, jstring location,
           jobjectArray packages) {
    VM_ENTRY(env);
    module_define(self, jni_handle(self, module), is_open, jni_handle(self, version), jni_handle(self, location),
                  jni_handle(self, packages));
}

JVM_EXPORT(void, JVM_SetBootLoaderUnnamedModule, JNIEnv *env, jobject module) {
    VM_ENTRY(env);
    module_set_boot_unnamed(self, jni_handle(self, module));
}

JVM_EXPORT(void, JVM_AddReadsModule, JNIEnv *env, jobject from, jobject to) {
    VM_ENTRY(env);
    module_add_reads(self, jni_handle(self, from), jni_handle(self, to));
}

JVM_EXPORT(void, JVM_AddModuleExports, JNIEnv *env, jobject from, jstring package, jobject to) {
    VM_ENTRY(env);
    module_add_exports(self, jni_handle(self, from), jni_handle(self, package), EXPORT_TO_ONE, jni_handle(self, to));
}

JVM_EXPORT(void, JVM_AddModuleExportsToAll, JNIEnv *env, jobject from, jstring package) {
    VM_ENTRY(env);
    module_add_exports(self, jni_handle(self, from), jni_handle(self, package), EXPORT_TO_ALL, NULL_HANDLE);
}

JVM_EXPORT(void, JVM_AddModuleExportsToAllUnnamed, JNIEnv *env, jobject from, jstring package) {
    VM_ENTRY(env);
    module_add_exports(self, jni_handle(self, from), jni_handle(self, package), EXPORT_TO_ALL_UNNAMED, NULL_HANDLE);
}

JVM_EXPORT(jstring, JVM_GetSystemPackage, JNIEnv *env, jstring name) {
    VM_ENTRY(env);
    return local_ref(self, boot_package_location(self, jni_handle(self, name)));
}

JVM_EXPORT(jobjectArray, JVM_GetSystemPackages, JNIEnv *env) {
    VM_ENTRY(env);
    return local_ref(self, boot_package_names(self));
}
