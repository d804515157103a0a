#include "algorithms/hac/regions.h"

#include "core/memory.h"
#include <math.h>
#include <omp.h>

const double *cop_regions_mean(const CopRegions *self, gint32 node, int slot)
{
    const CopRegion *region = &self->regions[node];
    if (region->mean != NULL)
        return region->mean;
    if (self->values != NULL)
        return self->values + node * self->dimensions;
    double *row =
        self->scratch + (2 * (gint64)omp_get_thread_num() + slot) * (self->dimensions + 8);
    cop_matrix_read_row(self->matrix, node, row);
    return row;
}

void cop_regions_prefetch(const CopRegions *self, gint32 node)
{
    const gint64 most = 1024;
    gboolean is_narrow = self->regions[node].mean == NULL && self->values == NULL;
    gint64 bytes = self->dimensions * (gint64)(is_narrow ? sizeof(float) : sizeof(double));
    const char *start = is_narrow ? (const char *)cop_matrix_get_values(self->matrix) + node * bytes
                                  : (const char *)cop_regions_mean(self, node, 0);
    for (gint64 at = 0; at < MIN(bytes, most); at += 64)
        __builtin_prefetch(start + at);
}

gint32 cop_regions_find(CopRegions *self, gint32 node)
{
    gint32 *parents = self->parents;
    while (parents[node] != node)
        node = parents[node] = parents[parents[node]];
    return node;
}

static gboolean are_equal(const CopRegions *self, gint32 a, gint32 b)
{
    for (gint64 k = 0; k < self->dimensions; k++)
        if (cop_matrix_get(self->matrix, a, k) != cop_matrix_get(self->matrix, b, k))
            return FALSE;
    return TRUE;
}

/* An empty background would otherwise grow a voxel at a time, with a whole slice as its border. */
static void join_copies(CopRegions *self, const CopVoxelGraph *graph, CopSteps *steps)
{
    for (gint32 row = 0; row < self->rows && !cop_context_is_cancelled(self->context); row++) {
        gint32 touching[COP_MOST_NEIGHBOURS];
        for (int i = cop_voxel_graph_list(graph, row, touching); i-- > 0;) {
            gint32 a = cop_regions_find(self, row), b = cop_regions_find(self, touching[i]);
            if (touching[i] > row || a == b || !are_equal(self, row, touching[i]))
                continue;
            cop_steps_add(steps, a, b, 0);
            self->parents[MAX(a, b)] = MIN(a, b);
            self->regions[MIN(a, b)].size += self->regions[MAX(a, b)].size;
        }
    }
}

/* Counts each region's borders, and stores them if it has room. */
static void list_borders(CopRegions *self, const CopVoxelGraph *graph)
{
    for (gint32 row = 0; row < self->rows; row++) {
        gint32 touching[COP_MOST_NEIGHBOURS], own = cop_regions_find(self, row);
        CopRegion *region = &self->regions[own];
        for (int i = cop_voxel_graph_list(graph, row, touching); i-- > 0;) {
            gint32 other = cop_regions_find(self, touching[i]);
            if (other != own && region->borders != NULL)
                region->borders[region->border_count] = (CopBorder){.node = other};
            region->border_count += other != own;
        }
    }
}

gboolean cop_regions_init(CopRegions *self, const CopVoxelGraph *graph, CopSteps *steps,
                          GError **error)
{
    gint64 rows = self->count = self->rows;
    self->regions = cop_new(CopRegion, 2 * rows, error);
    self->parents = cop_new(gint32, 2 * rows, error);
    self->first_borders = cop_new(CopBorder, rows * graph->count, error);
    self->pool = cop_new(double, (rows / 2 + 1) * self->dimensions, error);
    self->spare_means = cop_new(double *, rows / 2 + 1, error);
    self->scratch = cop_new(double, (self->dimensions + 8) * 2 * self->context->threads, error);
    if (!self->regions || !self->parents || !self->first_borders || !self->pool ||
        !self->spare_means || !self->scratch)
        return FALSE;
    for (gint32 row = 0; row < rows; row++) {
        self->regions[row] = (CopRegion){.size = 1, .name = row};
        self->parents[row] = row;
    }
    join_copies(self, graph, steps);
    list_borders(self, graph);
    CopBorder *next = self->first_borders;
    for (gint32 row = 0; row < rows; row++) {
        self->regions[row].borders = next;
        next += self->regions[row].border_count;
        self->regions[row].border_count = 0;
    }
    list_borders(self, graph);
    return cop_context_continue(self->context, error);
}

