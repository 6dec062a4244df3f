/* Looking things up in a method's code. */
#include "vm/code/code.h"

const struct code *code_untranslated;
const char *code_interpreter_entry;

const struct site *code_site_at(const struct code *code, const char *pc) {
    uint32_t offset_bytes = (uint32_t)(pc - code->start);
    const struct site *site = code->sites; /* No pc that is asked about lies before the first. */
    for (uint32_t count = code->site_count; count > 1;) {
        uint32_t half = count / 2;
        site += site[half].offset_bytes <= offset_bytes ? half : 0;
        count -= half;
    }
    return site;
}
