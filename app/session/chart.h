/* A chart as plain data, which the window, figures and the terminal all draw. */
#pragma once

#include <glib.h>

typedef enum {
    COP_CHART_X,
    COP_CHART_Y,
} CopChartDirection;

typedef enum {
    COP_SERIES_LINE, /* a NaN breaks it */
    COP_SERIES_BAND, /* from `low` to `y` */
    COP_SERIES_BARS, /* from zero to `y`, each one unit of x wide */
    COP_SERIES_POINTS,
} CopSeriesKind;

/* What a series is drawn with; whoever draws it chooses the colour. */
typedef struct {
    enum {
        COP_INK_ACCENT,
        COP_INK_TEXT,
        COP_INK_DIM,
        COP_INK_CLUSTER,  /* `index` is its label */
        COP_INK_CATEGORY, /* `index` counts from 0 */
    } role;
    gint64 index;
} CopInk;

/* x must rise, except among points. */
typedef struct {
    CopSeriesKind kind;
    char *name; /* in the legend; NULL to stay out of it */
    CopInk ink;
    gint64 count;
    double *x, *y, *low;
    gboolean has_markers, is_dashed, is_thin;
} CopSeries;

/* A value on an axis that has a name. */
typedef struct {
    double value;
    char *text;
} CopChartMark;

typedef struct {
    char *title; /* may be NULL */
    gboolean is_log, is_integer;
    double low, high; /* either is NaN to follow the data */
    GArray *names;    /* CopChartMark, rising; if there are any, they stand for the numbers */
    GArray *rules;    /* CopChartMark: lines across the chart */
} CopChartAxis;

typedef struct {
    char *title, *note; /* either may be NULL */
    CopChartAxis axes[2];
    GPtrArray *series;          /* CopSeries, from back to front */
    gint64 cluster;             /* the label of the cluster that it is about, or -1 */
    gboolean x_counts_clusters; /* so that choosing an x can cut there */
} CopChart;

/* Copies the texts, any of which may be NULL. */
CopChart *cop_chart_new(const char *title, const char *x_title, const char *y_title);
void cop_chart_free(CopChart *chart);

/* Returns a new series for the caller to fill, whose x counts from 1. `name` may be NULL. */
CopSeries *cop_chart_add_series(CopChart *chart, CopSeriesKind kind, const char *name, CopInk ink,
                                gint64 count);

void cop_chart_add_name(CopChart *chart, CopChartDirection direction, double value,
                        const char *text);

/* `text` may be NULL. */
void cop_chart_add_rule(CopChart *chart, CopChartDirection direction, double value,
                        const char *text);

/* Gives the finite values that an axis must show, with low < high; on a log axis, positive ones. */
void cop_chart_get_range(const CopChart *chart, CopChartDirection direction, double *low,
                         double *high);

/* Returns the series that has the point nearest to `x`, and gives its index; NULL if there is none.
 * O(points). */
const CopSeries *cop_chart_find_nearest(const CopChart *chart, double x, gint64 *index);

/* Returns an empty array that owns the charts that are added to it. */
GPtrArray *cop_chart_array_new(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopChart, cop_chart_free)
