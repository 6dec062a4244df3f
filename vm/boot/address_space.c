#include "vm/boot/address_space.h"

#include "vm/base/memory.h"

#include <malloc.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* main, the reference handler, the finalizer, the signal dispatcher and the common cleaner */
    FIRST_THREADS = 5,
    /* Beside its Java and C stacks; most is for its handles. */
    THREAD_BYTES = 18 << 20,
    /* The compile thread's stacks, and both mappings of a small code cache. */
    COMPILER_BYTES = 64 << 20,
    /* The JDK's native libraries, and the first classes. */
    LIBRARY_BYTES = 32 << 20,
    LIMIT_BYTES_PER_ARENA = 1 << 30,
    LEAST_UNCROWDED_ARENAS = 256,
};

static size_t limit_bytes(void) {
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_AS, &limit) == 0);
    return limit.rlim_cur;
}

static size_t used_bytes(void) {
    char pages[32] = "0";
    FILE *file = fopen("/proc/self/statm", "re");
    if (file != NULL) {
        fgets(pages, sizeof pages, file);
        fclose(file);
    }
    return strtoul(pages, NULL, 10) * (size_t)getpagesize();
}

static size_t class_library_bytes(const char *java_home) {
    SCOPED_FREE char *path = text_format("%s/lib/modules", java_home);
    struct stat status;
    return stat(path, &status) == 0 ? (size_t)status.st_size : 0;
}

void address_space_check(const char *java_home, size_t stack_bytes, size_t more_bytes) {
    if (limit_bytes() == RLIM_INFINITY)
        return;
    size_t needed_bytes = used_bytes() + class_library_bytes(java_home) + LIBRARY_BYTES + COMPILER_BYTES +
                          FIRST_THREADS * (THREAD_BYTES + 2 * stack_bytes) + more_bytes;
    if (needed_bytes > limit_bytes())
        refuse("too little address space: `ulimit -v` is %zu, and starting takes at least %zu; raise it%s",
               limit_bytes() >> 10, needed_bytes >> 10, stack_bytes == 0 ? "" : ", or lower -Xmx or -Xss");
}

void address_space_limit_arenas(void) {
    size_t arenas = 1 + limit_bytes() / LIMIT_BYTES_PER_ARENA;
    if (arenas < LEAST_UNCROWDED_ARENAS && getenv("MALLOC_ARENA_MAX") == NULL)
        mallopt(M_ARENA_MAX, (int)arenas);
}
