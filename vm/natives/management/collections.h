/* Telling the beans' listeners of pauses. */
#ifndef VM_NATIVES_MANAGEMENT_COLLECTIONS_H
#define VM_NATIVES_MANAGEMENT_COLLECTIONS_H

#include "vm/heap/heap.h"
#include "vm/instruments/history.h"

#include <jni.h>

enum { EXTRA_ATTRIBUTE_COUNT = 1 };

/* Starts, unless it is running, the thread that hears of each pause from now on. */
void collections_watch(JNIEnv *env);
/* From thresholds.c; that thread calls it. */
void thresholds_check_pause(JNIEnv *env, const struct pause_record *pause);

#endif
