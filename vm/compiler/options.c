/* The flags that steer the compiler, and -XX:CompileCommand. */
#include "vm/compiler/options.h"

#include "vm/base/fatal.h"
#include "vm/base/text.h"
#include "vm/base/vector.h"
#include "vm/compiler/compiler.h"
#include "vm/library/methods.h"

#include <fnmatch.h>
#include <strings.h>

struct compiler_options compiler_options = {
    .is_used = true,
    .interprets_first = true,
    .compiles_in_background = true,
    .replaces_on_stack = true,
    .threshold = 400,
    .code_cache_bytes = 240 << 20,
    .inlines = true,
    .inline_bytes = 70,
    .hot_inline_bytes = 400,
    .inline_depth = 18,
    .analyzes_escapes = true,
    .eliminates_allocations = true,
    .eliminates_locks = true,
    .hoists = true,
    .eliminates_range_checks = true,
    .unswitches = true,
    .vectorizes = true,
    .unroll_limit = 60,
    .avx_level = 3,
    .selects = true,
    .has_implicit_null_checks = true,
    .register_limit = 16,
    .last_compilation = UINT32_MAX,
};

#define OPTION(member) &compiler_options.member

const struct flag compiler_flags[] = {
    {"UseCompiler", FLAG_BOOL, OPTION(is_used), "compile hot methods to machine code; -Xint turns this off"},
    {"UseInterpreter", FLAG_BOOL, OPTION(interprets_first),
     "interpret a method until it is hot; -Xcomp turns this off"},
    {"BackgroundCompilation", FLAG_BOOL, OPTION(compiles_in_background),
     "let the program run on while a method is compiled; -Xbatch turns this off"},
    {"UseOnStackReplacement", FLAG_BOOL, OPTION(replaces_on_stack), "move a long-running loop to compiled code"},
    {"CompileThreshold", FLAG_NUMBER, OPTION(threshold),
     "profiled calls, or eight times as many loop turns, after which a method is compiled", 0, 1 << 27},
    {"ReservedCodeCacheSize", FLAG_SIZE, OPTION(code_cache_bytes), "the most memory for compiled code", 16 << 10,
     2048ULL << 20},
    {"CompileCommand", FLAG_LIST, OPTION(commands),
     "COMMAND,Class::method, where COMMAND is exclude, compileonly, dontinline, inline or print"},
    {"Inline", FLAG_BOOL, OPTION(inlines), "inline calls in compiled code"},
    {"MaxInlineSize", FLAG_NUMBER, OPTION(inline_bytes),
     "the most bytes of bytecode that are inlined at any call that runs"},
    {"FreqInlineSize", FLAG_NUMBER, OPTION(hot_inline_bytes), "the same at a hot call"},
    {"MaxInlineLevel", FLAG_NUMBER, OPTION(inline_depth), "how deep inlining goes"},
    {"DoEscapeAnalysis", FLAG_BOOL, OPTION(analyzes_escapes),
     "find the objects that never leave the compiled code that makes them"},
    {"EliminateAllocations", FLAG_BOOL, OPTION(eliminates_allocations),
     "keep the fields of such an object in registers, and never allocate it"},
    {"EliminateLocks", FLAG_BOOL, OPTION(eliminates_locks),
     "do that even if the object is locked, and drop the locking"},
    {"UseLoopPredicate", FLAG_BOOL, OPTION(hoists), "move invariant loads and checks out of loops"},
    {"RangeCheckElimination", FLAG_BOOL, OPTION(eliminates_range_checks),
     "check a counted loop's array indices once, before it"},
    {"LoopUnswitching", FLAG_BOOL, OPTION(unswitches),
     "make a version of a small loop for each outcome of an invariant test"},
    {"LoopUnrollLimit", FLAG_NUMBER, OPTION(unroll_limit), "the most operations that a loop is unrolled to", 0,
     1 << 29},
    {"UseSuperWord", FLAG_BOOL, OPTION(vectorizes), "use vector instructions for array loops and integer reductions"},
    {"UseAVX", FLAG_NUMBER, OPTION(avx_level),
     "the newest instructions to use, if the processor has them: 0 for SSE, 1 for AVX, 2 for AVX2, 3 for AVX-512", 0,
     3},
    {"UseConditionalMoves", FLAG_BOOL, OPTION(selects), "replace a small, unpredictable branch by a conditional move"},
    {"ImplicitNullChecks", FLAG_BOOL, OPTION(has_implicit_null_checks),
     "let the processor's fault stand for a null check"},
    {"PrintCompilation", FLAG_BOOL, OPTION(prints_compilations),
     "print a line for each method that is compiled, or whose code is retired"},
    {"PrintInlining", FLAG_BOOL, OPTION(prints_inlining), "print whether each call is inlined, and why not"},
    {"TraceDeoptimization", FLAG_BOOL, OPTION(prints_traps),
     "print a line whenever compiled code meets what it speculated against"},
    {"DumpPerfMapAtExit", FLAG_BOOL, OPTION(writes_perf_map),
     "write /tmp/perf-PID.map, which names compiled code for perf"},
    {"VerifyIR", FLAG_BOOL, OPTION(verifies_ir), "check the compiler's graph after each pass"},
    {"DeoptimizeALot", FLAG_BOOL, OPTION(deoptimizes_a_lot),
     "to test the compiler: fail guards that hold, and invalidate all code now and then"},
    {"CompilerStressSeed", FLAG_NUMBER, OPTION(stress_seed),
     "to test the compiler: if not 0, make some of its choices at random"},
    {"CompilerRegisters", FLAG_NUMBER, OPTION(register_limit),
     "to test the compiler: how many registers of each kind it may use", 6, 16},
    {"CIStart", FLAG_NUMBER, OPTION(first_compilation),
     "to find a miscompilation: skip the compilations before this number"},
    {"CIStop", FLAG_NUMBER, OPTION(last_compilation), "and those from this number on"},
    {NULL},
};

