#include "base/cpu.h"
#include "commands/commands.h"
#include "io/gzip.h"
#include "problem/builtin/builtin.h"
#include "problem/builtin/generator.h"
#include "problem/builtin/table.h"
#include "terminal/print.h"

static void print_problem(const gb_builtin *problem) {
    printf("  %-10s %s\n    kinds:", problem->format.name, problem->title);
    const char *kind;
    for (size_t i = 0; (kind = gb_kind_name(problem, i)); i++)
        printf(" %s", kind);
    putchar('\n');
    for (const gb_statement *variant = problem->statements + 1; variant->name; variant++)
        printf("    variant: %s\n", variant->name);
}

int cli_info(const cli_arguments *arguments) {
    (void)arguments;
    gb_error error;
    const gb_kernels *chosen = gb_kernels_choose(&error), *kernels;
    if (!chosen)
        return cli_trouble(&error);
    char cpu[128];
    gb_cpu_name(cpu, sizeof cpu);
    printf("version: " GB_VERSION "\ncpu: %s\nthreads: %u\nkernels:", cpu, gb_default_threads());
    for (size_t i = 0; (kernels = gb_kernels_at(i)); i++)
        printf(" %s", kernels->name);
    printf("\nkernel in use: %s\ngzip: %s\nproblems:\n", chosen->name, gb_gzip_library());
    for (size_t i = 0; i < gb_builtin_count; i++)
        print_problem(gb_builtins[i]);
    return CLI_EXIT_FINE;
}
