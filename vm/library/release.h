/* The releases of the JDK whose class library midden runs on, and which of them this process uses.
 *
 * What differs between them is in this layer, in three forms: rows that hold for some releases only (rows/), facts
 * that are not names (`struct release`), and adapters for methods whose parameters changed (calls.h). The rest of the
 * VM asks for an entry or a fact, and never for the release's number in order to choose what to do. */
#ifndef VM_LIBRARY_RELEASE_H
#define VM_LIBRARY_RELEASE_H

#include <stdbool.h>
#include <stdint.h>

/* Sets of releases. In a table, a row that names no set holds for all. */
enum releases {
    ALL = 0,
    ONLY_17 = 1 << 0,
    ONLY_21 = 1 << 1,
    SINCE_25 = 1 << 2,
    UNTIL_21 = ONLY_17 | ONLY_21,
    SINCE_21 = ONLY_21 | SINCE_25,
    /* For a member that only an intrinsic uses, and that updates add or rename, so that a JDK of any release may have
       it or not. */
    SOME_UPDATES = ONLY_17 | SINCE_21 | 1 << 3,
};

#define SUPPORTED_RELEASES "17, 21 or 25"

struct release {
    unsigned number;
    const char *name; /* the number, as text */
    enum releases bit;
    uint16_t class_file_major; /* the newest that it runs */
    int32_t jni_version, management_version;
    int64_t first_free_thread_id;  /* the library gives the main thread a fixed id, below this */
    bool numbers_lambda_classes;   /* Host$$Lambda$7, not Host$$Lambda */
    bool walks_count_frames;       /* StackWalker deals in counts of frames and the buffer's size, not in end indices */
    bool reflects_by_handles;      /* core reflection needs java.lang.invoke to be initialised */
    bool unmounts_with_monitors;   /* a virtual thread that holds a monitor, or waits for one, is not pinned */
    bool describes_missing_fields; /* NoSuchFieldError gives the class and the type, and not just the name */
    bool explains_broken_seals;    /* the error for a class that a sealed one does not permit names the rule */
};

/* The one in use. Set once, before the options are read. */
extern const struct release *jdk_release __attribute__((visibility("hidden")));

/* For a version such as "21.0.10". NULL if that release is not supported. */
const struct release *release_of_version(const char *version);
/* The oldest that runs class files of this major version; NULL if none does. */
const struct release *release_for_class_file(unsigned major);

static inline bool release_is_among(enum releases releases) {
    return releases == ALL || (releases & jdk_release->bit);
}

#endif
