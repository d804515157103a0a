/* What the views and the figures of joins both draw. */
#pragma once

#include "ui/scene/chart.h"
#include <coppice/result.h>

/* Draws two charts side by side, or one above the other, and gives their frames. The second may be
 * NULL; `excuse` then takes its place, and without that the first has all the room. */
void cop_chart_pair_draw(CopChart *const charts[2], const char *excuse, CopDisplayList *list,
                         CopRect room, CopPlotFrame frames[2]);

/* Marks the point of a selectivity curve at `eps`. */
void cop_curve_handle_draw(const CopResult *result, double eps, const CopPlotFrame *frame,
                           CopDisplayList *list);

/* Draws the time and the candidates of each CopTrial as bars. */
void cop_trials_draw(const GArray *trials, const CopResult *result, CopDisplayList *list);

gboolean cop_result_has_dimension(const CopResult *result);

/* Draws the answer and the advice of `dimension`. */
void cop_dimension_draw(const CopResult *result, CopDisplayList *list);
