/* How a heatmap looks, as one table of parameters: the flags, the form and the result file all
 * follow it. Values are texts in a GHashTable, by name; a table is never changed once shared. */
#pragma once

#include "core/param.h"
#include <coppice/matrix.h>

extern const CopParam cop_heatmap_params[];

/* The options that each axis has. */
typedef enum {
    COP_OPTION_SORT,
    COP_OPTION_SPLIT,
    COP_OPTION_NAME,
    COP_OPTION_TRACKS,
    COP_OPTION_LABEL,
    COP_OPTION_FLIP,
    COP_OPTION_RANGE,
} CopAxisOption;

#define COP_DESCENDING_SUFFIX ":desc"

/* "sort-rows", "column-tracks" */
const char *cop_axis_option_name(CopAxisOption option, CopAxis axis);

const CopParam *cop_heatmap_param_find(const char *name);

/* Returns a copy of `options`, which may be NULL here and below. */
GHashTable *cop_heatmap_options_copy(GHashTable *options);

/* Checks and stores a value. NULL, an empty text and the default all unset it. */
gboolean cop_heatmap_options_put(GHashTable *options, const char *name, const char *value,
                                 GError **error);

/* Each returns the value, or else the default, which may be NULL. */
const char *cop_heatmap_option(GHashTable *options, const char *name);
const char *cop_axis_option(GHashTable *options, CopAxisOption option, CopAxis axis);

/* Returns the first parameter in which the two differ, or NULL. */
const CopParam *cop_heatmap_options_find_difference(GHashTable *a, GHashTable *b);

/* As one JSON object of texts. Reading leaves out whatever this release does not understand. */
char *cop_heatmap_options_to_json(GHashTable *options);
GHashTable *cop_heatmap_options_from_json(const char *json);

/* Returns a refusal of some option as a sentence, with the form's titles for the flags. */
char *cop_heatmap_describe_problem(const char *message);

/* Returns what a value of --sort-rows, which may be NULL, sorts by. `descends` may be NULL. */
char *cop_sort_key_parse(const char *key, gboolean *descends);

/* A list has commas between its items, in which a backslash protects the next character. `text` may
 * be NULL. Free the results with g_strfreev() and g_free(). */
char **cop_list_split(const char *text);
char *cop_list_join(const char *const *items);

/* Returns the list without `item` if it holds it, and else with it. */
char *cop_list_toggle(const char *text, const char *item);
