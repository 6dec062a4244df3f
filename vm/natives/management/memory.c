/* MemoryMXBean, and the beans of pools and managers. */
#include "vm/natives/management/memory.h"

#include "vm/base/memory.h"
#include "vm/heap/host.h"
#include "vm/instruments/history.h"
#include "vm/loader/loading/load.h"
#include "vm/natives/entry.h"
#include "vm/natives/management/interface.h"
#include "vm/natives/management/upcalls.h"

enum { UNDEFINED = -1 };

static size_t space_count;
/* Global references, made on first use. */
static jobject pool_beans[POOLS_MAX], *manager_beans;

static pthread_mutex_t peaks_lock = PTHREAD_MUTEX_INITIALIZER;
static struct space_usage peaks[POOLS_MAX]; /* among the samples that the beans have taken */

size_t pool_count(void) {
    return space_count + 1;
}

static struct space_usage metaspace_usage(void) {
    struct class_statistics classes = class_statistics();
    return (struct space_usage){"Metaspace", classes.metaspace_bytes, classes.metaspace_bytes,
                                classes.metaspace_limit_bytes};
}

/* Also counts it as a sample for the peak, which it returns. */
static struct space_usage peak_with(size_t pool, struct space_usage usage) {
    pthread_mutex_lock(&peaks_lock);
    if (usage.used_bytes >= peaks[pool].used_bytes && usage.name != NULL)
        peaks[pool] = usage;
    usage = peaks[pool];
    pthread_mutex_unlock(&peaks_lock);
    return usage;
}

/* Running, so that no collection is half done. */
struct space_usage pool_usage_now(JNIEnv *env, size_t pool) {
    VM_ENTRY(env);
    struct space_usage pools[POOLS_MAX] = {0};
    if (pool < space_count)
        heap_collector()->spaces(pools);
    else
        pools[pool] = metaspace_usage();
    peak_with(pool, pools[pool]);
    return pools[pool];
}

void pool_reset_peak(JNIEnv *env, size_t pool) {
    if (pool < space_count)
        history_space_reset_peak(pool);
    pthread_mutex_lock(&peaks_lock);
    peaks[pool].used_bytes = 0;
    pthread_mutex_unlock(&peaks_lock);
    pool_usage_now(env, pool);
}

static bool is_young(const char *pool_name) {
    return strstr(pool_name, "Eden") != NULL || strstr(pool_name, "Survivor") != NULL;
}

/* The figures race with each other, and the library insists that used <= committed <= max. */
static jobject usage_new(JNIEnv *env, jlong initial_bytes, struct space_usage usage) {
    jlong used = (jlong)usage.used_bytes, committed = (jlong)(usage.committed_bytes - usage.reserve_bytes),
          max = (jlong)usage.max_bytes;
    if (committed < used)
        committed = used;
    max = max <= 0 || max == INT64_MAX ? UNDEFINED : max < committed ? committed : max;
    return UPCALL(env, memory_usage, init, NULL, initial_bytes, used, committed, max);
}

jobject memory_usage_new(JNIEnv *env, struct space_usage usage) {
    return usage_new(env, UNDEFINED, usage);
}

