/* Modules and packages, as java.lang.Module tells the VM about them. Each throws on a wrong argument.
 * Package names arrive as Java strings, with dots. */
#ifndef VM_LOADER_LOADING_MODULES_H
#define VM_LOADER_LOADING_MODULES_H

#include "vm/thread/thread.h"

void module_define(struct thread *self, struct handle module, bool is_open, struct handle version,
                   struct handle location, struct handle packages);
void module_set_boot_unnamed(struct thread *self, struct handle module);
void module_add_reads(struct thread *self, struct handle from, struct handle to); /* null: all unnamed modules */

enum export_scope { EXPORT_TO_ONE, EXPORT_TO_ALL, EXPORT_TO_ALL_UNNAMED };
void module_add_exports(struct thread *self, struct handle from, struct handle package, enum export_scope scope,
                        struct handle to);

/* BootLoader.getSystemPackageLocation, for a name with slashes, and getSystemPackageNames. */
struct object *boot_package_location(struct thread *self, struct handle name);
struct object *boot_package_names(struct thread *self);

#endif
