/* Shortlists from a stored triangle. */
#pragma once

#include "algorithms/hac/plans.h"

typedef struct {
    CopIndex index; /* it can only scan */
    CopContext *context;
    const CopTriangle *triangle;
    gint32 *living, living_count; /* ascending; its owner takes out those that go */
    gint32 *queries;
} CopTriangleScanner;

/* Gives every entry a shortlist, reporting progress. Clear both also after a failure. */
gboolean cop_triangle_scan_all(CopTriangleScanner *scanner, const CopTriangle *triangle,
                               CopShortlists *lists, int width, CopContext *context,
                               GError **error);
void cop_triangle_scanner_clear(CopTriangleScanner *scanner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CopTriangleScanner, cop_triangle_scanner_clear)

/* A CopPairValue. */
double cop_triangle_value(const void *triangle, gint32 a, gint32 b);

/* For qsort(). */
int cop_compare_ids(const void *a, const void *b);
