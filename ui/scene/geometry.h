/* Rectangles, and the map between positions along an axis and points on the canvas.
 * Layers are written once for both axes: "along" is y for rows and x for columns. */
#pragma once

#include <coppice/matrix.h>

#define COP_N_AXES 2

typedef struct {
    double x, y;
} CopPoint;

typedef struct {
    double x, y, width, height;
} CopRect;

typedef struct {
    double from, to;
} CopSpan;

/* Shows `positions` over `points`. The row drawn i-th covers the positions from i to i + 1. */
typedef struct {
    CopSpan positions;
    CopSpan points;
} CopRuler;

static inline double cop_span_length(CopSpan span)
{
    return span.to - span.from;
}

static inline double cop_span_middle(CopSpan span)
{
    return (span.from + span.to) / 2;
}

static inline gboolean cop_span_contains(CopSpan span, double value)
{
    return value >= span.from && value < span.to;
}

/* The result has a negative length if the two do not meet. */
static inline CopSpan cop_span_intersect(CopSpan a, CopSpan b)
{
    return (CopSpan){MAX(a.from, b.from), MIN(a.to, b.to)};
}

static inline double cop_ruler_cell_size(const CopRuler *ruler)
{
    return cop_span_length(ruler->points) / cop_span_length(ruler->positions);
}

static inline double cop_ruler_to_point(const CopRuler *ruler, double position)
{
    return ruler->points.from + (position - ruler->positions.from) * cop_ruler_cell_size(ruler);
}

static inline double cop_ruler_to_position(const CopRuler *ruler, double point)
{
    return ruler->positions.from + (point - ruler->points.from) / cop_ruler_cell_size(ruler);
}

static inline CopSpan cop_ruler_to_points(const CopRuler *ruler, double from, double to)
{
    return (CopSpan){cop_ruler_to_point(ruler, from), cop_ruler_to_point(ruler, to)};
}

static inline double cop_point_along(CopPoint point, CopAxis axis)
{
    return axis == COP_AXIS_ROWS ? point.y : point.x;
}

static inline double cop_point_across(CopPoint point, CopAxis axis)
{
    return axis == COP_AXIS_ROWS ? point.x : point.y;
}

static inline CopPoint cop_point_on_axis(CopAxis axis, double along, double across)
{
    return axis == COP_AXIS_ROWS ? (CopPoint){across, along} : (CopPoint){along, across};
}

static inline CopRect cop_rect_on_axis(CopAxis axis, CopSpan along, CopSpan across)
{
    CopPoint corner = cop_point_on_axis(axis, along.from, across.from);
    CopPoint size = cop_point_on_axis(axis, cop_span_length(along), cop_span_length(across));
    return (CopRect){corner.x, corner.y, size.x, size.y};
}

static inline CopAxis cop_axis_other(CopAxis axis)
{
    return axis == COP_AXIS_ROWS ? COP_AXIS_COLUMNS : COP_AXIS_ROWS;
}
