/* Reading the boot loader's class files, through the JDK's own libjimage and libzip. */
#include "vm/loader/loading/boot_path.h"

#include "vm/base/vector.h"
#include "vm/library/release.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

struct path_entry {
    const char *module_name; /* that it patches; NULL on the appended path */
    const char *path;
    void *archive; /* NULL for a folder */
};

/* All of these are immutable once the path is open. */
static VECTOR(struct path_entry) entries;
static const char *java_home;

static struct {
    void *file;
    int64_t (*find)(void *file, const char *module_name, const char *version, const char *name, int64_t *size_bytes);
    int64_t (*read)(void *file, int64_t location, uint8_t *bytes, int64_t size_bytes);
} image;

static struct {
    void *(*open)(const char *path, char **message);
    void *(*find)(void *archive, const char *name, int32_t *size_bytes, int32_t *name_length);
    uint8_t (*read)(void *archive, void *entry, uint8_t *bytes, char *name);
} zip;

static void *jdk_function(const char *library_name, const char *name) {
    SCOPED_FREE char *path = text_format("%s/lib/%s", java_home, library_name);
    void *library = dlopen(path, RTLD_LAZY);
    void *function = library == NULL ? NULL : dlsym(library, name);
    if (function == NULL)
        refuse("cannot use the JDK at %s: %s", java_home, dlerror());
    return function;
}

static void *archive_open(const char *path) {
    if (zip.open == NULL) {
        zip.open = jdk_function("libzip.so", "ZIP_Open");
        zip.find = jdk_function("libzip.so", "ZIP_FindEntry");
        zip.read = jdk_function("libzip.so", "ZIP_ReadEntry");
    }
    char *message = NULL;
    return zip.open(path, &message);
}

/* As on any class path, an entry that is missing or unreadable is passed over. */
static void add_entries(const char *module_name, const char *list) {
    char *rest = text_format("%s", list);
    for (const char *path; (path = strsep(&rest, ":")) != NULL;) {
        struct stat status;
        if (stat(path, &status) != 0)
            continue;
        void *archive = S_ISDIR(status.st_mode) ? NULL : archive_open(path);
        if (archive != NULL || S_ISDIR(status.st_mode))
            VECTOR_PUSH(&entries, {module_name, path, archive});
    }
}

void boot_path_open(const struct boot_options *options) {
    java_home = text_format("%s", options->java_home);
    void *(*open_image)(const char *path, int32_t *error) = jdk_function("libjimage.so", "JIMAGE_Open");
    image.find = jdk_function("libjimage.so", "JIMAGE_FindResource");
    image.read = jdk_function("libjimage.so", "JIMAGE_GetResource");
    SCOPED_FREE char *path = text_format("%s/lib/modules", java_home);
    int32_t error;
    image.file = open_image(path, &error);
    if (image.file == NULL)
        refuse("cannot read the class library at %s; the JDK is damaged", path);

    for (const char *const *patch = options->patches; patch != NULL && *patch != NULL; patch++) {
        const char *equals = strchr(*patch, '=');
        if (equals == NULL)
            refuse("--patch-module %s names no path; write --patch-module MODULE=PATH", *patch);
        add_entries(text_format("%.*s", (int)(equals - *patch), *patch), equals + 1);
    }
    if (options->append_path != NULL)
        add_entries(NULL, options->append_path);
}

static struct class_bytes bytes_new(size_t length_bytes, const char *source) {
    return (struct class_bytes){memory_resize(NULL, length_bytes + 1), length_bytes, source};
}

static struct class_bytes bytes_if(bool was_read, struct class_bytes found) {
    if (was_read)
        return found;
    free(found.bytes);
    return (struct class_bytes){0};
}

static struct class_bytes read_from_folder(const struct path_entry *entry, const char *file_name) {
    SCOPED_FREE char *path = text_format("%s/%s", entry->path, file_name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return (struct class_bytes){0};
    struct stat status;
    struct class_bytes found = bytes_new(fstat(file, &status) == 0 ? status.st_size : 0, entry->path);
    bool was_read = read(file, found.bytes, found.length_bytes) == (ssize_t)found.length_bytes;
    close(file);
    return bytes_if(was_read, found);
}

static struct class_bytes read_from_archive(const struct path_entry *entry, const char *file_name) {
    int32_t size_bytes, name_length;
    void *member = zip.find(entry->archive, file_name, &size_bytes, &name_length);
    if (member == NULL)
        return (struct class_bytes){0};
    SCOPED_FREE char *name = memory_new((size_t)name_length + 1);
    struct class_bytes found = bytes_new((uint32_t)size_bytes, entry->path);
    return bytes_if(zip.read(entry->archive, member, found.bytes, name), found);
}

static struct class_bytes read_from_image(const char *module_name, const char *file_name) {
    int64_t size_bytes;
    int64_t location = image.find(image.file, module_name, jdk_release->name, file_name, &size_bytes);
    if (location == 0)
        return (struct class_bytes){0};
    struct class_bytes found = bytes_new(size_bytes, NULL);
    return bytes_if(image.read(image.file, location, found.bytes, size_bytes) == size_bytes, found);
}

static bool serves(const struct path_entry *entry, const char *module_name) {
    if (entry->module_name == NULL || module_name == NULL)
        return entry->module_name == module_name;
    return strcmp(entry->module_name, module_name) == 0;
}

struct class_bytes boot_path_read(const char *module_name, const struct symbol *class_name) {
    char file_name[PATH_MAX];
    if (class_name->length + sizeof ".class" > sizeof file_name)
        return (struct class_bytes){0};
    memcpy(mempcpy(file_name, class_name->text, class_name->length), ".class", sizeof ".class");
    for (const struct path_entry *entry = entries.items; entry < entries.items + entries.count; entry++) {
        if (!serves(entry, module_name))
            continue;
        struct class_bytes found =
            entry->archive != NULL ? read_from_archive(entry, file_name) : read_from_folder(entry, file_name);
        if (found.bytes != NULL)
            return found;
    }
    return module_name == NULL ? (struct class_bytes){0} : read_from_image(module_name, file_name);
}

const char *loader_java_home(void) {
    return java_home;
}
