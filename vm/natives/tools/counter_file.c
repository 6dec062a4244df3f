/* The file is a prologue and then entries. An entry is a header, a name and a value, each at an offset that the header
 * gives. */
#include "vm/natives/tools/counter_file.h"

#include "vm/base/clock.h"
#include "vm/base/files.h"
#include "vm/base/memory.h"
#include "vm/natives/tools/counter_folder.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum { LITTLE_ENDIAN_ORDER = 1, FLAG_SUPPORTED = 1, CONSTANT = 1, VARIABLE = 3, TEXT_MAX_BYTES = 8192 };

struct prologue {
    uint8_t magic[4];
    uint8_t byte_order, major_version, minor_version;
    uint8_t is_accessible; /* a reader waits for this */
    int32_t used_bytes, overflow_bytes;
    int64_t changed_ticks;
    int32_t first_entry_offset, entry_count;
};

struct entry_header {
    int32_t size_bytes, name_offset;
    int32_t vector_length; /* 0 for a number */
    uint8_t type_letter, flags, unit, variability;
    int32_t value_offset;
};

_Static_assert(sizeof(struct prologue) == 32 && sizeof(struct entry_header) == 20, "the format's layout");

static char *contents; /* in the C heap until it is published, and then the mapped file */
static size_t used_bytes = sizeof(struct prologue);
static int32_t entry_count;
static bool is_published;

static size_t add_entry(const char *name, struct entry_header header, size_t value_bytes) {
    ASSERT(!is_published);
    header.name_offset = sizeof header;
    header.value_offset = (int32_t)roundup(sizeof header + strlen(name) + 1, sizeof(int64_t));
    header.size_bytes = header.value_offset + (int32_t)roundup(value_bytes, sizeof(int64_t));
    header.flags = strncmp(name, "java.", strlen("java.")) == 0 ? FLAG_SUPPORTED : 0;
    size_t start = used_bytes;
    used_bytes += (size_t)header.size_bytes;
    contents = memory_resize(contents, used_bytes);
    memset(contents + start, 0, (size_t)header.size_bytes);
    memcpy(contents + start, &header, sizeof header);
    memcpy(contents + start + header.name_offset, name, strlen(name) + 1);
    entry_count++;
    return start + (size_t)header.value_offset;
}

size_t counter_file_add_number(const char *name, enum counter_unit unit, uint64_t value) {
    struct entry_header header = {.type_letter = 'J', .unit = unit, .variability = VARIABLE};
    size_t place = add_entry(name, header, sizeof value);
    counter_file_store_number(place, value);
    return place;
}

size_t counter_file_add_text(const char *name, const char *text, size_t room_bytes) {
    size_t size_bytes = MAX(room_bytes, MIN(strlen(text) + 1, TEXT_MAX_BYTES));
    struct entry_header header = {.vector_length = (int32_t)size_bytes,
                                  .type_letter = 'B',
                                  .unit = UNIT_STRING,
                                  .variability = room_bytes == 0 ? CONSTANT : VARIABLE};
    size_t place = add_entry(name, header, size_bytes);
    counter_file_store_text(place, text, size_bytes);
    return place;
}

/* Relaxed: a reader only needs each number to be whole. */
void counter_file_store_number(size_t place, uint64_t value) {
    ASSERT(place % sizeof value == 0 && place + sizeof value <= used_bytes);
    __atomic_store_n((uint64_t *)(contents + place), value, __ATOMIC_RELAXED);
}

void counter_file_store_text(size_t place, const char *text, size_t room_bytes) {
    ASSERT(place + room_bytes <= used_bytes);
    strncpy(contents + place, text, room_bytes - 1);
}

bool counter_file_publish(void) {
    size_t size_bytes = roundup(used_bytes, (size_t)getpagesize()); /* HotSpot's reader insists on whole pages. */
    SCOPED_FREE char *image = memory_new(size_bytes);
    memcpy(image, contents, used_bytes);
    *(struct prologue *)image = (struct prologue){.magic = {0xCA, 0xFE, 0xC0, 0xC0},
                                                  .byte_order = LITTLE_ENDIAN_ORDER,
                                                  .major_version = 2,
                                                  .is_accessible = true,
                                                  .used_bytes = (int32_t)used_bytes,
                                                  .changed_ticks = (int64_t)clock_uptime_ns(),
                                                  .first_entry_offset = sizeof(struct prologue),
                                                  .entry_count = entry_count};
    int file = counter_folder_create_own();
    if (file < 0)
        return false;
    /* Writing every byte takes the space now, so a disk that fills later cannot fault a store to the mapping. */
    char *mapping = file_append_whole(file, image, size_bytes, &(off_t){0})
                        ? mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                        : MAP_FAILED;
    close(file);
    if (mapping == MAP_FAILED) {
        counter_folder_remove_own();
        return false;
    }
    free(contents);
    contents = mapping;
    is_published = true;
    return true;
}
