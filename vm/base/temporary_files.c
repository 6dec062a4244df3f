#include "vm/base/temporary_files.h"

#include "vm/base/fatal.h"

#include <stdlib.h>
#include <unistd.h>

static struct {
    const char *path; /* release and acquire, so that a reader sees `owner` */
    pid_t owner;      /* a child that native code forks must leave the file alone */
} files[4];
static size_t count; /* relaxed: only gives out places */

void temporary_file_add(const char *path) {
    size_t place = __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
    CHECK(place < COUNT_OF(files));
    if (place == 0)
        atexit(temporary_files_remove);
    files[place].owner = getpid();
    __atomic_store_n(&files[place].path, path, __ATOMIC_RELEASE);
}

void temporary_files_remove(void) {
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *path = __atomic_load_n(&files[i].path, __ATOMIC_ACQUIRE);
        if (path != NULL && files[i].owner == getpid())
            unlink(path);
    }
}
