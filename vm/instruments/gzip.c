/* ISA-L's deflate behind a stdio stream. */
#include "vm/instruments/gzip.h"

#include "vm/base/memory.h"

#include <isa-l/igzip_lib.h>
#include <sys/param.h>

enum { CHUNK_BYTES = 1 << 16 };

struct gzip {
    FILE *file;
    struct isal_zstream stream;
    uint8_t tables[ISAL_DEF_LVL3_DEFAULT];
    uint8_t chunk[CHUNK_BYTES];
};

/* Compresses all of the stream's input. */
static bool drain(struct gzip *gzip) {
    struct isal_zstream *stream = &gzip->stream;
    do {
        stream->next_out = gzip->chunk;
        stream->avail_out = CHUNK_BYTES;
        CHECK(isal_deflate(stream) == COMP_OK);
        size_t size_bytes = CHUNK_BYTES - stream->avail_out;
        if (fwrite(gzip->chunk, 1, size_bytes, gzip->file) != size_bytes)
            return false;
    } while (stream->end_of_stream ? stream->internal_state.state != ZSTATE_END : stream->avail_in > 0);
    return true;
}

static ssize_t write_bytes(void *cookie, const char *bytes, size_t size_bytes) {
    struct gzip *gzip = cookie;
    for (size_t done = 0; done < size_bytes; done += CHUNK_BYTES) {
        gzip->stream.next_in = (uint8_t *)bytes + done;
        gzip->stream.avail_in = (uint32_t)MIN(size_bytes - done, CHUNK_BYTES);
        if (!drain(gzip))
            return 0;
    }
    return (ssize_t)size_bytes;
}

static int finish(void *cookie) {
    SCOPED_FREE struct gzip *gzip = cookie;
    gzip->stream.avail_in = 0;
    gzip->stream.end_of_stream = true;
    bool is_whole = drain(gzip);
    return fclose(gzip->file) == 0 && is_whole ? 0 : EOF;
}

FILE *gzip_open(FILE *file, unsigned level) {
    ASSERT(level >= 1 && level <= GZIP_LEVEL_MAX);
    struct gzip *gzip = memory_new(sizeof *gzip);
    gzip->file = file;
    isal_deflate_init(&gzip->stream);
    gzip->stream.gzip_flag = IGZIP_GZIP;
    gzip->stream.level = (level + 2) / 3; /* ISA-L has three. */
    gzip->stream.level_buf = gzip->tables;
    gzip->stream.level_buf_size = sizeof gzip->tables;
    FILE *stream = fopencookie(gzip, "w", (cookie_io_functions_t){.write = write_bytes, .close = finish});
    CHECK(stream != NULL);
    return stream;
}
