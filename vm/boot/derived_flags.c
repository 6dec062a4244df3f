/* Where the user gave both a flag and the one that it stands for, the second wins. */
#include "vm/boot/derived_flags.h"

#include "vm/base/flags.h"
#include "vm/base/log.h"
#include "vm/base/memory.h"
#include "vm/boot/flag_options.h"
#include "vm/heap/sizing.h"
#include "vm/natives/process/settings.h"

const char *gc_log_path;

static bool prints_gc, prints_gc_details, is_aggressive, always_tenures, never_tenures;
static uint64_t direct_limit_bytes, box_limit = 127;
static uint64_t max_fraction = 4, small_fraction = 2, initial_fraction = 64;

const struct flag derived_flags[] = {
    {"MaxDirectMemorySize", FLAG_SIZE, &direct_limit_bytes, "the bound on direct buffers; if not given, the heap's",
     .max = INT64_MAX},
    {"AutoBoxCacheMax", FLAG_NUMBER, &box_limit, "the largest value that Integer.valueOf caches", .max = INT32_MAX},
    {"PrintGC", FLAG_BOOL, &prints_gc, "-Xlog:gc, to -Xloggc's file if there is one"},
    {"PrintGCDetails", FLAG_BOOL, &prints_gc_details, "-Xlog:gc*, to -Xloggc's file if there is one"},
    {"AggressiveHeap", FLAG_BOOL, &is_aggressive, "-XX:+UseParallelGC -XX:MaxRAMPercentage=50"},
    {"MaxRAMFraction", FLAG_NUMBER, &max_fraction, "MaxRAMPercentage, as one part in N", .min = 1},
    {"MinRAMFraction", FLAG_NUMBER, &small_fraction, "MinRAMPercentage, as one part in N", .min = 1},
    {"InitialRAMFraction", FLAG_NUMBER, &initial_fraction, "if given, InitialRAMPercentage, as one part in N",
     .min = 1},
    {"AlwaysTenure", FLAG_BOOL, &always_tenures, "-XX:MaxTenuringThreshold=0"},
    {"NeverTenure", FLAG_BOOL, &never_tenures, "-XX:Tenuring=fixed -XX:MaxTenuringThreshold=16"},
    {NULL},
};

static bool was_given(const char *name) {
    const struct flag *flag = flags_find(name);
    return flag != NULL && flag_was_given(flag);
}

static void imply(const char *typed, const char *setting) {
    SCOPED_FREE char *name = flag_setting_name(setting);
    if (!was_given(name))
        flag_option_apply(setting, typed);
}

static void imply_percentage(const char *prefix, uint64_t fraction) {
    SCOPED_FREE char *name = text_format("%sRAMFraction", prefix);
    uint64_t millionths = 100000000 / fraction; /* Not %f, whose point follows an embedding program's locale. */
    SCOPED_FREE char *setting =
        text_format("%sRAMPercentage=%lu.%06lu", prefix, millionths / 1000000, millionths % 1000000);
    if (was_given(name))
        imply(name, setting);
}

/* The class library reads these limits as properties. */
static void imply_property(const char *name, const char *key) {
    if (!was_given(name))
        return;
    SCOPED_FREE char *text = flag_value_text(flags_find(name));
    property_set(key, text);
}

/* 0 if the collector does not have it, or it was not given. */
static uint64_t given_size(const char *name) {
    return was_given(name) ? *(uint64_t *)flags_find(name)->value : 0;
}

static void change_size(const char *name, uint64_t size_bytes) {
    SCOPED_FREE char *setting = text_format("%s=%lu", name, size_bytes);
    flags_apply(setting);
}

/* HotSpot settles these conflicts itself. Under -XX:GC they are left for the collector to refuse. */
static void settle_young_sizes(void) {
    uint64_t least_bytes = given_size("NewSize"), most_bytes = given_size("MaxNewSize");
    if (options_are_strict || (least_bytes == 0 && most_bytes == 0))
        return;
    if (most_bytes != 0 && most_bytes < least_bytes) {
        most_bytes = least_bytes;
        change_size("MaxNewSize", most_bytes);
        warning("-XX:NewSize is above -XX:MaxNewSize; using -XX:MaxNewSize=%lu", most_bytes);
    }
    size_t heap_bytes = sizing_choose().max_bytes, limit_bytes = heap_bytes - heap_bytes / 8;
    if (least_bytes < heap_bytes && most_bytes < heap_bytes)
        return;
    if (least_bytes > limit_bytes)
        change_size("NewSize", limit_bytes);
    change_size("MaxNewSize", limit_bytes);
    warning("the young generation would leave no room for an old one; using -XX:MaxNewSize=%lu", limit_bytes);
}

void derived_flags_resolve(void) {
    imply_property("MaxDirectMemorySize", "sun.nio.MaxDirectMemorySize");
    imply_property("AutoBoxCacheMax", "java.lang.Integer.IntegerCache.high");
    if (gc_log_path != NULL || prints_gc || prints_gc_details)
        log_select(prints_gc_details ? "gc*" : "gc", gc_log_path != NULL ? gc_log_path : "stdout");
    imply_percentage("Max", max_fraction);
    imply_percentage("Min", small_fraction);
    imply_percentage("Initial", initial_fraction);
    if (is_aggressive)
        imply("-XX:+AggressiveHeap", "MaxRAMPercentage=50");
    if (always_tenures)
        imply("-XX:+AlwaysTenure", "MaxTenuringThreshold=0");
    if (never_tenures) {
        imply("-XX:+NeverTenure", "MaxTenuringThreshold=16");
        if (flags_find("Tenuring") != NULL)
            imply("-XX:+NeverTenure", "Tenuring=fixed");
    }
    settle_young_sizes();
}
