/* Axes around a grid of dots: eight to a cell where the terminal has braille, and else one. */
#pragma once

#include "app/session/chart.h"
#include "ui/scene/geometry.h"
#include "ui/tui/term/draw.h"

/* Dots count from the lower left; these are fractions of the plot's width and height. */
typedef struct {
    double x, y;
} TuiPlace;

typedef struct {
    CopColour ink;   /* as in a style */
    char sign;       /* fills the whole cell instead of a dot, unless 0 */
    gboolean yields; /* in a cell of several inks the commonest shows, and not the last */
} TuiPen;

typedef struct TuiPlotCell TuiPlotCell;

typedef struct {
    TuiRect area; /* inside the axes */
    CopSpan ranges[2];
    gboolean is_log[2];
    int dots[2]; /* in one cell, across and up */
    TuiPlotCell *cells;
} TuiPlot;

/* Draws the axes and their titles in `area`, which must be at least 20 by 4. */
void tui_plot_begin(TuiPlot *plot, TuiRect area, const CopChartAxis axes[2],
                    const CopSpan ranges[2]);

/* Draws the dots. The plot still converts places afterwards. */
void tui_plot_end(TuiPlot *plot);

TuiPlace tui_plot_place(const TuiPlot *plot, double x, double y);
TuiPlace tui_plot_place_of_cell(const TuiPlot *plot, int x, int y);

/* Gives the cell of the screen, or returns FALSE if the place is outside the plot. */
gboolean tui_plot_find_cell(const TuiPlot *plot, TuiPlace place, int *x, int *y);

/* Both leave out what is outside the plot. */
void tui_plot_dot(TuiPlot *plot, TuiPlace place, TuiPen pen);
void tui_plot_line(TuiPlot *plot, TuiPlace from, TuiPlace to, TuiPen pen);

/* A sign that tells a cluster apart where colour cannot: its digit, then letters. */
char tui_sign_for_label(gint64 label);
