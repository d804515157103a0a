/* Round numbers along an axis, with their labels. */
#pragma once

#include "app/session/chart.h"
#include "ui/scene/geometry.h"

typedef enum {
    COP_TICKS_LINEAR,
    COP_TICKS_INTEGER,
    COP_TICKS_LOG,
} CopTickStyle;

/* Returns an array of CopChartMark within `range`, rising: at most `most` steps apart from
 * end to end, or 2 if that is more. */
GArray *cop_ticks_new(CopSpan range, CopTickStyle style, int most);

CopTickStyle cop_chart_axis_get_tick_style(const CopChartAxis *axis);
