/* A merge can bring a near region into touch, so only the least pair of all may merge. A pair
 * belongs to the younger of its regions, and its value holds while both live: so a merge changes
 * no other region, and the heap has one entry for each, which may be too low until it comes up. */
#include "algorithms/hac/constrained.h"

#include "algorithms/hac/embedding.h"
#include "algorithms/hac/heap.h"
#include "algorithms/hac/regions.h"
#include "core/memory.h"
#include <math.h>

#define NONE (-1)
#define FIRST_SHARE 0.1           /* of the progress bar */
#define SQUARED_PARTS_HEIGHT 1.21 /* of the highest real merge's */

typedef struct {
    CopVoxelGraph graph;
    CopRegions regions;
    CopHeap heap;
    CopSteps steps;
    CopEmbedding embedding;
} Ward;

static void clear_ward(Ward *self)
{
    cop_voxel_graph_clear(&self->graph);
    cop_regions_clear(&self->regions);
    cop_heap_clear(&self->heap);
    g_free(self->steps.steps);
    g_free(self->embedding.copy);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ward, clear_ward)

static CopHeapEntry entry_for(const CopRegions *regions, gint32 node, const CopBorder *border)
{
    const CopRegion *a = &regions->regions[node], *b = &regions->regions[border->node];
    double weight = 2 * (double)a->size * b->size / ((double)a->size + b->size);
    guint64 names = (guint64)MIN(a->name, b->name) << 32 | (guint64)MAX(a->name, b->name);
    return (CopHeapEntry){weight * border->gap, names, node};
}

static gboolean owns(const CopRegions *regions, gint32 node, const CopBorder *border)
{
    return border->node < node && regions->parents[border->node] == border->node;
}

/* Measures only the borders whose bound does not rule them out. */
static void find_nearest(const CopRegions *regions, gint32 node)
{
    CopRegion *region = &regions->regions[node];
    const CopArithmetic *arithmetic = regions->context->device->arithmetic;
    const double *mean = NULL;
    CopHeapEntry best = {.value = INFINITY};
    region->nearest = NONE;
    for (gint32 i = 0; i < region->border_count; i++) {
        CopBorder *border = &region->borders[i];
        if (!owns(regions, node, border) || entry_for(regions, node, border).value > best.value)
            continue;
        if (!border->is_exact) {
            if (i + 1 < region->border_count && owns(regions, node, border + 1))
                cop_regions_prefetch(regions, border[1].node);
            mean = mean != NULL ? mean : cop_regions_mean(regions, node, 0);
            border->gap = arithmetic->squared_gap(
                mean, NULL, cop_regions_mean(regions, border->node, 1), NULL, regions->dimensions);
            border->is_exact = TRUE;
        }
        CopHeapEntry entry = entry_for(regions, node, border);
        if (entry.value < best.value || (entry.value == best.value && entry.tie < best.tie)) {
            best = entry;
            region->nearest = i;
        }
    }
}

static void enter(Ward *self, gint32 node)
{
    const CopRegion *region = &self->regions.regions[node];
    if (region->nearest != NONE)
        cop_heap_set(&self->heap,
                     entry_for(&self->regions, node, &region->borders[region->nearest]));
    else
        cop_heap_remove(&self->heap, node);
}

static gboolean merge_all(Ward *self, GError **error)
{
    CopRegions *regions = &self->regions;
    CopContext *context = regions->context;
#pragma omp parallel for schedule(dynamic, 1024) num_threads(context->threads)
    for (gint32 node = 0; node < regions->rows; node++)
        if (!cop_context_is_cancelled(context))
            find_nearest(regions, node);
    if (!cop_context_continue(context, error))
        return FALSE;
    for (gint32 node = 0; node < regions->rows; node++)
        enter(self, node);

    cop_context_set_span(context, FIRST_SHARE, 1);
    while (self->heap.count > 0 && !cop_context_is_cancelled(context)) {
        CopHeapEntry least = self->heap.entries[0];
        gint32 node = least.id;
        CopBorder border = regions->regions[node].borders[regions->regions[node].nearest];
        if (owns(regions, node, &border)) {
            cop_steps_add(&self->steps, regions->regions[node].name,
                          regions->regions[border.node].name, least.value);
            cop_heap_remove(&self->heap, node);
            cop_heap_remove(&self->heap, border.node);
            if (!cop_regions_merge(regions, node, border.node, border.gap, error))
                return FALSE;
            node = regions->count - 1;
            if (node % 64 == 0)
                cop_context_progress(context, (double)self->steps.count / regions->rows);
        }
        find_nearest(regions, node);
        enter(self, node);
    }
    return cop_context_continue(context, error);
}

