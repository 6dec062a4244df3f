/* What the JDK's libraries ask of the operating system through the VM: processors, libraries, locks and printing. */
#include "vm/natives/binding.h"
#include "vm/natives/entry.h"

#include "vm/base/memory.h"
#include "vm/heap/machine.h"
#include "vm/loader/loading/load.h"
#include "vm/runtime/exceptions.h"

#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

JVM_EXPORT(jint, JVM_ActiveProcessorCount, void) {
    return (jint)machine_processor_count();
}

JVM_EXPORT(jboolean, JVM_IsUseContainerSupport, void) {
    return machine_obeys_container();
}

/* Whether a control group limits the process. Only then does the library report the group's figures. */
JVM_EXPORT(jboolean, JVM_IsContainerized, void) {
    return machine_obeys_container() &&
           (machine_memory_bytes() < (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)getpagesize() ||
            machine_processor_count() < sysconf(_SC_NPROCESSORS_ONLN));
}

JVM_EXPORT(jboolean, JVM_IsStaticallyLinked, void) {
    return JNI_FALSE;
}

JVM_EXPORT(jboolean, JVM_SupportsCX8, void) {
    return __atomic_always_lock_free(sizeof(jlong), NULL);
}

JVM_EXPORT(jstring, JVM_GetTemporaryDirectory, JNIEnv *env) {
    return (*env)->NewStringUTF(env, P_tmpdir);
}

/* Paths need no rewriting on Unix. */
JVM_EXPORT(char *, JVM_NativePath, char *path) {
    return path;
}

JVM_EXPORT(void *, JVM_LoadLibrary, const char *path, jboolean throws) {
    void *library = dlopen(path, RTLD_LAZY);
    if (library == NULL && throws) {
        SCOPED_FREE char *message = text_format("%s: %s", path, dlerror());
        VM_ENTRY(thread_env(thread_current()));
        throw_new(self, EXC_UNSATISFIED_LINK, "%s", message);
    }
    return library;
}

/* For libjimage, to read a compressed image. */
JVM_EXPORT(void *, JVM_LoadZipLibrary, void) {
    SCOPED_FREE char *path = text_format("%s/lib/libzip.so", loader_java_home());
    return dlopen(path, RTLD_LAZY);
}

JVM_EXPORT(void, JVM_UnloadLibrary, void *library) {
    dlclose(library);
}

JVM_EXPORT(void *, JVM_FindLibraryEntry, void *library, const char *name) {
    return dlsym(library, name);
}

JVM_EXPORT(void *, JVM_RawMonitorCreate, void) {
    pthread_mutex_t *mutex = memory_new(sizeof(pthread_mutex_t));
    pthread_mutex_init(mutex, NULL);
    return mutex;
}

JVM_EXPORT(void, JVM_RawMonitorDestroy, void *mutex) {
    pthread_mutex_destroy(mutex);
    free(mutex);
}

JVM_EXPORT(jint, JVM_RawMonitorEnter, void *mutex) {
    return pthread_mutex_lock(mutex);
}

JVM_EXPORT(void, JVM_RawMonitorExit, void *mutex) {
    pthread_mutex_unlock(mutex);
}

/* Unlike vsnprintf, it returns -1 when the text does not fit. */
JVM_EXPORT(int, jio_vsnprintf, char *buffer, size_t size_bytes, const char *format, va_list arguments) {
    if ((ssize_t)size_bytes <= 0)
        return -1;
    int length = vsnprintf(buffer, size_bytes, format, arguments);
    return (size_t)length < size_bytes ? length : -1;
}

JVM_EXPORT(int, jio_snprintf, char *buffer, size_t size_bytes, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vsnprintf(buffer, size_bytes, format, arguments);
    va_end(arguments);
    return length;
}

JVM_EXPORT(int, jio_vfprintf, FILE *file, const char *format, va_list arguments) {
    return vfprintf(file, format, arguments);
}

JVM_EXPORT(int, jio_fprintf, FILE *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vfprintf(file, format, arguments);
    va_end(arguments);
    return length;
}
