/* The flags that a command takes: the engine's parameters and outputs, and the program's own. */
#pragma once

#include "core/operation.h"
#include "core/output.h"

#define CLI_GROUP_INPUT "Input"
#define CLI_GROUP_OUTPUTS "Outputs"
#define CLI_GROUP_REPORTING "Reporting"

typedef struct {
    CopParam param;
    const char *group; /* its heading in help */
    char *spelling;    /* "-k", "--linkage" */
    gboolean belongs_to_job;
    const CopOutput *output; /* NULL unless it names one of an operation's outputs */
} CliFlag;

/* Of CliFlag, in the order of help. */
typedef GPtrArray CliFlags;

extern const CopParam cli_json_param, cli_progress_param;
extern const CopParam cli_result_param, cli_plot_param, cli_recipe_param;

CliFlags *cli_flags_new(void);
const CliFlag *cli_flags_find(const CliFlags *flags, const char *name);
CliFlag *cli_flags_add(CliFlags *flags, const char *group, const CopParam *param);

/* Adds a section of an operation's parameters, but for the input file, which is the operand. */
void cli_flags_add_section(CliFlags *flags, const CopOperation *operation, CopSection section);

/* Adds those of an operation's outputs that are not there yet. */
void cli_flags_add_outputs(CliFlags *flags, const CopOperation *operation);
