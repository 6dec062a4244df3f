/* What the command line says about loading. Fixed before the first class is defined. */
#ifndef VM_LOADER_OPTIONS_H
#define VM_LOADER_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

struct loader_options {
    bool verify_local, verify_remote, unload_classes, enable_preview;
    uint64_t metaspace_bytes, max_metaspace_bytes;
    bool ignores_finalizers; /* --finalization=disabled */
};

extern struct loader_options loader_options;

#endif
