/* The collector knows a site by its text. Each thread keeps the latest answers, which spares making that text for each
 * object. */
#include "vm/heap/allocation_sites.h"

#include "vm/base/memory.h"
#include "vm/base/text.h"
#include "vm/code/frames.h"
#include "vm/heap/heap.h"
#include "vm/heap/host.h"
#include "vm/heap/roots.h"

enum { CACHE_BITS = 8 };

struct cached_tag {
    const struct method *method;
    uint32_t bci, class_index, epoch, tag;
};

static pthread_key_t cache_key;
/* Rises, in a pause, when classes may have been unloaded: their addresses and indices can then come to mean others. */
static uint32_t epoch = 1;

static void swept(bool unloads_classes) {
    epoch += unloads_classes;
}

void allocation_sites_initialize(void) {
    static struct root_provider provider = {.swept = swept};
    if (collector->claim_site == NULL)
        return;
    CHECK(pthread_key_create(&cache_key, free) == 0);
    root_provider_register(&provider);
}

char *allocation_site_text(const struct method *method, uint32_t bci) {
    if (method == NULL || method->info == NULL)
        return text_format("%s", "");
    const char *class_name = method->holder->external_name;
    const struct symbol *file = method->holder->file->source_file;
    if (method->access & ACC_NATIVE)
        return text_format("%s.%s(Native Method)", class_name, method->name->text);
    int line = method_info_line(method->info, bci);
    if (file == NULL || line < 0) /* It was compiled without line numbers. */
        return text_format("%s.%s(bytecode %u)", class_name, method->name->text, bci);
    return text_format("%s.%s(%s:%d)", class_name, method->name->text, file->text, line);
}

static uint32_t ask_collector(const struct method *method, uint32_t bci, uint32_t class_index) {
    SCOPED_FREE char *text = allocation_site_text(method, bci);
    return collector->claim_site(text, class_index);
}

bool allocation_site_is_inline(const struct method *method, uint32_t bci, uint32_t class_index) {
    return heap_allocates_inline && (collector->claim_site == NULL || ask_collector(method, bci, class_index) == 0);
}

uint32_t allocation_site_tag(const struct thread *self, uint32_t class_index) {
    struct cached_tag *cache = pthread_getspecific(cache_key);
    if (cache == NULL)
        pthread_setspecific(cache_key, cache = memory_new(sizeof *cache << CACHE_BITS));
    struct frame_cursor frame = frames_begin(self);
    const struct method *method = frames_next(&frame) ? frame.method : NULL;
    uint32_t bci = method != NULL ? frame.bci : 0;
    uint64_t hash =
        ((uintptr_t)method ^ (uint64_t)bci << 48 ^ class_index) * 0x9e3779b97f4a7c15; /* Fibonacci hashing */
    struct cached_tag *cached = &cache[hash >> (64 - CACHE_BITS)];
    if (cached->epoch != epoch || cached->method != method || cached->bci != bci || cached->class_index != class_index)
        *cached = (struct cached_tag){method, bci, class_index, epoch, ask_collector(method, bci, class_index)};
    return cached->tag;
}
