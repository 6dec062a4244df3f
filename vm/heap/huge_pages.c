#include "vm/heap/huge_pages.h"

#include "vm/heap/sizing.h"

#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>

enum { SMALL_PAGE_BYTES = 4096, BLOCK_PAGES = 512, BLOCK_BYTES = BLOCK_PAGES * SMALL_PAGE_BYTES };

struct block {
    uint64_t given_back[BLOCK_PAGES / 64]; /* a bit for each page */
    unsigned given_back_count;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the blocks */
static struct block blocks[ADDRESSABLE_BYTES / BLOCK_BYTES];

void huge_pages_note(void *start, size_t size_bytes, bool is_given_back) {
    pthread_mutex_lock(&lock);
    for (char *page = start; page < (char *)start + size_bytes; page += SMALL_PAGE_BYTES) {
        struct block *block = &blocks[(uintptr_t)page / BLOCK_BYTES];
        size_t index = (uintptr_t)page % BLOCK_BYTES / SMALL_PAGE_BYTES;
        if ((block->given_back[index / 64] >> index % 64 & 1) == is_given_back)
            continue;
        block->given_back[index / 64] ^= 1ULL << index % 64;
        if (is_given_back ? block->given_back_count++ == 0 : --block->given_back_count == 0)
            madvise(page - index * SMALL_PAGE_BYTES, BLOCK_BYTES, is_given_back ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
    }
    pthread_mutex_unlock(&lock);
}
