/* The VM supplies this native method itself, so the jar that declares it needs no library. */
#include "vm/natives/process/window.h"

#include "vm/instruments/recorder.h"
#include "vm/natives/entry.h"

#include <string.h>

static void mark(JNIEnv *env, jclass window, jboolean is_begin) {
    (void)window;
    VM_ENTRY(env);
    recorder_mark(self, is_begin);
}

void *window_function_for(const struct method *method) {
    bool is_mark = strcmp(method->holder->name->text, "midden/Window") == 0 &&
                   strcmp(method->name->text, "mark") == 0 && strcmp(method->descriptor->text, "(Z)V") == 0;
    return is_mark ? (void *)mark : NULL;
}
