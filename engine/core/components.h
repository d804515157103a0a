/* The leading principal components of a matrix. */
#pragma once

#include "core/context.h"

typedef struct {
    int count;
    gint64 length, dimensions;
    double *centre; /* `dimensions` means; a missing value is taken to lie there */
    double *axes;   /* count x dimensions, of unit length, with the largest entry positive */
    double *shares; /* of the total variance, falling */
    float *scores;  /* count x length */
} CopComponents;

/* Takes the rows or the columns as the points, and finds at most `most` components. */
COP_INTERNAL CopComponents *cop_components_new(const CopMatrix *matrix, CopAxis axis, int most,
                                               const CopWatch *watch, GError **error);
COP_INTERNAL void cop_components_free(CopComponents *components);

/* The same within a job, and the most bytes that it needs for two components. */
CopComponents *cop_components_find(const CopMatrix *matrix, CopAxis axis, int most,
                                   CopContext *context, GError **error);
double cop_components_bytes(double length, double dimensions);

/* The score of another point, such as a cluster's centre. */
COP_INTERNAL double cop_components_project(const CopComponents *components, int component,
                                           const double *point);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopComponents, cop_components_free)
