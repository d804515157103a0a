/* Converting is the `info` operation with its prepared matrix as the one output. */
#include "arguments.h"

static void add_flags(const CliCommand *command, CliFlags *flags)
{
    const CopOperation *operation = cli_find_operation("info");
    const CopOutput *matrix = cop_output_find(command->second_operand);
    const CopParam param = {
        .name = matrix->name,
        .help = "The file to write, or - for TSV on standard output.",
        .type = COP_PARAM_PATH,
        .placeholder = "",
    };
    CliFlag *flag = cli_flags_add(flags, CLI_GROUP_OUTPUTS, &param);

    flag->output = matrix;
    g_free(flag->spelling);
    flag->spelling = g_strdup("OUT");
    cli_flags_add(flags, CLI_GROUP_OUTPUTS, &cli_recipe_param);
    cli_flags_add_section(flags, operation, COP_SECTION_INPUT);
    cli_flags_add_section(flags, operation, COP_SECTION_PREPARE);
    cli_flags_add_section(flags, operation, COP_SECTION_RUN);
    cli_flags_add(flags, CLI_GROUP_REPORTING, &cli_json_param);
    cli_flags_add(flags, CLI_GROUP_REPORTING, &cli_progress_param);
}

static gboolean convert(const CliCommand *command, const CliArguments *arguments, GError **error)
{
    const CliCommand info = cli_command_for_operation(cli_find_operation("info"));

    return info.run(&info, arguments, error);
}

const CliCommand cli_convert_command = {
    .name = "convert",
    .operand = "FILE OUT",
    .second_operand = "matrix",
    .help = "Write a file's matrix in another format, prepared if asked.",
    .add_flags = add_flags,
    .run = convert,
};
