#include "figure-flags.h"
#include "interrupt.h"
#include "outputs.h"

static void add_flags(const CliCommand *command, CliFlags *flags)
{
    cli_flags_add(flags, CLI_GROUP_OUTPUTS, &cli_plot_param);
    cli_flags_add_figure(flags);
    cli_flags_add(flags, CLI_GROUP_REPORTING, &cli_json_param);
    cli_flags_add(flags, CLI_GROUP_REPORTING, &cli_progress_param);
}

static gboolean plot(const CliCommand *command, const CliArguments *arguments, GError **error)
{
    if (!cli_arguments_get(arguments, &cli_plot_param))
        return cop_fail(error, COP_ERROR_USAGE, "name the figure to write: --plot %s",
                        cli_plot_param.placeholder);

    GCancellable *cancellable = cli_interrupt_watch();
    g_autoptr(CliOutputs) outputs = cli_outputs_open(arguments, NULL, error);
    if (!outputs)
        return FALSE;

    g_autoptr(CopResult) result = cop_result_load(arguments->operand, cancellable, error);
    if (!result || !cli_outputs_write(outputs, result, cancellable, error))
        return FALSE;

    cli_outputs_report(outputs, result, cli_arguments_is_on(arguments, &cli_json_param));
    return TRUE;
}

const CliCommand cli_plot_command = {
    .name = "plot",
    .operand = "RESULT.h5",
    .help = "Draw the figure of a result file.",
    .add_flags = add_flags,
    .run = plot,
};
