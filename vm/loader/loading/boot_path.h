/* Where the boot loader finds class files: --patch-module, the JDK's image, and -Xbootclasspath/a. */
#ifndef VM_LOADER_LOADING_BOOT_PATH_H
#define VM_LOADER_LOADING_BOOT_PATH_H

#include "vm/loader/loading/load.h"

struct class_bytes {
    uint8_t *bytes; /* for free(); NULL if the class was not found */
    size_t length_bytes;
    const char *source; /* a folder or an archive, never freed; NULL for the image */
};

void boot_path_open(const struct boot_options *options);
/* Searches the module's patches and the image; or the appended path, if `module_name` is NULL. Thread-safe. */
struct class_bytes boot_path_read(const char *module_name, const struct symbol *class_name);

#endif
