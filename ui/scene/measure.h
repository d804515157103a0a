/* Measuring the texts around a heatmap. */
#pragma once

#include "ui/scene/layout.h"

/* The names, the headings and the legend. */
CopTextWidths cop_measure_heatmap(const CopHeatmap *heatmap);

/* Titles that follow a cut get the same room whatever the cut, so that the tree keeps still under a
 * dragged line. */
void cop_measure_titles(CopTextWidths *widths, CopAxis axis, const CopGroups *groups,
                        gboolean follow_cut);

/* The widest name at `positions`, an array of gint64; 0 if it is empty. */
double cop_measure_names(const CopHeatmap *heatmap, CopAxis axis, const GArray *positions);

/* "AML", "Cluster 3". Free it with g_free(). */
char *cop_groups_dup_title(const CopGroups *groups, guint group);

/* An end or the middle of a colour bar; `sign` goes before it. Free it with g_free(). */
char *cop_format_bar_label(const char *sign, double value);