/* The first bean to be offered wins. Release: pairs with the acquire in `bean_in`. */
static jobject install(JNIEnv *env, jobject *slot, jobject bean) {
    jobject global = (*env)->NewGlobalRef(env, bean), existing = NULL;
    if (__atomic_compare_exchange_n(slot, &existing, global, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return global;
    (*env)->DeleteGlobalRef(env, global);
    return existing;
}

static jobject bean_in(jobject *slot) {
    return __atomic_load_n(slot, __ATOMIC_ACQUIRE);
}

/* As on HotSpot, a young space has no usage threshold: it is meant to fill. */
static jobject pool_bean(JNIEnv *env, size_t pool) {
    if (bean_in(&pool_beans[pool]) != NULL)
        return pool_beans[pool];
    const char *name = pool_usage_now(env, pool).name;
    bool is_heap = pool < space_count;
    jlong usage_threshold = is_young(name) ? UNDEFINED : 0, collection_threshold = is_heap ? 0 : UNDEFINED;
    return install(env, &pool_beans[pool],
                   UPCALL(env, bean_factory, pool, NULL, (*env)->NewStringUTF(env, name), is_heap, usage_threshold,
                          collection_threshold));
}

const char *manager_name(unsigned manager) {
    const struct collector *module = heap_collector();
    if (manager == heap_manager_count())
        return "Metaspace Manager";
    return module->managers != NULL && module->managers[0] != NULL ? module->managers[manager] : module->name;
}

static jobject collector_bean_new(JNIEnv *env, jstring name) {
    if ((*env)->ExceptionCheck(env))
        return NULL;
    jobject bean = UPCALL(env, collector_bean, init, NULL, name);
    if (known.collector_bean_class != NULL)
        return bean;
    (*env)->ExceptionClear(env); /* The program runs without the module jdk.management. */
    return UPCALL(env, bean_factory, collector, NULL, name, NULL);
}

jobject manager_bean(JNIEnv *env, unsigned manager) {
    if (bean_in(&manager_beans[manager]) != NULL)
        return manager_beans[manager];
    jstring name = (*env)->NewStringUTF(env, manager_name(manager));
    return install(env, &manager_beans[manager],
                   manager < heap_manager_count() ? collector_bean_new(env, name)
                                                  : UPCALL(env, bean_factory, manager, NULL, name));
}

static size_t position_of(JNIEnv *env, jobject bean, jobject *beans, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if ((*env)->IsSameObject(env, bean, bean_in(&beans[i])))
            return i;
    }
    fatal("the management library gave a bean that the VM did not make");
}

size_t pool_number(JNIEnv *env, jobject bean) {
    return position_of(env, bean, pool_beans, pool_count());
}

unsigned manager_number(JNIEnv *env, jobject bean) {
    return (unsigned)position_of(env, bean, manager_beans, heap_manager_count() + 1);
}

struct range {
    size_t first, count;
};

/* Of a list whose last member is Metaspace's, after `heap_count` others: all, or those on one side. */
static struct range related(size_t heap_count, bool is_all, bool is_metaspace) {
    if (is_all)
        return (struct range){0, heap_count + 1};
    return is_metaspace ? (struct range){heap_count, 1} : (struct range){0, heap_count};
}

static jobjectArray get_pools(JNIEnv *env, jobject manager) {
    struct range pools =
        related(space_count, manager == NULL, manager != NULL && manager_number(env, manager) == heap_manager_count());
    jobjectArray array = upcall_new_array(env, &known.pool_bean_class, pools.count);
    for (size_t i = 0; i < pools.count; i++)
        upcall_store(env, array, i, (*env)->NewLocalRef(env, pool_bean(env, pools.first + i)));
    return array;
}

static jobjectArray get_managers(JNIEnv *env, jobject pool) {
    struct range managers =
        related(heap_manager_count(), pool == NULL, pool != NULL && pool_number(env, pool) == space_count);
    jobjectArray array = upcall_new_array(env, &known.manager_bean_class, managers.count);
    for (size_t i = 0; i < managers.count; i++)
        upcall_store(env, array, i, (*env)->NewLocalRef(env, manager_bean(env, managers.first + i)));
    return array;
}

static jobject get_pool_usage(JNIEnv *env, jobject bean) {
    return memory_usage_new(env, pool_usage_now(env, pool_number(env, bean)));
}

static jobject get_pool_peak_usage(JNIEnv *env, jobject bean) {
    size_t pool = pool_number(env, bean);
    struct space_usage now = pool_usage_now(env, pool);
    return memory_usage_new(env, peak_with(pool, pool < space_count ? history_space_peak(pool) : now));
}

static jobject get_pool_collection_usage(JNIEnv *env, jobject bean) {
    size_t pool = pool_number(env, bean);
    if (pool == space_count)
        return NULL;
    struct space_usage usage = history_space_after_collection(pool);
    if (usage.name == NULL)
        usage.max_bytes = pool_usage_now(env, pool).max_bytes;
    return memory_usage_new(env, usage);
}

static struct space_usage whole_heap_usage(JNIEnv *env) {
    VM_ENTRY(env);
    struct heap_usage heap = heap_usage();
    return (struct space_usage){NULL, heap.used_bytes, heap.committed_bytes, heap.max_bytes};
}

static jobject get_total_usage(JNIEnv *env, jboolean of_heap) {
    return of_heap ? usage_new(env, (jlong)host.initial_bytes, whole_heap_usage(env))
                   : usage_new(env, 0, pool_usage_now(env, space_count));
}

void management_add_memory(struct management_table *table) {
    struct space_usage spaces[SPACES_MAX];
    space_count = heap_collector()->spaces(spaces);
    manager_beans = memory_new((heap_manager_count() + 1) * sizeof *manager_beans);
    table->pools = get_pools;
    table->managers = get_managers;
    table->pool_usage = get_pool_usage;
    table->pool_peak_usage = get_pool_peak_usage;
    table->pool_collection_usage = get_pool_collection_usage;
    table->total_usage = get_total_usage;
}
