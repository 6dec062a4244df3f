/* Stubs come a page at a time. All have the same machine code, which reads the receiver from the same place in the next
 * page. So a page of code is written once, before it is made executable, and is never writable again. */
#include "vm/natives/foreign/stubs.h"

#include "vm/base/fatal.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE_BYTES = 4096 };

/* What lies one page after a stub. */
struct stub_data {
    struct receiver *receiver; /* The program orders a change of it with the calls, as it passes the stub to C. */
    struct stub_data *next_free;
};

static const uint8_t stub_code[sizeof(struct stub_data)] = {
    0x4C, 0x8B, 0x15, (PAGE_BYTES - 7) & 0xFF, (PAGE_BYTES - 7) >> 8, 0, 0, /* mov r10, [this stub + PAGE_BYTES] */
    0x41, 0xFF, 0x22,                                                       /* jmp [r10] */
};

/* The stub that was freed first is used first, so that a late call is most likely to be noticed. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct stub_data *first_free, **free_end = &first_free; /* guarded by `lock` */

static void refuse_late_call(__attribute__((unused)) struct receiver *receiver,
                             __attribute__((unused)) uint64_t *image) {
    refuse("native code called an upcall stub whose arena has been closed");
}

static void add_to_free_list(struct stub_data *data) {
    static struct receiver nobody = {convention_entry, refuse_late_call};
    *data = (struct stub_data){.receiver = &nobody};
    *free_end = data;
    free_end = &data->next_free;
}

static bool add_page(void) {
    char *code = mmap(NULL, 2 * PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (code == MAP_FAILED)
        return false;
    for (char *stub = code; stub < code + PAGE_BYTES; stub += sizeof stub_code)
        memcpy(stub, stub_code, sizeof stub_code);
    if (mprotect(code, PAGE_BYTES, PROT_READ | PROT_EXEC) != 0) {
        munmap(code, 2 * PAGE_BYTES);
        return false;
    }
    for (char *stub = code; stub < code + PAGE_BYTES; stub += sizeof stub_code)
        add_to_free_list((struct stub_data *)(stub + PAGE_BYTES));
    return true;
}

const void *stub_new(struct receiver *receiver) {
    const char *stub = NULL;
    pthread_mutex_lock(&lock);
    if (first_free != NULL || add_page()) {
        struct stub_data *data = first_free;
        first_free = data->next_free;
        if (first_free == NULL)
            free_end = &first_free;
        data->receiver = receiver;
        stub = (char *)data - PAGE_BYTES;
    }
    pthread_mutex_unlock(&lock);
    return stub;
}

struct receiver *stub_free(const void *stub) {
    struct stub_data *data = (struct stub_data *)((char *)stub + PAGE_BYTES);
    pthread_mutex_lock(&lock);
    struct receiver *receiver = data->receiver;
    add_to_free_list(data);
    pthread_mutex_unlock(&lock);
    return receiver;
}
