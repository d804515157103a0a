/* Draws a replay: the cells over the points, the growing dendrogram, and the merge distances. */
#pragma once

#include "ui/scene/chart.h"
#include "ui/scene/pop/replay.h"

/* It borrows all that it points to. */
typedef struct {
    const CopReplay *replay;
    const CopChart *merges; /* NULL to leave it out */
    const char *title;      /* NULL for the phase */
    CopSpan visible[2];     /* at least these values show; one without length stands for all */
    gint64 most_discs;
} CopPopPlot;

/* Gives the frame of the cells, without its titles. Fails only for want of memory. */
gboolean cop_pop_plot_draw(const CopPopPlot *plot, CopDisplayList *list, CopPlotFrame *frame,
                           GError **error);

/* The cells and the points alone, with their heading and legend. */
gboolean cop_pop_map_draw(const CopPopPlot *plot, CopDisplayList *list, CopRect room,
                          CopPlotFrame *frame, GError **error);

/* Draws charts side by side, or one above the other in a narrow list. Returns an array of their
 * CopPlotFrame. */
GArray *cop_pop_costs_draw(const GPtrArray *charts, CopDisplayList *list);