void cop_regions_clear(CopRegions *self)
{
    for (gint32 node = self->rows; node < self->count; node++)
        g_free(self->regions[node].borders);
    g_free(self->regions);
    g_free(self->parents);
    g_free(self->first_borders);
    g_free(self->pool);
    g_free(self->spare_means);
    g_free(self->scratch);
}

double cop_regions_bytes(double rows, double dimensions, int neighbours, int threads)
{
    double each =
        2 * (sizeof(CopRegion) + sizeof(gint32)) + 16 + 2.0 * neighbours * sizeof(CopBorder);
    return rows * each + (rows / 2 + 1 + 2 * threads) * (dimensions + 8) * sizeof(double);
}

static double *merge_means(CopRegions *self, gint32 a, gint32 b)
{
    CopRegion *first = &self->regions[a], *second = &self->regions[b];
    const double *from = cop_regions_mean(self, a, 0), *to = cop_regions_mean(self, b, 1);
    double *mean = first->mean != NULL ? first->mean : second->mean;
    if (first->mean != NULL && second->mean != NULL)
        self->spare_means[self->spare_count++] = second->mean;
    if (mean == NULL)
        mean = self->spare_count > 0 ? self->spare_means[--self->spare_count]
                                     : self->pool + self->pool_used++ * self->dimensions;
    double share = second->size / ((double)first->size + second->size);
    for (gint64 k = 0; k < self->dimensions; k++)
        mean[k] = from[k] + share * (to[k] - from[k]);
    return mean;
}

/* A neighbour that has not changed is now at most `shift` nearer than it was to the part. */
static void inherit_borders(CopRegions *self, gint32 node, gint32 part, double shift)
{
    CopRegion *region = &self->regions[node], *old = &self->regions[part];
    for (gint32 i = 0; i < old->border_count; i++) {
        CopBorder border = old->borders[i];
        gint32 other = cop_regions_find(self, border.node);
        if (other == node)
            continue;
        double least = other == border.node ? fmax(sqrt(border.gap) * (1 - 1e-9) - shift, 0) : 0;
        gint32 *place = &self->regions[other].place;
        if (*place >= region->border_count || region->borders[*place].node != other) {
            *place = region->border_count++;
            region->borders[*place] = (CopBorder){.node = other};
        }
        region->borders[*place].gap = fmax(region->borders[*place].gap, least * least);
    }
    if (part >= self->rows)
        g_clear_pointer(&old->borders, g_free);
}

gboolean cop_regions_merge(CopRegions *self, gint32 a, gint32 b, double gap, GError **error)
{
    const CopRegion *first = &self->regions[a], *second = &self->regions[b];
    CopBorder *borders =
        cop_new(CopBorder, (gint64)first->border_count + second->border_count, error);
    if (borders == NULL)
        return FALSE;
    gint32 node = self->count++, size = first->size + second->size;
    self->regions[node] = (CopRegion){borders, merge_means(self, a, b), .size = size,
                                      .name = MIN(first->name, second->name)};
    self->parents[a] = self->parents[b] = self->parents[node] = node;
    double step = sqrt(gap) * (1 + 1e-9) / size;
    inherit_borders(self, node, a, step * second->size);
    inherit_borders(self, node, b, step * first->size);
    return TRUE;
}
