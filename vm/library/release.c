/* The facts about each supported release. The launcher uses this too. */
#include "vm/library/release.h"

#include "vm/base/fatal.h"

#include <stdlib.h>

static const struct release releases[] = {
    {
        .number = 17,
        .name = "17",
        .bit = ONLY_17,
        .class_file_major = 61,
        .jni_version = 0xa0000,
        .management_version = 0x20030000,
        .numbers_lambda_classes = true,
    },
    {
        .number = 21,
        .name = "21",
        .bit = ONLY_21,
        .class_file_major = 65,
        .jni_version = 0x150000,
        .management_version = 0x20040000,
        .first_free_thread_id = 2,
        .reflects_by_handles = true,
        .describes_missing_fields = true,
    },
    {
        .number = 25,
        .name = "25",
        .bit = SINCE_25,
        .class_file_major = 69,
        .jni_version = 0x180000,
        .management_version = 0x20040000,
        .first_free_thread_id = 4,
        .walks_count_frames = true,
        .explains_broken_seals = true,
        .unmounts_with_monitors = true,
        .reflects_by_handles = true,
        .describes_missing_fields = true,
    },
};

const struct release *jdk_release = releases;

const struct release *release_of_version(const char *version) {
    for (size_t i = 0; i < COUNT_OF(releases); i++)
        if (strtoul(version, NULL, 10) == releases[i].number)
            return &releases[i];
    return NULL;
}

const struct release *release_for_class_file(unsigned major) {
    for (size_t i = 0; i < COUNT_OF(releases); i++)
        if (major <= releases[i].class_file_major)
            return &releases[i];
    return NULL;
}
