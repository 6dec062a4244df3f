/* Writing, checking and reading the files that options name. */
#include "vm/base/files.h"

#include "vm/base/text.h"
#include "vm/base/vector.h"

#include <errno.h>
#include <iconv.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool file_append_whole(int file, const char *record, size_t record_bytes, off_t *size_bytes) {
    for (size_t done = 0; done < record_bytes;) {
        ssize_t count = write(file, record + done, record_bytes - done);
        int error = errno;
        if (count < 0 && error != EINTR) {
            /* By the position, not `size_bytes`: another process may have cut the file. A pipe cannot be cut. */
            if (done > 0 && ftruncate(file, lseek(file, 0, SEEK_CUR) - (off_t)done) != 0)
                errno = error;
            return false;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    *size_bytes += (off_t)record_bytes;
    return true;
}

bool file_is_creatable(const char *path) {
    SCOPED_FREE char *copy = text_format("%s", path);
    SCOPED_FREE char *folder =
        text_format("%s/", path[0] != '\0' && path[strlen(path) - 1] == '/' ? path : dirname(copy));
    return access(path, W_OK) == 0 || access(folder, W_OK) == 0;
}

void file_check_creatable(const char *option, const char *path) {
    if (!file_is_creatable(path))
        refuse("%s: cannot write %s: %s", option, path, strerror(errno));
}

static char *from_utf16(const char *option, char *bytes, size_t size_bytes) {
    size_t room_bytes = 2 * size_bytes;
    char *text = memory_new(room_bytes + 1), *end = text;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (converter == (iconv_t)-1 || iconv(converter, &bytes, &size_bytes, &end, &room_bytes) == (size_t)-1)
        refuse("%s: cannot read it as UTF-16: %s", option, strerror(errno));
    iconv_close(converter);
    return text;
}

char *file_read_text(const char *option, const char *path) {
    VECTOR(char) bytes = {0};
    FILE *file = fopen(path, "re");
    for (int byte; file != NULL && (byte = getc_unlocked(file)) != EOF;)
        VECTOR_PUSH(&bytes, (char)byte);
    if (file == NULL || ferror(file))
        refuse("%s: %s", option, strerror(errno));
    fclose(file);
    VECTOR_PUSH(&bytes, '\0');
    SCOPED_FREE char *text = bytes.items;
    if (text_after(text, "\xFF\xFE") != NULL || text_after(text, "\xFE\xFF") != NULL)
        return from_utf16(option, text, bytes.count - 1);
    const char *past_mark = text_after(text, "\xEF\xBB\xBF");
    return text_format("%s", past_mark != NULL ? past_mark : text);
}
