#include "cpu/index.h"

#include "core/memory.h"
#include "cpu/tiles.h"
#include <math.h>
#include <omp.h>

#define CACHE_LINE 64

CopIndex *cop_cpu_index_new(const CopSites *sites, CopContext *context, GError **error)
{
    if (sites->measure.dimensions <= COP_FEW_DIMENSIONS)
        return cop_kd_tree_new(sites, context, error);
    if (!cop_measure_is_euclidean(&sites->measure))
        return cop_flat_index_new(sites, context, error);
    return cop_ball_tree_new(sites, context, error);
}

double cop_cpu_index_bytes(const CopMeasure *measure, double count, int threads)
{
    double scans =
        count * 2 * sizeof(CopKeyed) + (double)threads * COP_MOST_PACKET * sizeof(CopSearch);
    if (measure->dimensions <= COP_FEW_DIMENSIONS)
        return scans + cop_kd_tree_bytes(measure, count, threads);
    if (!cop_measure_is_euclidean(measure))
        return scans + cop_tiles_bytes(measure, count, threads);
    return scans + cop_ball_tree_bytes(measure, count, threads);
}

gint32 *cop_list_live_sites(const CopSites *sites, gint32 *count, GError **error)
{
    gint32 *ids = cop_new(gint32, sites->count, error);
    *count = 0;
    for (gint32 id = 0; ids != NULL && id < sites->count; id++)
        if (sites->site[id].anchor != NULL)
            ids[(*count)++] = id;
    return ids;
}

const double *cop_site_locate(const CopSites *sites, gint32 id, double *buffer, CopSiteTerms *terms)
{
    const CopSite *site = &sites->site[id];
    terms->lightness = sites->rule == COP_SITES_WARD ? 1 / site->term : 1;
    terms->bias = sites->rule == COP_SITES_SPREAD ? site->term * COP_LOCATION_SHRINK : 0;
    if (site->offset == NULL)
        return site->anchor;

    double magnitude = 0;
#pragma omp simd reduction(+ : magnitude)
    for (gint64 k = 0; k < sites->measure.dimensions; k++) {
        buffer[k] = site->anchor[k] + site->offset[k];
        magnitude += site->anchor[k] * site->anchor[k] + site->offset[k] * site->offset[k];
    }
    /* Rounding here and in the deciding arithmetic moves the site by e < 2^-50 sqrt(magnitude), and
     * (D - e - e')^2 >= D^2 (1 - s) - 2 (e^2 + e'^2) / s, where s is half of the shrink. */
    terms->bias -= magnitude * 0x1p-82;
    return buffer;
}

static gsize scratch_stride(const CopCpuIndex *index)
{
    gsize bytes = (gsize)index->packet_size * sizeof(CopSearch) + index->scratch_bytes;
    return (bytes / CACHE_LINE + 2) * CACHE_LINE;
}

void *cop_cpu_index_scratch(const CopCpuIndex *index, int thread)
{
    return (CopSearch *)(index->scratch + thread * scratch_stride(index)) + index->packet_size;
}

static void search_packet(const CopCpuIndex *index, const CopScan *scan, const gint32 *queries,
                          int count, int thread)
{
    CopSearch *searches = (CopSearch *)(index->scratch + thread * scratch_stride(index));
    CopSearch *open[COP_MOST_PACKET];
    for (int i = 0; i < count; i++) {
        open[i] = &searches[i];
        cop_search_begin(open[i], index->sites, scan, queries[i]);
    }
    while (count > 0) {
        index->search(index, open, count, cop_cpu_index_scratch(index, thread));
        int still_open = 0;
        for (int i = 0; i < count; i++)
            if (!cop_search_finish(open[i], scan))
                open[still_open++] = open[i];
        count = still_open;
    }
}

static gint32 *order_by_slot(const CopCpuIndex *index, const CopScan *scan, GError **error)
{
    g_autofree CopKeyed *items = cop_new(CopKeyed, scan->count, error);
    g_autofree gint32 *queries = cop_new(gint32, scan->count, error);
    if (items == NULL || queries == NULL)
        return NULL;
    for (gint32 i = 0; i < scan->count; i++)
        items[i] = (CopKeyed){(guint64)index->slot_of[scan->queries[i]], scan->queries[i], 0};
    if (!cop_sort(items, scan->count, NULL, NULL, index->context->threads, error))
        return NULL;
    for (gint32 i = 0; i < scan->count; i++)
        queries[i] = items[i].first;
    return g_steal_pointer(&queries);
}

static gboolean scan_in_packets(CopIndex *base, const CopScan *scan, GError **error)
{
    const CopCpuIndex *index = (const CopCpuIndex *)base;
    CopContext *context = index->context;
    g_autofree gint32 *ordered = NULL;
    if (index->slot_of != NULL && scan->count > 1 &&
        (ordered = order_by_slot(index, scan, error)) == NULL)
        return FALSE;
    const gint32 *queries = ordered != NULL ? ordered : scan->queries;

    /* Smaller packets, in whole blocks of the filter, keep all threads busy on a short scan. */
    gint64 blocks = scan->count / ((gint64)context->threads * 2 * COP_FILTER_ROWS) + 1;
    gint64 size = MIN(index->packet_size, blocks * COP_FILTER_ROWS);
    if (scan->count <= size) {
        search_packet(index, scan, queries, scan->count, 0);
        return cop_context_continue(context, error);
    }
#pragma omp parallel for schedule(dynamic) num_threads(context->threads)
    for (gint64 first = 0; first < scan->count; first += size) {
        if (cop_context_is_cancelled(context))
            continue;
        search_packet(index, scan, queries + first, (int)MIN(size, scan->count - first),
                      omp_get_thread_num());
        if (scan->reports_progress)
            cop_context_progress(context, (double)first / scan->count);
    }
    return cop_context_continue(context, error);
}

gboolean cop_cpu_index_init(CopCpuIndex *index, const CopSites *sites, CopContext *context,
                            GError **error)
{
    index->index.scan = scan_in_packets;
    index->sites = sites;
    index->context = context;
    index->scratch = cop_alloc(context->threads, scratch_stride(index), error);
    return index->scratch != NULL;
}
