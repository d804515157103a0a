#include "output-kinds.h"

#include "figure-flags.h"
#include <string.h>

static gboolean check_array(const CliOutput *output, const CopJob *job, GError **error)
{
    return cop_output_check(output->flag->output, job, output->path, error);
}

static gboolean write_array(const CliOutput *output, CopResult *result, FILE *stream,
                            GCancellable *cancellable, GError **error)
{
    const CopDestination to = {output->path, stream, output->file, cancellable, output->left_out};

    return cop_output_write(output->flag->output, result, &to, error);
}

static gboolean check_result(const CliOutput *output, const CopJob *job, GError **error)
{
    g_autofree char *path = g_ascii_strdown(output->path, -1);

    if (!g_str_has_suffix(path, ".h5") && !g_str_has_suffix(path, ".hdf5"))
        return cop_fail(error, COP_ERROR_USAGE,
                        "-o writes an HDF5 result file, so its name ends in .h5, unlike \"%s\"",
                        output->path);
    return TRUE;
}

static gboolean write_result(const CliOutput *output, CopResult *result, FILE *stream,
                             GCancellable *cancellable, GError **error)
{
    return cop_result_write(result, output->file, cancellable, error);
}

static gboolean write_recipe(const CliOutput *output, CopResult *result, FILE *stream,
                             GCancellable *cancellable, GError **error)
{
    g_autofree char *json = cop_result_job_to_json(result);

    fprintf(stream, "%s\n", g_strchomp(json));
    return TRUE;
}

static gboolean write_figure(const CliOutput *output, CopResult *result, FILE *stream,
                             GCancellable *cancellable, GError **error)
{
    return cli_figure_write(output->arguments, result, stream, cancellable, error);
}

const CliOutputKind *cli_output_kind_of(const CliFlag *flag)
{
    static const CliOutputKind array_kind = {TRUE, check_array, write_array};
    static const struct {
        const CopParam *param;
        CliOutputKind kind;
    } own_kinds[] = {
        {&cli_result_param, {FALSE, check_result, write_result}},
        {&cli_plot_param, {FALSE, NULL, write_figure}},
        {&cli_recipe_param, {TRUE, NULL, write_recipe}},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(own_kinds); i++) {
        if (strcmp(flag->param.name, own_kinds[i].param->name) == 0)
            return &own_kinds[i].kind;
    }
    return flag->output ? &array_kind : NULL;
}
