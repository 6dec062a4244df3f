/* What stands for the compiler in a build without it. Its flags are still accepted. */
#include "vm/compiler/compiler.h"

#include "vm/compiler/options.h"

void compiler_initialize(void) {
    commands_parse();
    compiler_options.is_used = false;
}

void compiler_end_startup(void) {
}
