/* midden-gc-check: the contract suite as a tool. */
#include "tests/contract/trial.h"

#include "vm/base/build.h"
#include "vm/base/flags.h"
#include "vm/base/log.h"
#include "vm/base/relaunch.h"
#include "vm/base/text.h"
#include "vm/instruments/options.h"

#include <errno.h>
#include <getopt.h>
#include <libgen.h>
#include <string.h>

static const char usage[] =
    "Usage: midden-gc-check [OPTION]... MODULE [-XX:FLAG]... [-Xlog:SELECTOR]...\n"
    "Checks a collector against the contract of midden's ABI, with no Java. MODULE is a path, or the name of an\n"
    "installed collector. Flags are those of midden and of the module; the heap is 16m unless -Xmx says otherwise.\n\n"
    "  --only NAME    run one scenario; --list shows their names\n"
    "  --seed N       the first seed of the random programs (1)\n"
    "  --runs N       how many seeds each random scenario gets (3)\n"
    "  --steps N      the length of a random program (20000)\n"
    "  --timeout N    seconds after which a run counts as hung (60)\n"
    "  --debug        with --only: run once in this process, for a debugger\n"
    "  --keep-going   go on after a failure\n"
    "  --list, --help\n\n"
    "Exits with 0 if the module passes, 2 if it breaks a rule, and 1 if it cannot be checked.\n";

enum { PRINTED_STEPS_MAX = 60 };

static const struct scenario random_scenarios[] = {
    {"random", "random programs match a shadow heap"},
    {"random-unverified", "also without -XX:+VerifyGC, in a heap that grows", NULL, WITHOUT_VERIFYING | SMALL_START},
    {"random-threads", "also on several threads"},
    {NULL},
};

static const struct scenario *const groups[] = {random_scenarios, object_scenarios, reference_scenarios,
                                                memory_scenarios, thread_scenarios, concurrent_scenarios};

static struct {
    const char *module, *only;
    uint64_t seed, runs, steps, timeout_s;
    bool debug, keep_going;
    VECTOR(const char *) flags;
} options = {.seed = 1, .runs = 3, .steps = 20000, .timeout_s = 60};

static VECTOR(const struct scenario *) scenarios;

static uint64_t number_option(const char *name, uint64_t least) {
    char *end;
    errno = 0;
    uint64_t number = strtoull(optarg, &end, 10);
    if (errno != 0 || *optarg < '0' || *optarg > '9' || *end != 0 || number < least)
        refuse("--%s takes a whole number of at least %lu, not '%s'", name, least, optarg);
    return number;
}

static const char *known_scenario(const char *name) {
    const char *nearest = scenarios.items[0]->name;
    for (size_t i = 0; i < scenarios.count; i++)
        if (name_distance(scenarios.items[i]->name, name) < name_distance(nearest, name))
            nearest = scenarios.items[i]->name;
    if (name_distance(nearest, name) != 0)
        refuse("there is no scenario named '%s'; did you mean '%s'? --list shows them all", name, nearest);
    return nearest;
}

static void apply_option(int letter) {
    switch (letter) {
    case 1:
        if (options.module != NULL)
            refuse("one module at a time, not both %s and %s", options.module, optarg);
        options.module = optarg;
        break;
    case 'X':
        VECTOR_PUSH(&options.flags, optarg);
        break;
    case 'o':
        options.only = known_scenario(optarg);
        break;
    case 's':
        options.seed = number_option("seed", 0);
        break;
    case 'r':
        options.runs = number_option("runs", 1);
        break;
    case 'n':
        options.steps = number_option("steps", 1);
        break;
    case 't':
        options.timeout_s = number_option("timeout", 1);
        break;
    case 'd':
        options.debug = true;
        break;
    case 'k':
        options.keep_going = true;
        break;
    case 'l':
        for (size_t i = 0; i < scenarios.count; i++)
            printf("%-18s %s\n", scenarios.items[i]->name, scenarios.items[i]->promise);
        exit(0);
    case 'h':
        fputs(usage, stdout);
        exit(0);
    default:
        refuse("try midden-gc-check --help");
    }
}

static void parse_options(int count, char **arguments) {
    static const struct option table[] = {
        {"only", required_argument, NULL, 'o'},    {"seed", required_argument, NULL, 's'},
        {"runs", required_argument, NULL, 'r'},    {"steps", required_argument, NULL, 'n'},
        {"timeout", required_argument, NULL, 't'}, {"debug", no_argument, NULL, 'd'},
        {"keep-going", no_argument, NULL, 'k'},    {"list", no_argument, NULL, 'l'},
        {"help", no_argument, NULL, 'h'},          {NULL},
    };
    for (int letter; (letter = getopt_long(count, arguments, "-hX:", table, NULL)) != -1;)
        apply_option(letter);
    if (options.module == NULL)
        refuse("name a collector to check, as in: midden-gc-check ./libmine.so");
    if (options.debug && options.only == NULL)
        refuse("--debug runs one scenario: add --only NAME");
}

