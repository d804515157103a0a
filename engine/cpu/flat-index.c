/* The index for measures that no tree or product can bound: it measures every pair. */
#include "core/memory.h"
#include "cpu/index.h"
#include "cpu/tiles.h"

typedef struct {
    CopCpuIndex base;
    CopTiles tiles;
} FlatIndex;

static void offer_row(const CopSites *sites, CopSearch *search, const double *values, gint32 first,
                      gint32 count)
{
    gint32 group = cop_sites_group(sites, search->query);
    for (gint32 i = 0; i < count; i++)
        if (values[i] < search->limit && cop_sites_group(sites, first + i) != group)
            cop_search_offer(search, first + i, values[i] * COP_BOUND_MARGIN);
}

static void search_all(const CopCpuIndex *index, CopSearch *const *searches, int count,
                       void *scratch)
{
    const CopTiles *tiles = &((const FlatIndex *)index)->tiles;
    for (gint32 first = 0; first < tiles->points.count; first += tiles->width) {
        if (cop_context_is_cancelled(index->context))
            return;
        gint32 width = MIN(tiles->width, tiles->points.count - first);
        for (int top = 0; top < count; top += COP_TILE_ROWS) {
            gint32 rows[COP_TILE_ROWS];
            for (int r = 0; r < COP_TILE_ROWS; r++)
                rows[r] = searches[MIN(top + r, count - 1)]->query;
            CopTile tile;
            cop_tiles_measure(tiles, rows, first, width, tile);
            for (int r = 0; r < MIN(COP_TILE_ROWS, count - top); r++)
                offer_row(index->sites, searches[top + r], tile[r], first, width);
        }
    }
}

/* The groups are read from the sites as it goes. */
static void regroup(CopIndex *index)
{
}

static void free_index(CopIndex *index)
{
    FlatIndex *flat = (FlatIndex *)index;
    g_free(flat->tiles.points.rows);
    cop_tiles_clear(&flat->tiles);
    g_free(flat->base.scratch);
    g_free(flat);
}

CopIndex *cop_flat_index_new(const CopSites *sites, CopContext *context, GError **error)
{
    CopPoints points = {sites->measure, sites->count, cop_new(const double *, sites->count, error)};
    if (points.rows == NULL)
        return NULL;
    for (gint32 id = 0; id < sites->count; id++)
        points.rows[id] = sites->site[id].anchor;

    FlatIndex *flat = g_new0(FlatIndex, 1);
    flat->base = (CopCpuIndex){.index = {.regroup = regroup, .free = free_index},
                               .packet_size = COP_MOST_PACKET,
                               .search = search_all};
    g_autoptr(CopIndex) index = &flat->base.index;
    if (!cop_tiles_init(&flat->tiles, &points, context, error) ||
        !cop_cpu_index_init(&flat->base, sites, context, error))
        return NULL;
    return g_steal_pointer(&index);
}
