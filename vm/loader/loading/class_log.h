/* -Xlog:class+init: each step in a class's life, with the thread that took it and the instruction that led to it.
 * -XX:LogClasses chooses the classes, and has -XX:+GCWatch record their steps too. */
#ifndef VM_LOADER_LOADING_CLASS_LOG_H
#define VM_LOADER_LOADING_CLASS_LOG_H

#include "vm/base/log.h"
#include "vm/base/symbol.h"
#include "vm/instruments/options.h"

bool class_log_is_chosen(const struct symbol *name);

static inline bool class_log_wants(const struct symbol *name) {
    return UNLIKELY(instrument_options.watch || log_enabled("class+init")) && class_log_is_chosen(name);
}

/* Logs "STAGE 'NAME'" and then the formatted text, if the class is wanted. From a running thread; no safepoint. */
void class_log(const char *stage, const struct symbol *name, const char *format, ...) PRINTF_LIKE(3);

#endif
