/* The axes around a plot: room for their labels, the grid, and the map from values to points. */
#pragma once

#include "ui/scene/display-list.h"
#include "ui/scene/ticks.h"

#define COP_TITLE_FONT ((CopFont){12.5, TRUE})
#define COP_AXIS_FONT ((CopFont){11.5, FALSE})
#define COP_TICK_FONT ((CopFont){10.5, FALSE})
#define COP_FIGURE_MARGIN 14

typedef struct {
    CopSpan values;
    CopTickStyle style;
    const GArray *names; /* CopChartMark, in place of numbers; may be NULL or empty */
    const char *title;   /* may be NULL */
} CopPlotAxis;

typedef struct {
    CopPlotAxis axes[2]; /* x, then y */
    gboolean has_grid;

    /* Fitting sets these. */
    CopRect area;        /* inside the axes */
    CopPoint label_room; /* beside the area, and below it */
    gboolean has_upright_names;
} CopPlotFrame;

/* Sets the area to what `room` has left once the labels have theirs. */
void cop_plot_frame_fit(CopPlotFrame *frame, CopRect room);

/* Draws the grid and the axes, which go beneath the data. Without labels, a panel can share those
 * of its neighbour. */
void cop_plot_frame_draw(const CopPlotFrame *frame, CopDisplayList *list, gboolean has_x_labels,
                         gboolean has_y_labels);

double cop_plot_frame_to_point(const CopPlotFrame *frame, CopChartDirection direction,
                               double value);
double cop_plot_frame_to_value(const CopPlotFrame *frame, CopChartDirection direction,
                               double point);

static inline gboolean cop_rect_holds(CopRect rect, CopPoint point)
{
    return point.x >= rect.x && point.x < rect.x + rect.width && point.y >= rect.y &&
           point.y < rect.y + rect.height;
}

/* The whole of a list, less a margin. */
static inline CopRect cop_display_list_get_room(const CopDisplayList *list)
{
    return (CopRect){COP_FIGURE_MARGIN, COP_FIGURE_MARGIN, list->width - 2 * COP_FIGURE_MARGIN,
                     list->height - 2 * COP_FIGURE_MARGIN};
}
