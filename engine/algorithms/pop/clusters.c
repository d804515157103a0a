#include "algorithms/pop/clusters.h"

#include "core/memory.h"
#include <math.h>

gboolean cop_pop_clusters_init(CopPopClusters *self, const CopHacProblem *problem, GError **error)
{
    gint32 count = problem->points.count;
    gint64 dimensions = problem->points.measure.dimensions;
    *self = (CopPopClusters){
        problem->linkage,
        problem->context->device->arithmetic,
        dimensions,
        count,
        count,
        .nodes = cop_new(CopPopNode, 2 * (gint64)count, error),
        .pool = cop_new(double, (count / 2 + 1) * dimensions, error),
        .spare_offsets = cop_new(double *, count / 2 + 1, error),
    };
    if (!self->nodes || !self->pool || !self->spare_offsets)
        return FALSE;
    for (gint32 id = 0; id < count; id++)
        self->nodes[id] = (CopPopNode){problem->points.rows[id], NULL, problem->sizes[id],
                                       problem->names[id],       1,    {-1, -1}};
    return !cop_pop_needs_members(self->linkage) ||
           (self->memo = cop_pop_memo_new(count, error)) != NULL;
}

void cop_pop_clusters_clear(CopPopClusters *self)
{
    g_free(self->nodes);
    g_free(self->pool);
    g_free(self->spare_offsets);
    g_clear_pointer(&self->memo, cop_pop_memo_free);
}

double cop_pop_clusters_bytes(CopLinkage linkage, double count, double dimensions)
{
    return count * (2 * sizeof(CopPopNode) + (dimensions + 1) * sizeof(double) / 2) +
           (cop_pop_needs_members(linkage) ? cop_pop_memo_bytes(count) : 0);
}

double cop_pop_second_share(const CopPopClusters *self, const CopPopNode *node)
{
    CopPair pair = {.kept_size = self->nodes[node->children[0]].size,
                    .gone_size = self->nodes[node->children[1]].size};
    return cop_linkage_gone_share(self->linkage, &pair);
}

gint32 cop_pop_clusters_merge(CopPopClusters *self, gint32 a, gint32 b)
{
    const CopPopNode *first = &self->nodes[a], *second = &self->nodes[b];
    double *offset = first->offset != NULL ? first->offset : second->offset;
    if (first->offset != NULL && second->offset != NULL)
        self->spare_offsets[self->spare_count++] = second->offset;
    if (offset == NULL)
        offset = self->spare_count > 0 ? self->spare_offsets[--self->spare_count]
                                       : self->pool + self->pool_used++ * self->dimensions;
    CopPopNode *node = &self->nodes[self->count];
    *node = (CopPopNode){first->anchor,
                         offset,
                         first->size + second->size,
                         MIN(first->name, second->name),
                         first->points + second->points,
                         {a, b}};
    double share = cop_pop_second_share(self, node);
    for (gint64 k = 0; k < self->dimensions; k++) {
        double from = first->offset != NULL ? first->offset[k] : 0;
        double to = (second->anchor[k] - first->anchor[k]) +
                    (second->offset != NULL ? second->offset[k] : 0);
        offset[k] = from + share * (to - from);
    }
    return self->count++;
}

double cop_pop_value_from_means(const CopPopClusters *self, gint32 a, gint32 b)
{
    const CopPopNode *first = &self->nodes[a], *second = &self->nodes[b];
    double gap = self->arithmetic->squared_gap(first->anchor, first->offset, second->anchor,
                                               second->offset, self->dimensions);
    if (self->linkage == COP_LINKAGE_WARD)
        return gap * (2 * first->size * second->size / (first->size + second->size));
    return cop_pop_averages(self->linkage) ? sqrt(gap) : gap;
}
