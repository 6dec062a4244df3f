#include "vm/loader/loading/newer_classes.h"

#include "vm/base/memory.h"
#include "vm/base/text.h"
#include "vm/library/release.h"

#include <pthread.h>
#include <stdio.h>

enum { MAJOR_OF_JAVA_0 = 44 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char *advice; /* for the latest such class; guarded by `lock` */

static void advise(int status, __attribute__((unused)) void *context) {
    pthread_mutex_lock(&lock);
    if (status != 0)
        fputs(advice, stderr);
    pthread_mutex_unlock(&lock);
}

void newer_class_note(const char *name, unsigned major) {
    const struct release *needed = release_for_class_file(major);
    SCOPED_FREE char *remedy =
        needed != NULL ? text_format("set MIDDEN_JDK to the folder of an OpenJDK %s", needed->name)
                       : text_format("midden runs on JDK " SUPPORTED_RELEASES ", so compile it with --release %s",
                                     jdk_release->name);
    SCOPED_FREE char *subject = text_replace(text_format("%s", name != NULL ? name : "a class"), '/', '.');
    pthread_mutex_lock(&lock);
    if (advice == NULL)
        on_exit(advise, NULL);
    free(advice);
    advice = text_format("midden: %s was compiled for Java %u, and this run has JDK %s; %s\n", subject,
                         major - MAJOR_OF_JAVA_0, jdk_release->name, remedy);
    pthread_mutex_unlock(&lock);
}
