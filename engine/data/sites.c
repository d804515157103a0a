#include "data/sites.h"

#include "core/memory.h"

double cop_sites_value(const void *data, gint32 a, gint32 b)
{
    const CopSites *sites = data;
    const CopSite *x = &sites->site[a], *y = &sites->site[b];
    if (!cop_measure_is_euclidean(&sites->measure))
        return sites->arithmetic->distance(&sites->measure, x->anchor, y->anchor);
    double gap = sites->arithmetic->squared_gap(x->anchor, x->offset, y->anchor, y->offset,
                                                sites->measure.dimensions);
    if (sites->rule == COP_SITES_WARD)
        return gap * (2 * (x->term * y->term) / (x->term + y->term));
    return gap + (x->term + y->term);
}

gboolean cop_sites_init(CopSites *sites, const CopPoints *points, const gint32 *names,
                        const CopArithmetic *arithmetic, GError **error)
{
    *sites = (CopSites){
        .measure = points->measure,
        .arithmetic = arithmetic,
        .count = points->count,
        .site = cop_new(CopSite, points->count, error),
        .names = names,
    };
    for (gint32 i = 0; sites->site != NULL && i < points->count; i++)
        sites->site[i].anchor = points->rows[i];
    return sites->site != NULL;
}
