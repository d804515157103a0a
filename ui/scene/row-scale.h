/* Rescaling each row for display, without a copy of the matrix. */
#pragma once

#include "ui/scene/geometry.h"
#include <gio/gio.h>

typedef struct {
    double offset, factor;
} CopRowScale;

/* Reference-counted with g_atomic_rc_box_acquire(). */
typedef struct {
    const char *title; /* of the values that it gives */
    CopSpan extent;    /* their least and greatest */
    CopRowScale *rows;
} CopRowScales;

/* `method` is a choice of --row-scaling other than "none". Missing values are left out, and a
 * constant row becomes 0. O(cells). */
CopRowScales *cop_row_scales_new(const CopMatrix *matrix, const char *method,
                                 GCancellable *cancellable, GError **error);
void cop_row_scales_unref(CopRowScales *scales);

/* From here on, `scales` may be NULL for the values as they are. */
static inline CopRowScale cop_row_scale_of(const CopRowScales *scales, gint64 row)
{
    return scales ? scales->rows[row] : (CopRowScale){0, 1};
}

static inline double cop_row_scale_apply(CopRowScale scale, double value)
{
    return (value - scale.offset) * scale.factor;
}

double cop_rescaled_value(const CopMatrix *matrix, const CopRowScales *scales, gint64 row,
                          gint64 column);
CopSpan cop_rescaled_extent(const CopMatrix *matrix, const CopRowScales *scales);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopRowScales, cop_row_scales_unref)
