/* What was typed after a command's name. */
#pragma once

#include "commands.h"

struct CliArguments {
    CliFlags *flags;
    GHashTable *values;  /* by the flag's name, in canonical spelling */
    const char *operand; /* NULL if the command has none */
    char **words;        /* as typed; ends with NULL */
};

/* Whether -h or --help is among the flags. */
gboolean cli_asks_for_help(char **words);

/* Fails with COP_ERROR_USAGE. A flag that is given twice keeps its last value. */
CliArguments *cli_arguments_parse(const CliCommand *command, char **words, GError **error);
void cli_arguments_free(CliArguments *arguments);

/* Returns NULL if the flag was not given. */
const char *cli_arguments_get(const CliArguments *arguments, const CopParam *param);
gboolean cli_arguments_is_on(const CliArguments *arguments, const CopParam *param);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CliArguments, cli_arguments_free)
