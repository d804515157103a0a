/* The options that several figures share. */
#pragma once

#include "app/session/index-set.h"
#include "ui/scene/figure.h"

#define COP_FIGURE_AXIS_PARAM                                                                      \
    {                                                                                              \
        "figure-axis", "Axis", "Whether the figure is about the rows or the columns.",             \
            COP_PARAM_CHOICE, .choices = cop_axis_choices                                          \
    }

#define COP_FIGURE_HIGHLIGHT_PARAM                                                                 \
    {                                                                                              \
        "highlight", "Highlight", "The rows or columns that stand out, as a selection does.",      \
            COP_PARAM_TEXT, .placeholder = "NAME,…"                                              \
    }

/* clang-format off */
#define COP_FIGURE_RANGE_PARAMS                                                                    \
    {"x-range", "Range across", "The values that a plot of points shows across.", COP_PARAM_TEXT,  \
     .placeholder = "LOW:HIGH"},                                                                   \
    {"y-range", "Range up", "The same for its other axis.", COP_PARAM_TEXT,                        \
     .placeholder = "LOW:HIGH"}
/* clang-format on */

extern const char *const cop_axis_choices[];

/* Leaves `range` as it is if the option is not set; a range without length sets none. */
gboolean cop_figure_read_range(const CopFigureRequest *request, const char *name, CopSpan *range,
                               GError **error);
void cop_figure_set_range(CopFigureRequest *request, const char *name, CopSpan range);

/* The axis that the request names, or else `usual`. */
CopAxis cop_figure_get_axis(const CopFigureRequest *request, CopAxis usual);
void cop_figure_set_axis(CopFigureRequest *request, CopAxis axis);

/* Gives a reference to what a view has selected or --highlight names, or NULL for nothing. */
gboolean cop_figure_dup_highlight(const CopFigureRequest *request, const CopMatrix *matrix,
                                  CopAxis axis, CopIndexSet **set, GError **error);
void cop_figure_set_highlight(CopFigureRequest *request, const CopIndexSet *set);

/* Returns the flags that ask for the same figure, as a shell takes them, but for its size. */
char *cop_figure_request_to_flags(const CopFigureRequest *request, const CopMatrix *matrix);

/* Returns one of the request's extras, or NULL. */
gpointer cop_figure_get_extra(const CopFigureRequest *request, const char *name);

/* Whether either axis has a tree or labels. */
gboolean cop_result_is_clustered(const CopResult *result);

/* Whether it records an objective step by step, as k-means does. */
gboolean cop_result_has_objective(const CopResult *result);

/* Whether it has neighbour counts without clusters, or with them. */
gboolean cop_result_is_of_join(const CopResult *result);
gboolean cop_result_is_of_dbscan(const CopResult *result);