struct pattern {
    const char *class_name, *method_name; /* for fnmatch; the class's has dots */
};

static VECTOR(struct pattern) patterns[COMMAND_LIMIT];

/* HotSpot takes java.lang.String::indexOf and java/lang/String.indexOf, and a comma or a space before the method too.
 */
static bool parse_pattern(char *text, struct pattern *pattern) {
    text[strcspn(text, "(")] = '\0';
    char *colons = strstr(text, "::"), *separator = colons != NULL                ? colons
                                                    : strpbrk(text, ", ") != NULL ? strpbrk(text, ", ")
                                                                                  : strrchr(text, '.');
    if (separator == NULL)
        return false;
    *separator = '\0';
    *pattern = (struct pattern){text_replace(text, '/', '.'), separator + (colons != NULL ? 2 : 1)};
    return *pattern->class_name != '\0' && *pattern->method_name != '\0';
}

static void parse_command(const char *given) {
    static const char *const names[COMMAND_LIMIT] = {[COMMAND_EXCLUDE] = "exclude",
                                                     [COMMAND_COMPILE_ONLY] = "compileonly",
                                                     [COMMAND_DONT_INLINE] = "dontinline",
                                                     [COMMAND_INLINE] = "inline",
                                                     [COMMAND_PRINT] = "print"};
    size_t length = strcspn(given, ", ");
    int command = 0;
    while (command < COMMAND_LIMIT &&
           (strlen(names[command]) != length || strncasecmp(names[command], given, length) != 0))
        command++;
    struct pattern pattern;
    if (strcmp(given, "quiet") == 0)
        return;
    if (command == COMMAND_LIMIT)
        warning("-XX:CompileCommand=%s is ignored; the commands are exclude, compileonly, dontinline, inline and print",
                given);
    else if (given[length] == '\0' || !parse_pattern(text_format("%s", given + length + 1), &pattern))
        warning("-XX:CompileCommand=%s is ignored; name a method, as in %s,java.lang.String::indexOf", given,
                names[command]);
    else
        VECTOR_PUSH(&patterns[command], pattern);
}

void commands_parse(void) {
    SCOPED_FREE char *lines = text_format("%s", compiler_options.commands == NULL ? "" : compiler_options.commands);
    char *rest;
    for (const char *line = strtok_r(lines, "\n", &rest); line != NULL; line = strtok_r(NULL, "\n", &rest))
        parse_command(line);
}

bool command_applies(enum command command, const struct method *method) {
    for (size_t i = 0; i < patterns[command].count; i++)
        if (fnmatch(patterns[command].items[i].class_name, method->holder->external_name, 0) == 0 &&
            fnmatch(patterns[command].items[i].method_name, method->name->text, 0) == 0)
            return true;
    return false;
}

bool method_may_be_inlined(const struct method *method) {
    return !method_needs_own_frame(method) && !command_applies(COMMAND_EXCLUDE, method) &&
           !command_applies(COMMAND_DONT_INLINE, method);
}

bool method_may_be_compiled(const struct method *method) {
    return !method_needs_own_frame(method) && !command_applies(COMMAND_EXCLUDE, method) &&
           (patterns[COMMAND_COMPILE_ONLY].count == 0 || command_applies(COMMAND_COMPILE_ONLY, method));
}
