#include "arguments.h"
#include "bench-report.h"
#include "figure-flags.h"
#include "interrupt.h"
#include "progress.h"

#if COP_HAVE_PLOTS
#include "ui/scene/bench-figure.h"
#endif

#define GROUP "Benchmark"

enum {
    ROWS,
    COLUMNS,
    BLOCKS,
    COLUMN_BLOCKS,
    REPEATS,
    SAVE,
};

static const CopParam params[] = {
    [ROWS] = {.name = "rows",
              .help = "The rows to measure; by default 3000 to 10000, more with more threads.",
              .type = COP_PARAM_INT,
              .placeholder = "N",
              .minimum = 4,
              .maximum = 1e7},
    [COLUMNS] = {.name = "columns",
                 .help = "The values in a row.",
                 .type = COP_PARAM_INT,
                 .placeholder = "N",
                 .fallback = "1000",
                 .minimum = 1,
                 .maximum = 1e7},
    [BLOCKS] = {.name = "blocks",
                .help = "The blocks of rows to try.",
                .type = COP_PARAM_TEXT,
                .placeholder = "N,...",
                .fallback = "48,96,192,384,768,1536"},
    [COLUMN_BLOCKS] = {.name = "column-blocks",
                       .help = "The blocks of columns to try.",
                       .type = COP_PARAM_TEXT,
                       .placeholder = "N,...",
                       .fallback = "32,64,128,256,512"},
    [REPEATS] = {.name = "repeats",
                 .help = "How often to run each; the least time counts.",
                 .type = COP_PARAM_INT,
                 .placeholder = "N",
                 .fallback = "2",
                 .minimum = 1,
                 .maximum = 1000},
    [SAVE] = {.name = "save",
              .help = "Keep the best blocks, for dist to use on this kind of processor.",
              .type = COP_PARAM_FLAG},
};

/* These mean what they mean to dist, but that fewer threads are tried too. */
static const char *const job_params[] = {"precision", "threads", "max-memory", "seed", NULL};

static void add_flags(const CliCommand *command, CliFlags *flags)
{
    g_autoptr(CopJob) job = cop_job_new("dist", NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(params); i++)
        cli_flags_add(flags, GROUP, &params[i]);
    for (const char *const *name = job_params; *name; name++)
        cli_flags_add(flags, GROUP, cop_job_find_param(job, *name));
    cli_flags_add(flags, CLI_GROUP_OUTPUTS, &cli_plot_param);
    cli_flags_add(flags, CLI_GROUP_REPORTING, &cli_json_param);
    cli_flags_add(flags, CLI_GROUP_REPORTING, &cli_progress_param);
}

static const char *get_text(const CliArguments *arguments, int param)
{
    const char *text = cli_arguments_get(arguments, &params[param]);

    return text ? text : params[param].fallback;
}

static gint64 get_int(const CliArguments *arguments, int param)
{
    const char *text = get_text(arguments, param);

    return text ? g_ascii_strtoll(text, NULL, 10) : 0;
}

/* Returns them rising, each once. */
static GArray *parse_sizes(const CliArguments *arguments, int param, GError **error)
{
    g_auto(GStrv) words = g_strsplit(get_text(arguments, param), ",", -1);
    g_autofree gboolean *is_named = g_new0(gboolean, COP_LARGEST_BLOCK + 1);
    gboolean is_valid = *words != NULL;

    for (char **word = words; is_valid && *word; word++) {
        guint64 size = 0;
        is_valid = g_ascii_string_to_unsigned(*word, 10, 1, COP_LARGEST_BLOCK, &size, NULL);
        is_named[size] = TRUE;
    }
    if (!is_valid) {
        g_set_error(error, COP_ERROR, COP_ERROR_USAGE,
                    "--%s cannot be \"%s\": it takes numbers from 1 to %d, between commas",
                    params[param].name, get_text(arguments, param), COP_LARGEST_BLOCK);
        return NULL;
    }
    GArray *sizes = g_array_new(FALSE, FALSE, sizeof(gint32));
    for (gint32 size = 1; size <= COP_LARGEST_BLOCK; size++)
        if (is_named[size])
            g_array_append_val(sizes, size);
    return sizes;
}

static CopBench *measure(const CliArguments *arguments, const CopWatch *watch, GError **error)
{
    g_autoptr(CopJob) job = cop_job_new("dist", NULL);
    g_autoptr(GArray) blocks = parse_sizes(arguments, BLOCKS, error);
    g_autoptr(GArray) column_blocks = blocks ? parse_sizes(arguments, COLUMN_BLOCKS, error) : NULL;
    const CopBenchSettings settings = {get_int(arguments, ROWS),
                                       get_int(arguments, COLUMNS),
                                       (int)get_int(arguments, REPEATS),
                                       {blocks, column_blocks}};

    for (const char *const *name = job_params; *name; name++)
        cop_job_set(job, *name, cli_arguments_get(arguments, cop_job_find_param(job, *name)), NULL);
    return column_blocks ? cop_bench_run(job, &settings, watch, error) : NULL;
}

static gboolean write_plot(const CopBench *bench, CopStagedFile *file, GError **error)
{
#if COP_HAVE_PLOTS
    if (!cop_bench_figure_write(bench, cop_staged_file_get_path(file),
                                cop_staged_file_get_stream(file), error))
        return FALSE;
#endif
    return cop_staged_file_finish(file, error);
}

static gboolean run_bench(const CliCommand *command, const CliArguments *arguments, GError **error)
{
    const char *plot = cli_arguments_get(arguments, &cli_plot_param);
    g_autoptr(CliProgress) progress =
        cli_progress_new(cli_arguments_get(arguments, &cli_progress_param));
    const CopWatch watch = {cli_progress_show, progress, cli_interrupt_watch()};
    g_autoptr(CopStagedFile) file = NULL;

    if (!cli_figure_check(arguments, error) || (plot && !(file = cop_staged_file_new(plot, error))))
        return FALSE;
    if (file)
        cli_interrupt_remove_on_exit(cop_staged_file_get_temporary_path(file));
    g_autoptr(CopBench) bench = measure(arguments, &watch, error);
    if (!bench || (file && !write_plot(bench, file, error)))
        return FALSE;

    cli_interrupt_stop_watching();
    g_autofree char *saved =
        cli_arguments_is_on(arguments, &params[SAVE]) ? cop_tuning_get_path() : NULL;
    if ((saved && !cop_tuning_save(bench->precision, bench->best, error)) ||
        (file && !cop_staged_file_commit(file, error)))
        return FALSE;
    cli_progress_finish(progress);
    cli_print_bench(bench, saved, plot, cli_arguments_is_on(arguments, &cli_json_param));
    return TRUE;
}

const CliCommand cli_bench_command = {
    .name = "bench",
    .help = "Time dist over block sizes and thread counts.",
    .add_flags = add_flags,
    .run = run_bench,
};