/* `text` is what follows "-X". */
static void apply_flag(const char *text) {
    if (strncmp(text, "log", 3) == 0) {
        log_configure(text + 3);
        return;
    }
    const char *long_name = strncmp(text, "mx", 2) == 0   ? "MaxHeapSize="
                            : strncmp(text, "ms", 2) == 0 ? "InitialHeapSize="
                            : strncmp(text, "X:", 2) == 0 ? ""
                                                          : NULL;
    SCOPED_FREE char *option = long_name != NULL ? text_format("%s%s", long_name, text + 2) : NULL;
    /* A flag may keep a pointer to its text. */
    if (option == NULL || !flags_apply(*long_name == 0 ? text + 2 : option))
        refuse("-X%s is no flag of the heap or of %s; `midden -XX:GC=help` lists them", text, collector->name);
}

static void load_module(char **arguments) {
    bool may_relaunch = !process_was_relaunched();
    SCOPED_FREE char *program = realpath("/proc/self/exe", NULL);
    SCOPED_FREE char *folder = text_format("%s/../" MIDDEN_LIBRARY_DIR "/collectors", dirname(program));
    flags_register(heap_flags);
    flags_register(instrument_flags);
    if (heap_load_collector(options.module, folder) != NULL)
        return;
    if (may_relaunch)
        relaunch(arguments);
    refuse("%s needs more static thread-local storage than " RELAUNCH_TUNABLE " leaves", options.module);
}

static void print_indented(char *text) {
    for (const char *line; (line = strsep(&text, "\n")) != NULL;)
        if (*line != 0)
            printf("    %s\n", line);
}

static void report_failure(const struct scenario *scenario, struct trial *trial, uint64_t seed, char **output) {
    printf("FAILED  %-18s %s\n", scenario->name, scenario->promise);
    if (scenario->run == NULL) {
        trial_shrink(trial, output);
        size_t count = trial->program.steps.count;
        printf("    seed %lu, shrunk from %lu steps to %zu; every run ends with an ordinary and a full collection\n",
               seed, options.steps, count);
        if (count <= PRINTED_STEPS_MAX)
            program_print(stdout, &trial->program);
    }
    print_indented(*output);
    printf("    to debug it: midden-gc-check %s --debug --only %s", options.module, scenario->name);
    if (scenario->run == NULL)
        printf(" --seed %lu --steps %lu", seed, options.steps);
    for (size_t i = 0; i < options.flags.count; i++)
        printf(" -X%s", options.flags.items[i]);
    putchar('\n');
}

static enum verdict check(const struct scenario *scenario) {
    SCOPED_FREE char *output = NULL;
    enum verdict verdict = VERDICT_PASSED;
    uint64_t runs = scenario->run == NULL && !options.debug ? options.runs : 1;
    for (uint64_t seed = options.seed; seed - options.seed < runs && verdict == VERDICT_PASSED; seed++) {
        struct trial trial = {scenario->traits, scenario->run, .timeout_s = options.timeout_s,
                              .in_place = options.debug};
        if (scenario->run == NULL)
            trial.program =
                program_generate(seed, scenario == &random_scenarios[2] ? PROGRAM_THREADS_MAX : 1, options.steps);
        verdict = trial_run(&trial, &output);
        if (verdict == VERDICT_FAILED)
            report_failure(scenario, &trial, seed, &output);
        VECTOR_FREE(&trial.program.steps);
    }
    if (verdict == VERDICT_REFUSED) {
        fputs(output, stderr);
        exit(1);
    }
    if (verdict != VERDICT_FAILED)
        printf("%-7s %-18s %s\n", verdict == VERDICT_PASSED ? "ok" : "skipped", scenario->name, scenario->promise);
    return verdict;
}

int main(int count, char **arguments) {
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        for (const struct scenario *scenario = groups[i]; scenario->name != NULL; scenario++)
            VECTOR_PUSH(&scenarios, scenario);
    options_are_strict = true; /* No command line of HotSpot comes here. */
    parse_options(count, arguments);
    load_module(arguments);
    for (size_t i = 0; i < options.flags.count; i++)
        if (strncmp(options.flags.items[i], "X:", 2) == 0)
            flags_apply_early(options.flags.items[i] + 2);
    for (size_t i = 0; i < options.flags.count; i++)
        apply_flag(options.flags.items[i]);

    unsigned tally[VERDICT_FAILED + 1] = {0};
    for (size_t i = 0; i < scenarios.count && (tally[VERDICT_FAILED] == 0 || options.keep_going); i++)
        if (options.only == NULL || options.only == scenarios.items[i]->name)
            tally[check(scenarios.items[i])]++;
    printf("%s: %u passed, %u failed, %u do not apply\n", collector->name, tally[VERDICT_PASSED], tally[VERDICT_FAILED],
           tally[VERDICT_SKIPPED]);
    return tally[VERDICT_FAILED] > 0 ? 2 : 0;
}
