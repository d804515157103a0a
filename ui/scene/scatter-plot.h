/* Draws a scatter plot: few points as discs, and many as one image of their density and colour. */
#pragma once

#include "app/session/neighbours.h"
#include "app/session/scatter.h"
#include "ui/scene/colouring.h"
#include "ui/scene/plot-frame.h"

#define COP_SCATTER_WHOLE ((CopSpan){-0.04, 1.04})
#define COP_SCATTER_MOST_KEYS 40

/* It borrows all that it points to. Positions are places, as in CopScatterSide. */
typedef struct {
    const CopScatter *scatter;
    const CopColouring *colouring;
    const CopIndexSet *selected; /* if it has members, the others fade */
    CopSpan visible[2];
    const GArray *centres; /* CopPoint, by label from 1; may be NULL */
    const GArray *trails;  /* CopPoint: two for each step that a centre took; may be NULL */
    gint64 most_discs;
    const CopNeighbourhood *neighbourhood; /* stands out instead of `selected`; may be NULL */
    double shrinkage; /* the share of their usual radius that the points lose */
} CopScatterPlot;

typedef struct {
    CopRect area;
    guint n_keys;
    struct {
        CopRect rect;
        guint code;
    } keys[COP_SCATTER_MOST_KEYS];
} CopScatterLayout;

/* One pass over the points, and then what the canvas holds. Fails only for want of memory. */
gboolean cop_scatter_plot_draw(const CopScatterPlot *plot, CopDisplayList *list, CopRect room,
                               CopScatterLayout *layout, GError **error);

/* The same, with the objective of `result` beside it. */
gboolean cop_convergence_draw(const CopScatterPlot *plot, const CopResult *result,
                              CopDisplayList *list, CopScatterLayout *layout, GError **error);

/* Returns the places of the result's centres as CopPoint, or NULL if it has none for these points.
 */
GArray *cop_scatter_place_centres(const CopScatter *scatter, const CopResult *result);

static inline CopPoint cop_scatter_plot_to_point(const CopScatterPlot *plot, CopRect area,
                                                 CopPoint place)
{
    const CopSpan *visible = plot->visible;
    return (CopPoint){
        area.x + (place.x - visible[0].from) / cop_span_length(visible[0]) * area.width,
        area.y + (visible[1].to - place.y) / cop_span_length(visible[1]) * area.height};
}

static inline CopPoint cop_scatter_plot_to_place(const CopScatterPlot *plot, CopRect area,
                                                 CopPoint point)
{
    const CopSpan *visible = plot->visible;
    return (CopPoint){
        visible[0].from + (point.x - area.x) / area.width * cop_span_length(visible[0]),
        visible[1].to - (point.y - area.y) / area.height * cop_span_length(visible[1])};
}

/* The parts of the drawing, in scatter-points.c and scatter-legend.c. */
gboolean cop_scatter_draw_points(const CopScatterPlot *plot, CopDisplayList *list, CopRect area,
                                 GError **error);
double cop_scatter_measure_legend(const CopColouring *colouring);
void cop_scatter_draw_legend(const CopColouring *colouring, CopDisplayList *list, CopRect room,
                             CopScatterLayout *layout);
