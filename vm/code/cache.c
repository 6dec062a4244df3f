/* The code cache's two mappings, and a first-fit allocator over its segments. */
#include "vm/code/cache.h"

#include "vm/base/fatal.h"
#include "vm/base/vector.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

enum { PLACEMENT_STEP_BYTES = 16 << 20, RESIDENT_VIEW_BYTES = 256 * 1024, PAGE_BYTES = 4096 };

/* The linker's names for the two ends of this library in memory. */
extern char __ehdr_start[] __attribute__((visibility("hidden"))), _end[] __attribute__((visibility("hidden")));

struct code_cache code_cache;

struct hole {
    size_t offset_bytes, size_bytes;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards what follows */
static VECTOR(struct hole) holes;                        /* by rising offset; no two touch */
static size_t used_bytes;
static char *writable;
static size_t written_bytes; /* since the writable view's pages were last dropped */

/* Tries free addresses further and further below the library. */
static void *map_nearby(size_t size_bytes) {
    uintptr_t lowest = (uintptr_t)_end - INT32_MAX;
    uintptr_t address = ((uintptr_t)__ehdr_start - size_bytes) & -(uintptr_t)PLACEMENT_STEP_BYTES;
    for (; address > lowest; address -= PLACEMENT_STEP_BYTES) {
        void *mapped = mmap((void *)address, size_bytes, PROT_READ | PROT_EXEC,
                            MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);
        if (mapped != MAP_FAILED || errno != EEXIST)
            return mapped;
    }
    errno = ENOMEM;
    return MAP_FAILED;
}

/* Unmaps the views that were made, and returns the error that stopped the rest. */
static int abandon_views(char *base, size_t size_bytes) {
    int error = errno;
    munmap(base, size_bytes);
    if (writable != MAP_FAILED)
        munmap(writable, size_bytes);
    writable = NULL;
    return error;
}

int code_cache_reserve(size_t size_bytes) {
    size_bytes &= -(size_t)PAGE_BYTES;
    char *base = map_nearby(size_bytes);
    if (base == MAP_FAILED)
        return errno;
    /* With an old size of 0, mremap makes a second mapping of the same shared pages. */
    writable = mremap(base, 0, size_bytes, MREMAP_MAYMOVE);
    if (writable == MAP_FAILED || mprotect(writable, size_bytes, PROT_READ | PROT_WRITE) != 0)
        return abandon_views(base, size_bytes);
    const struct code **owners = mmap(NULL, (size_bytes >> CODE_SEGMENT_SHIFT) * sizeof *owners, PROT_READ | PROT_WRITE,
                                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (owners == MAP_FAILED)
        return abandon_views(base, size_bytes);
    VECTOR_PUSH(&holes, (struct hole){0, size_bytes});
    code_cache.base = base;
    code_cache.owners = owners;
    __atomic_store_n(&code_cache.size_bytes, size_bytes, __ATOMIC_RELEASE);
    return 0;
}

static size_t whole_segments(size_t size_bytes) {
    return (size_bytes + CODE_SEGMENT_BYTES - 1) & -(size_t)CODE_SEGMENT_BYTES;
}

static void set_owner(size_t offset_bytes, size_t size_bytes, const struct code *owner) {
    for (size_t i = 0; i < size_bytes >> CODE_SEGMENT_SHIFT; i++)
        code_cache.owners[(offset_bytes >> CODE_SEGMENT_SHIFT) + i] = owner;
}

static void remove_hole(struct hole *hole) {
    memmove(hole, hole + 1, (holes.items + --holes.count - hole) * sizeof *hole);
}

const char *code_cache_allocate(const struct code *owner, size_t size_bytes) {
    size_bytes = whole_segments(size_bytes);
    const char *start = NULL;
    pthread_mutex_lock(&lock);
    struct hole *hole = holes.items;
    while (hole < holes.items + holes.count && hole->size_bytes < size_bytes)
        hole++;
    if (hole < holes.items + holes.count) {
        start = code_cache.base + hole->offset_bytes;
        set_owner(hole->offset_bytes, size_bytes, owner);
        used_bytes += size_bytes;
        *hole = (struct hole){hole->offset_bytes + size_bytes, hole->size_bytes - size_bytes};
        if (hole->size_bytes == 0)
            remove_hole(hole);
    }
    pthread_mutex_unlock(&lock);
    return start;
}

static void merge_with_next(struct hole *hole) {
    if (hole + 1 < holes.items + holes.count && hole->offset_bytes + hole->size_bytes == hole[1].offset_bytes) {
        hole->size_bytes += hole[1].size_bytes;
        remove_hole(hole + 1);
    }
}

void code_cache_free(const char *start, size_t size_bytes) {
    struct hole freed = {(size_t)(start - code_cache.base), whole_segments(size_bytes)};
    pthread_mutex_lock(&lock);
    set_owner(freed.offset_bytes, freed.size_bytes, NULL);
    used_bytes -= freed.size_bytes;
    struct hole *hole = VECTOR_ADD(&holes);
    for (; hole > holes.items && hole[-1].offset_bytes > freed.offset_bytes; hole--)
        *hole = hole[-1];
    *hole = freed;
    merge_with_next(hole);
    if (hole > holes.items)
        merge_with_next(hole - 1);
    pthread_mutex_unlock(&lock);
}

void code_cache_write(const char *address, const void *bytes, size_t size_bytes) {
    ASSERT(code_cache_contains(address) && code_cache_contains(address + size_bytes - 1));
    pthread_mutex_lock(&lock);
    memcpy(writable + (address - code_cache.base), bytes, size_bytes);
    /* Otherwise each page would count twice towards the resident size. Shared pages keep their contents. */
    written_bytes += size_bytes;
    if (written_bytes > RESIDENT_VIEW_BYTES) {
        madvise(writable, code_cache.size_bytes, MADV_DONTNEED);
        written_bytes = 0;
    }
    pthread_mutex_unlock(&lock);
}

size_t code_cache_used_bytes(void) {
    pthread_mutex_lock(&lock);
    size_t result = used_bytes;
    pthread_mutex_unlock(&lock);
    return result;
}
