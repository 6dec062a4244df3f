#include "common/concurrent.h"

bool concurrent_run_phase(const char *name, void (*work)(void), bool (*goes_on)(void)) {
    gc_host->work_begin();
    gc_host->concurrent_begin(name);
    work();
    bool answer = goes_on();
    gc_host->work_end();
    gc_host->concurrent_end();
    return answer;
}
