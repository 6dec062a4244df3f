/* Memory pools and managers, by number. The pools are the collector's spaces and then Metaspace; the managers are the
 * collector's, each of which manages every space, and then Metaspace's. */
#ifndef VM_NATIVES_MANAGEMENT_MEMORY_H
#define VM_NATIVES_MANAGEMENT_MEMORY_H

#include "vm/heap/heap.h"
#include "vm/instruments/history.h"

#include <jni.h>

enum { POOLS_MAX = SPACES_MAX + 1 };

size_t pool_count(void);
/* Of a bean that this VM made. */
size_t pool_number(JNIEnv *env, jobject bean);
unsigned manager_number(JNIEnv *env, jobject bean);
const char *manager_name(unsigned manager);
jobject manager_bean(JNIEnv *env, unsigned manager); /* a global reference; NULL when it has thrown */

struct space_usage pool_usage_now(JNIEnv *env, size_t pool);
void pool_reset_peak(JNIEnv *env, size_t pool);
jobject memory_usage_new(JNIEnv *env, struct space_usage usage);

#endif
