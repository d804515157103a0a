/* The rows or the columns of a matrix as points in a plane. */
#pragma once

#include "app/session/index-set.h"
#include "core/components.h"
#include "data/matrix.h"

#define COP_SCATTER_COMPONENTS 6

typedef struct {
    enum {
        COP_COORDINATE_COMPONENT,
        COP_COORDINATE_VALUE,    /* in a column, where rows are the points */
        COP_COORDINATE_POSITION, /* the point's own number, for data of one dimension */
    } kind;
    gint64 index; /* from 0 */
} CopCoordinate;

typedef struct {
    CopCoordinate coordinate;
    char *title;      /* "PC1 (41%)", "petal_width" */
    double low, high; /* low < high */
    float *places;    /* from 0 at `low` to 1 at `high`; NaN for a missing value */
} CopScatterSide;

/* Immutable and reference-counted. */
typedef struct {
    CopMatrix *matrix;
    CopAxis axis;
    gint64 count;
    CopScatterSide sides[2];    /* x, then y */
    CopComponents **components; /* shared; NULL until one is needed */
} CopScatter;

/* How many principal components the points have on offer. */
int cop_scatter_count_components(const CopMatrix *matrix, CopAxis axis);

/* Reads a column's name, else "PC2", else a column's number from 1. NULL gives the usual choice for
 * that side: the two columns if there are only two, and else the first two components. */
gboolean cop_coordinate_parse(const CopMatrix *matrix, CopAxis axis, int side, const char *text,
                              CopCoordinate *coordinate, GError **error);

/* Returns what cop_coordinate_parse() reads back. */
char *cop_coordinate_to_text(const CopMatrix *matrix, CopAxis axis, CopCoordinate coordinate);

/* `x` and `y` are as for cop_coordinate_parse(). `earlier`, which may be NULL, lends its components
 * if it has the same points. O(n), or O(cells) to find components. */
CopScatter *cop_scatter_new(CopMatrix *matrix, CopAxis axis, const char *x, const char *y,
                            const CopScatter *earlier, const CopWatch *watch, GError **error);
CopScatter *cop_scatter_ref(CopScatter *scatter);
void cop_scatter_unref(CopScatter *scatter);

static inline double cop_scatter_side_to_value(const CopScatterSide *side, double place)
{
    return side->low * (1 - place) + side->high * place;
}

/* Halves, because the difference of two finite values can overflow. */
static inline double cop_scatter_side_to_place(const CopScatterSide *side, double value)
{
    return (value / 2 - side->low / 2) / (side->high / 2 - side->low / 2);
}

/* A point's value on one side, with all its digits. */
double cop_scatter_get_value(const CopScatter *scatter, int side, gint64 point);

/* The place on one side of another point of the same dimensions, such as a cluster's centre. */
double cop_scatter_project(const CopScatter *scatter, int side, const double *point);

/* Returns the points inside a polygon of places, by the even-odd rule. `corners` holds x and y in
 * turn. O(n) for an outline that is drawn by hand. */
CopIndexSet *cop_scatter_enclose(const CopScatter *scatter, const double *corners, guint count);

/* Returns the point nearest to `place` within an ellipse of these radii, or -1. O(n). */
gint64 cop_scatter_find_nearest(const CopScatter *scatter, const double place[2],
                                const double radii[2]);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopScatter, cop_scatter_unref)
