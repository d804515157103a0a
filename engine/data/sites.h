/* Sites are what neighbours are sought among: points, or the means of clusters. */
#pragma once

#include "core/internal.h"
#include "data/points.h"

/* The arithmetic that decides. It gives the same bits on every device and in either order. */
typedef struct {
    /* |(a + a_offset) - (b + b_offset)|^2. An offset may be NULL. */
    double (*squared_gap)(const double *a, const double *a_offset, const double *b,
                          const double *b_offset, gint64 dimensions);

    /* Cityblock, Chebyshev or Minkowski, with no value missing. */
    double (*distance)(const CopMeasure *measure, const double *a, const double *b);
} CopArithmetic;

/* A mean is kept as a member plus an offset, so that a tight group far from the origin keeps its
 * digits. */
typedef struct {
    const double *anchor; /* NULL once the site is gone */
    double *offset;       /* NULL for zero */
    double term;          /* see CopSiteRule */
} CopSite;

/* The value of a pair whose squared Euclidean distance is Q and whose terms are a and b. */
typedef enum {
    COP_SITES_PLAIN,  /* Q; or the distance, under a measure that is not Euclidean */
    COP_SITES_WARD,   /* Q 2ab / (a + b): the terms are sizes */
    COP_SITES_SPREAD, /* Q + a + b: the terms are variances */
} CopSiteRule;

typedef struct {
    CopMeasure measure;
    const CopArithmetic *arithmetic;
    CopSiteRule rule;
    gint32 count;
    CopSite *site;
    const gint32 *names;  /* of two equal values, that of the smaller name comes first */
    const gint32 *groups; /* sites of one group are not neighbours; NULL for a group each */
} CopSites;

static inline gint32 cop_sites_group(const CopSites *sites, gint32 id)
{
    return sites->groups != NULL ? sites->groups[id] : id;
}

/* Sites are visited in no order that the processor could foresee. Of a long one, it follows on from
 * the start by itself; a short one is not worth asking for. */
static inline void cop_sites_prefetch(const CopSites *sites, gint32 id)
{
    if (sites->measure.dimensions <= COP_FEW_DIMENSIONS)
        return;
    const CopSite *site = &sites->site[id];
    gint64 end = MIN(sites->measure.dimensions, 128);
    for (gint64 k = 0; site->anchor != NULL && k < end; k += 8) {
        __builtin_prefetch(site->anchor + k);
        if (site->offset != NULL)
            __builtin_prefetch(site->offset + k);
    }
    /* GCC would drop a call that has no other effect. */
    __asm__ volatile("");
}

/* `sites` is a CopSites; the signature is that of a CopPairValue. */
COP_INTERNAL double cop_sites_value(const void *sites, gint32 a, gint32 b);

/* Gives `sites` one site for each point, with a term of 0. Free `sites->site` with g_free(). */
gboolean cop_sites_init(CopSites *sites, const CopPoints *points, const gint32 *names,
                        const CopArithmetic *arithmetic, GError **error);
