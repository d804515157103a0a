/* Summaries, for scripts and for people. Neither form knows the keys of any operation. */
#pragma once

#include <json-glib/json-glib.h>
#include <stdio.h>

/* On one line. */
void cli_print_json(FILE *stream, JsonObject *object);

/* A line for each entry that says something; long lists are cut short. */
void cli_print_summary(FILE *stream, JsonObject *summary);
void cli_print_summary_line(FILE *stream, const char *label, const char *text);