/* Returns how many there were. */
static gint64 join_parts(Ward *self)
{
    CopSteps *steps = &self->steps;
    gint64 parts = steps->points - steps->count;
    double highest = 0;
    for (gint32 i = 0; i < steps->count; i++)
        highest = fmax(highest, cop_bits_double(steps->steps[i].key));
    for (gint32 row = 1; row < steps->points; row++)
        if (self->regions.regions[cop_regions_find(&self->regions, row)].name == row)
            cop_steps_add(steps, 0, row, highest > 0 ? SQUARED_PARTS_HEIGHT * highest : 1);
    return parts;
}

static const CopVolume *find_volume(const CopMatrix *matrix, GError **error)
{
    const CopVolume *volume = cop_names_get_volume(cop_matrix_get_names(matrix, COP_AXIS_ROWS));
    if (volume == NULL)
        g_set_error(error, COP_ERROR, COP_ERROR_INPUT,
                    "--neighbors needs rows that are the voxels of an image");
    else if (cop_matrix_get_stats(matrix)->missing > 0)
        g_set_error(error, COP_ERROR, COP_ERROR_INPUT,
                    "--neighbors needs every value, but some are missing; leave their voxels out "
                    "with --mask or --auto-mask, or fill the gaps with --impute mean");
    else
        return volume;
    return NULL;
}

CopMerge *cop_hac_constrained(const CopMatrix *matrix, const CopHacMethod *method,
                              CopContext *context, gint64 *parts, GError **error)
{
    CopShape shape = cop_matrix_get_shape(matrix);
    const CopVolume *volume = find_volume(matrix, error);
    g_auto(Ward) self = {.embedding.takes_root = TRUE};
    /* Rows in f32 are read where they lie: their squares cannot leave a double's range. */
    if (volume == NULL ||
        (shape.type == COP_TYPE_F64 &&
         !cop_embedding_init(&self.embedding, matrix, COP_AXIS_ROWS, method, context, error)))
        return NULL;

    gint32 rows = (gint32)shape.rows;
    self.regions =
        (CopRegions){matrix, self.embedding.values, rows, shape.columns, .context = context};
    self.steps = (CopSteps){rows, 0, cop_new(CopKeyed, rows, error)};
    if (self.steps.steps == NULL || !cop_heap_init(&self.heap, 2 * rows, error) ||
        !cop_voxel_graph_init(&self.graph, volume, method->neighbours, error) ||
        !cop_regions_init(&self.regions, &self.graph, &self.steps, error) ||
        !merge_all(&self, error))
        return NULL;
    *parts = join_parts(&self);

    g_autofree CopMerge *merges =
        cop_steps_to_merges(&self.steps, COP_STEPS_IN_ORDER, context->threads, error);
    if (merges == NULL || !cop_embedding_restore_heights(&self.embedding, merges, rows - 1, error))
        return NULL;
    return g_steal_pointer(&merges);
}

double cop_hac_constrained_bytes(const CopHacMethod *method, CopShape shape, int threads)
{
    const double grid = 8 * sizeof(gint32); /* a brain fills a quarter of its grid or so */
    double each = COP_STEPS_BYTES_PER_POINT + 2 * (sizeof(CopHeapEntry) + sizeof(gint32)) + grid;
    double copy =
        shape.type == COP_TYPE_F64 ? cop_embedding_bytes(method, shape, COP_AXIS_ROWS, threads) : 0;
    return copy + (double)shape.rows * each +
           cop_regions_bytes((double)shape.rows, (double)shape.columns, method->neighbours,
                             threads);
}
