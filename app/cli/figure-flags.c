#include "figure-flags.h"

#if COP_HAVE_PLOTS
#include "ui/scene/figure.h"

#define GROUP "Figure, with --plot"
#define MOST_FIGURES 32

static const CopParam figure_param = {
    .name = "figure",
    .help = "Which figure to draw; by default the result's usual one.",
    .type = COP_PARAM_CHOICE,
};

static const CopParam size_param = {
    .name = "figure-size",
    .help = "Its width and height, as in 800x600 (pixels), 180x120mm or 7x5in.",
    .type = COP_PARAM_TEXT,
    .placeholder = "WxH",
};

static const CopParam dpi_param = {
    .name = "figure-dpi",
    .help = "The dots to an inch of a PNG, and of the images in an SVG or PDF.",
    .type = COP_PARAM_INT,
    .placeholder = "N",
    .minimum = 36,
    .maximum = 2400,
};

void cli_flags_add_figure(CliFlags *flags)
{
    static const char *names[MOST_FIGURES + 1];
    const CopFigure *const *figures = cop_figures();

    cli_flags_add(flags, GROUP, &figure_param)->param.choices = names;
    cli_flags_add(flags, GROUP, &size_param);
    cli_flags_add(flags, GROUP, &dpi_param);
    for (int i = 0; figures[i] && i < MOST_FIGURES; i++) {
        names[i] = figures[i]->name;
        for (const CopParam *param = figures[i]->params; param && param->name; param++)
            if (!cli_flags_find(flags, param->name))
                cli_flags_add(flags, GROUP, param);
    }
}

static const char *get_if_about_figure(const CliArguments *arguments, const CliFlag *flag)
{
    return g_str_equal(flag->group, GROUP) ? cli_arguments_get(arguments, &flag->param) : NULL;
}

static CopFigureRequest *read_request(const CliArguments *arguments, GError **error)
{
    g_autoptr(CopFigureRequest) request =
        cop_figure_request_new(cli_arguments_get(arguments, &figure_param));
    const char *size = cli_arguments_get(arguments, &size_param);
    const char *dpi = cli_arguments_get(arguments, &dpi_param);

    if (size && !cop_figure_size_parse(size, &request->size, error))
        return NULL;
    request->dpi = dpi ? g_ascii_strtod(dpi, NULL) : 0;
    for (guint i = 0; i < arguments->flags->len; i++) {
        const CliFlag *flag = arguments->flags->pdata[i];
        cop_figure_request_set(request, flag->param.name, get_if_about_figure(arguments, flag));
    }
    cop_figure_request_set(request, figure_param.name, NULL);
    cop_figure_request_set(request, size_param.name, NULL);
    cop_figure_request_set(request, dpi_param.name, NULL);
    return g_steal_pointer(&request);
}

static gboolean refuse_idle_flags(const CliArguments *arguments, GError **error)
{
    for (guint i = 0; i < arguments->flags->len; i++) {
        const CliFlag *flag = arguments->flags->pdata[i];
        if (get_if_about_figure(arguments, flag))
            return cop_fail(error, COP_ERROR_USAGE, "%s applies only with --plot", flag->spelling);
    }
    return TRUE;
}

gboolean cli_figure_check(const CliArguments *arguments, GError **error)
{
    const char *path = cli_arguments_get(arguments, &cli_plot_param);
    if (!path)
        return refuse_idle_flags(arguments, error);

    g_autoptr(CopFigureRequest) request = read_request(arguments, error);
    return request && cop_figure_request_check(request, path, error) &&
           (!request->figure || cop_figure_request_check_options(request, request->figure, error));
}

gboolean cli_figure_write(const CliArguments *arguments, CopResult *result, FILE *stream,
                          GCancellable *cancellable, GError **error)
{
    const char *path = cli_arguments_get(arguments, &cli_plot_param);
    g_autoptr(CopFigureRequest) request = read_request(arguments, error);

    return request && cop_figure_request_write(request, result, path, stream, cancellable, error);
}

#else

void cli_flags_add_figure(CliFlags *flags)
{
}

gboolean cli_figure_check(const CliArguments *arguments, GError **error)
{
    return !cli_arguments_get(arguments, &cli_plot_param) ||
           cop_fail(error, COP_ERROR_UNAVAILABLE,
                    "this build cannot draw figures; build with Cairo, Pango and -Dplots=enabled");
}

gboolean cli_figure_write(const CliArguments *arguments, CopResult *result, FILE *stream,
                          GCancellable *cancellable, GError **error)
{
    return cli_figure_check(arguments, error);
}

#endif
