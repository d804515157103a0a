/* Help and the manual's reference, both made from the commands' flags. All print to standard
 * output. */
#pragma once

#include "commands.h"

void cli_print_overview(const GArray *commands);
void cli_print_help(const CliCommand *command);
void cli_print_markdown_reference(const GArray *commands);
