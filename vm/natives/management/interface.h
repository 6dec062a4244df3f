/* The table through which the JDK's libmanagement and libmanagement_ext call the VM, and the numbers and records that
 * cross it. Layouts and values are fixed by JDK 17 (its jmm.h, version 3). Each file here fills in its own part.
 * These functions are called from native code, and do much of their work through JNI. */
#ifndef VM_NATIVES_MANAGEMENT_INTERFACE_H
#define VM_NATIVES_MANAGEMENT_INTERFACE_H

#include <jni.h>

enum support_bit {
    SUPPORTS_THRESHOLDS = 1 << 0,
    SUPPORTS_COMPILATION_TIME = 1 << 1,
    SUPPORTS_CONTENTION_TIMES = 1 << 2,
    SUPPORTS_OWN_CPU_TIME = 1 << 3,
    SUPPORTS_OTHERS_CPU_TIME = 1 << 4,
    SUPPORTS_LOCKED_MONITORS = 1 << 5,
    SUPPORTS_LOCKED_SYNCHRONIZERS = 1 << 6,
    SUPPORTS_ALLOCATED_BYTES = 1 << 7,
    SUPPORTS_COMMANDS = 1 << 8,
};

enum figure {
    FIGURE_CLASSES_LOADED = 1,
    FIGURE_CLASSES_UNLOADED = 2,
    FIGURE_THREADS_STARTED = 3,
    FIGURE_THREADS_LIVE = 4,
    FIGURE_THREADS_PEAK = 5,
    FIGURE_THREADS_DAEMON = 6,
    FIGURE_START_TIME_MS = 7,
    FIGURE_COMPILATION_TIME_MS = 8,
    FIGURE_COLLECTION_TIME_MS = 9,
    FIGURE_COLLECTION_COUNT = 10,
    FIGURE_UPTIME_MS = 11,
    FIGURE_FLAG_COUNT = 104,
    FIGURE_PROCESS_ID = 201,
    FIGURE_MACHINE_MEMORY_BYTES = 202,
    FIGURE_EXTRA_ATTRIBUTE_COUNT = 401,
};

enum setting {
    SETTING_VERBOSE_GC = 21,
    SETTING_VERBOSE_CLASS,
    SETTING_CONTENTION_TIMES,
    SETTING_CPU_TIME,
    SETTING_ALLOCATED_BYTES
};

enum statistic { STATISTIC_PEAK_THREADS = 801, STATISTIC_CONTENTION_TIMES = 803, STATISTIC_PEAK_USAGE = 805 };

/* The library also sets a low mark for each, always to the same value. */
enum threshold { THRESHOLD_USAGE = 901, THRESHOLD_COLLECTION = 903 };

enum { THREAD_FLAG_SUSPENDED = 1 << 20, THREAD_FLAG_IN_NATIVE = 1 << 22 };

struct option_record {
    jstring name; /* NULL if there is no such option */
    jvalue value;
    enum { OPTION_BOOLEAN = 1, OPTION_STRING, OPTION_LONG, OPTION_DOUBLE } type;
    enum option_origin { ORIGIN_DEFAULT = 1, ORIGIN_COMMAND_LINE, ORIGIN_MANAGEMENT, ORIGIN_ATTACH = 7 } origin;
    unsigned is_writable : 1, is_public : 1;
    void *unused[2];
};

/* A figure that a GcInfo has beyond the standard ones. */
struct extra_attribute {
    const char *name;
    char type_letter;
    const char *description;
};

/* The caller provides the three arrays. */
struct collection_record {
    jlong ordinal; /* 0 if there has been no collection */
    jlong start_ms, end_ms;
    jobjectArray usage_before, usage_after;
    jint extra_capacity;
    jvalue *extras;
    jint extra_count;
};

struct command_record {
    const char *name, *description, *impact;
    const char *permission_class, *permission_name, *permission_action;
    int argument_count;
    jboolean is_enabled;
};

struct argument_record {
    const char *name, *description, *type, *default_text;
    jboolean is_mandatory, is_option, may_repeat;
    int position;
};

/* A member of type `void *` is one that JDK 17 never calls. */
struct management_table {
    void *reserved[2];
    jint (*version)(JNIEnv *env);
    jint (*support)(JNIEnv *env, unsigned *bits);
    jint (*thread_infos)(JNIEnv *env, jlongArray ids, jint max_depth, jobjectArray infos);
    jobjectArray (*pools)(JNIEnv *env, jobject manager);
    jobjectArray (*managers)(JNIEnv *env, jobject pool);
    jobject (*pool_usage)(JNIEnv *env, jobject pool);
    jobject (*pool_peak_usage)(JNIEnv *env, jobject pool);
    jlong (*thread_allocated_bytes)(JNIEnv *env, jlong id);
    void (*threads_allocated_bytes)(JNIEnv *env, jlongArray ids, jlongArray sizes);
    jobject (*total_usage)(JNIEnv *env, jboolean of_heap);
    jlong (*figure)(JNIEnv *env, jobject bean, enum figure figure);
    jboolean (*setting)(JNIEnv *env, enum setting setting);
    jboolean (*change_setting)(JNIEnv *env, enum setting setting, jboolean value);
    void *figures;
    jobjectArray (*monitor_deadlocks)(JNIEnv *env);
    void *old_thread_cpu_time;
    jobjectArray (*option_names)(JNIEnv *env);
    jint (*options)(JNIEnv *env, jobjectArray names, struct option_record *records, jint count);
    jint (*internal_thread_times)(JNIEnv *env, jobjectArray names, jlongArray times);
    jboolean (*reset)(JNIEnv *env, jvalue subject, enum statistic statistic);
    void (*set_sensor)(JNIEnv *env, jobject pool, enum threshold kind, jobject sensor);
    jlong (*set_threshold)(JNIEnv *env, jobject pool, enum threshold kind, jlong size_bytes);
    jobject (*pool_collection_usage)(JNIEnv *env, jobject pool);
    jint (*extra_attributes)(JNIEnv *env, jobject manager, struct extra_attribute *attributes, jint count);
    void (*last_collection)(JNIEnv *env, jobject manager, struct collection_record *record);
    jlong (*thread_cpu_ns)(JNIEnv *env, jlong id, jboolean with_system);
    void (*threads_cpu_ns)(JNIEnv *env, jlongArray ids, jlongArray times, jboolean with_system);
    jint (*dump_heap)(JNIEnv *env, jstring path, jboolean only_live);
    jobjectArray (*deadlocks)(JNIEnv *env, jboolean only_monitors);
    void (*set_option)(JNIEnv *env, jstring name, jvalue value);
    jlong (*total_allocated_bytes)(JNIEnv *env);
    jobjectArray (*dump_threads)(JNIEnv *env, jlongArray ids, jboolean with_monitors, jboolean with_synchronizers,
                                 jint max_depth);
    void (*announce_collections)(JNIEnv *env, jobject manager, jboolean is_on);
    jobjectArray (*command_names)(JNIEnv *env);
    void (*describe_commands)(JNIEnv *env, jobjectArray names, struct command_record *records);
    void (*describe_arguments)(JNIEnv *env, jstring name, struct argument_record *records, jint count);
    jstring (*run_command)(JNIEnv *env, jstring line);
    void (*announce_commands)(JNIEnv *env, jboolean is_on);
};

void management_add_collections(struct management_table *table);
void management_add_commands(struct management_table *table);
void management_add_memory(struct management_table *table);
void management_add_options(struct management_table *table);
void management_add_thread_infos(struct management_table *table);
void management_add_thread_meters(struct management_table *table);
void management_add_thresholds(struct management_table *table);

#endif
