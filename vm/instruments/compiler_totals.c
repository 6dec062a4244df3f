/* The totals of a VM that has no compiler, until one says otherwise. */
#include "vm/instruments/compiler_totals.h"

struct compiler_totals compiler_totals = {.mode = "interpreted"};
