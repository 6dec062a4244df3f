/* Calls libverify, which reads the class back through the JVM_ functions of vm/natives/bytecode. */
#include "vm/loader/verifying/inference.h"

#include "vm/base/memory.h"
#include "vm/loader/loading/load.h"
#include "vm/runtime/exceptions.h"
#include "vm/thread/safepoint.h"

#include <dlfcn.h>
#include <jni.h>

enum { LIBVERIFY_UNSOUND, LIBVERIFY_SOUND, LIBVERIFY_OUT_OF_MEMORY, LIBVERIFY_MALFORMED };

static jboolean (*verify_class)(JNIEnv *env, jclass class, char *message, jint message_bytes, jint major);

static void load_library(void) {
    SCOPED_FREE char *path = text_format("%s/lib/libverify.so", loader_java_home());
    void *library = dlopen(path, RTLD_LAZY);
    if (library == NULL || (verify_class = dlsym(library, "VerifyClassForMajorVersion")) == NULL)
        refuse("classes older than Java 6 need the JDK's verifier, which cannot be loaded: %s", dlerror());
}

bool verify_by_inference(struct thread *self, struct class *class) {
    static pthread_once_t loaded = PTHREAD_ONCE_INIT;
    HANDLE_SCOPE(scope, &self->handles);
    jclass mirror = (jclass)handle_new(&scope, class_mirror(class)).slot;
    JNIEnv *env = (JNIEnv *)&self->jni_functions;
    char message[1024] = "";
    unsigned result = LIBVERIFY_OUT_OF_MEMORY;
    thread_enter_safe(self);
    pthread_once(&loaded, load_library);
    if ((*env)->PushLocalFrame(env, 16) == JNI_OK) {
        result = verify_class(env, mirror, message, sizeof message - 1, class->file->major);
        (*env)->PopLocalFrame(env, NULL);
    }
    thread_leave_safe(self);
    if (exception_pending(self))
        return false;
    if (result == LIBVERIFY_OUT_OF_MEMORY)
        throw_new(self, EXC_OUT_OF_MEMORY, "no memory left to verify a class");
    else if (result != LIBVERIFY_SOUND)
        throw_new(self, result == LIBVERIFY_MALFORMED ? EXC_CLASS_FORMAT : EXC_VERIFY, "%s", message);
    return result == LIBVERIFY_SOUND;
}
