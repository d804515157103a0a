#include "algorithms/hac/means.h"

#include "algorithms/hac/rounds.h"
#include "core/memory.h"

/* The index is built anew once this share of its sites is left. */
#define REBUILD_SHARE 0.5

#define FIRST_SCAN_SHARE 0.4
#define AHEAD 2
#define VALUES_WORTH_THREADS 4096

static CopSiteRule rule_for(CopLinkage linkage)
{
    if (linkage == COP_LINKAGE_WARD)
        return COP_SITES_WARD;
    return cop_linkage_can_invert(linkage) ? COP_SITES_PLAIN : COP_SITES_SPREAD;
}

static gboolean build_index(CopMeans *means, GError **error)
{
    CopContext *context = means->problem->context;
    g_clear_pointer(&means->index, cop_index_free);
    means->index = context->device->index_new(&means->sites, context, error);
    means->indexed = means->living;
    return means->index != NULL;
}

gboolean cop_means_init(CopMeans *means, CopHacProblem *problem, GError **error)
{
    const CopPoints *points = &problem->points;
    CopContext *context = problem->context;
    *means = (CopMeans){
        .problem = problem,
        .living = points->count,
        .offsets =
            cop_alloc(points->count / 2, (gsize)points->measure.dimensions * sizeof(double), error),
        .changed = cop_new(gint32, points->count, error),
        .has_changed = cop_new(guint8, points->count, error),
    };
    if (!means->offsets || !means->changed || !means->has_changed ||
        !cop_sites_init(&means->sites, points, problem->names, context->device->arithmetic,
                        error) ||
        !cop_shortlists_init(&means->lists, points->count,
                             cop_hac_list_width(&points->measure, problem->linkage), error))
        return FALSE;
    means->sites.rule = rule_for(problem->linkage);
    for (gint32 id = 0; means->sites.rule == COP_SITES_WARD && id < points->count; id++)
        means->sites.site[id].term = problem->sizes[id];

    cop_context_set_span(context, 0, FIRST_SCAN_SHARE);
    gboolean ok =
        build_index(means, error) &&
        cop_hac_scan_all(means->index, points->count, &means->lists, FALSE, context, error);
    cop_context_set_span(context, FIRST_SCAN_SHARE, 1);
    return ok;
}

void cop_means_clear(CopMeans *means)
{
    cop_index_free(means->index);
    cop_shortlists_clear(&means->lists);
    g_free(means->sites.site);
    g_free(means->offsets);
    g_free(means->changed);
    g_free(means->has_changed);
}

static void merge_sites(const CopMeans *means, const CopPair *pair)
{
    CopSite *kept = &means->sites.site[pair->kept], *gone = &means->sites.site[pair->gone];
    double share = cop_linkage_gone_share(means->problem->linkage, pair);
    gint64 dimensions = means->sites.measure.dimensions;
    if (means->sites.rule == COP_SITES_WARD) {
        kept->term += gone->term;
    } else if (means->sites.rule == COP_SITES_SPREAD) {
        double gap = means->sites.arithmetic->squared_gap(kept->anchor, kept->offset, gone->anchor,
                                                          gone->offset, dimensions);
        kept->term = (1 - share) * kept->term + share * gone->term + share * (1 - share) * gap;
    }

    double *offset = kept->offset != NULL ? kept->offset : gone->offset;
    const double *from = kept->offset, *to = gone->offset;
    for (gint64 k = 0; k < dimensions; k++) {
        double start = from != NULL ? from[k] : 0, end = to != NULL ? to[k] : 0;
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the caller gives one an offset */
        offset[k] = start + share * ((gone->anchor[k] - kept->anchor[k]) + (end - start));
    }
    kept->offset = offset;
    *gone = (CopSite){0};
}

/* Looks no further ahead than `end`: another thread may be writing the sites beyond. */
static void merge_range(const CopMeans *means, const CopPair *pairs, gint64 start, gint64 end)
{
    for (gint64 i = start; i < end; i++) {
        if (i + AHEAD < end) {
            cop_sites_prefetch(&means->sites, pairs[i + AHEAD].kept);
            cop_sites_prefetch(&means->sites, pairs[i + AHEAD].gone);
        }
        merge_sites(means, &pairs[i]);
    }
}

static void note_change(CopMeans *means, gint32 id)
{
    if (!means->has_changed[id])
        means->changed[means->changed_count++] = id;
    means->has_changed[id] = TRUE;
}

void cop_means_merge(void *self, CopPair *pairs, gint32 count)
{
    CopMeans *means = self;
    CopSite *site = means->sites.site;
    gint64 dimensions = means->sites.measure.dimensions;
    for (gint32 i = 0; i < count; i++) {
        if (site[pairs[i].kept].offset == NULL && site[pairs[i].gone].offset == NULL)
            site[pairs[i].kept].offset = means->offsets + means->offsets_used++ * dimensions;
        note_change(means, pairs[i].kept);
        note_change(means, pairs[i].gone);
    }
    means->living -= count;
    if (count == 1 || count * dimensions < VALUES_WORTH_THREADS) {
        merge_range(means, pairs, 0, count);
        return;
    }
    gint64 parts = means->problem->context->threads;
#pragma omp parallel for num_threads(means->problem->context->threads)
    for (gint64 part = 0; part < parts; part++)
        merge_range(means, pairs, count * part / parts, count * (part + 1) / parts);
}

gboolean cop_means_scan(void *self, const CopScan *scan, GError **error)
{
    CopMeans *means = self;
    gboolean rebuilds = means->living < REBUILD_SHARE * means->indexed;
    if (rebuilds && !build_index(means, error))
        return FALSE;
    for (gint32 i = 0; i < means->changed_count; i++) {
        if (!rebuilds) {
            cop_sites_prefetch(&means->sites,
                               means->changed[MIN(i + 2 * AHEAD, means->changed_count - 1)]);
            means->index->update(means->index, means->changed[i]);
        }
        means->has_changed[means->changed[i]] = FALSE;
    }
    means->changed_count = 0;
    return cop_hac_shared_scan(means->index, scan, means->problem->context, error);
}

gboolean cop_hac_rounds_on_means(CopHacProblem *problem, GError **error)
{
    g_auto(CopMeans) means = {0};
    CopClusters clusters = {problem->points.count, problem->names, problem->sizes, &means.lists};
    CopClusterSpace space = {&means,          cop_sites_value, &means.sites,
                             cop_means_merge, cop_means_scan,  &means.sites};
    return cop_means_init(&means, problem, error) &&
           cop_rounds_run(problem, &clusters, &space, error);
}
