/* Naive references in long double. They share no code with the engine. */
#pragma once

#include <glib.h>

typedef struct {
    int rows, columns;
    double *values;
} Sample;

typedef struct {
    const char *linkage, *metric;
    double p;
} Method;

/* NaN if the pair has no distance. */
long double reference_distance(const Sample *sample, const Method *method, int a, int b);

/* Replays a linkage matrix on the whole distance matrix. Returns NULL if each merge joins living
 * clusters at their distance, and no pair is nearer; else what is wrong. If `exact_ties`, the
 * values are exact in binary and each merge must also be the first under the tie rule. */
char *reference_replay(const Sample *sample, const Method *method, const double *tree,
                       gboolean exact_ties);
