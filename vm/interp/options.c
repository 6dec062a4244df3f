/* The flags that steer the interpreter. */
#include "vm/interp/interpreter.h"

struct interpreter_options interpreter_options = {
    .threshold = 60, .inlines = true, .uses_intrinsics = true, .fuses = true};

const struct flag interpreter_flags[] = {
    {"RetranslateThreshold", FLAG_NUMBER, &interpreter_options.threshold,
     "calls or loop turns after which a method leaves the interpreter's first tier", 1, 1 << 20},
    {"TranslatorInlining", FLAG_BOOL, &interpreter_options.inlines,
     "in hot interpreted code, put the field access in place of a call to a getter or a setter"},
    {"TranslatorIntrinsics", FLAG_BOOL, &interpreter_options.uses_intrinsics,
     "carry out the class library's hot spots without calling them"},
    {"TranslatorFusion", FLAG_BOOL, &interpreter_options.fuses,
     "run frequent sequences of instructions with one dispatch"},
    {"TranslatorTally", FLAG_TEXT, &interpreter_options.tally_path,
     "at exit, write each run of instructions and how often it ran to this file"},
    {NULL},
};
