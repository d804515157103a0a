#include "ui/scene/pop/growth.h"

#include <math.h>

#define LOW_SHARE 50 /* the axis starts below all but one merge in so many */

typedef struct {
    const CopDendrogram *dendrogram;
    gint64 newest; /* node */
    double finest, floor;
    GArray *branches;
} Tracer;

CopSpan cop_growth_get_heights(const CopReplay *replay)
{
    const CopPopRecord *record = &replay->record;
    double top = cop_dendrogram_get_top(replay->dendrogram);
    gint64 low = record->merge_count / LOW_SHARE;
    while (low < record->merge_count && !(record->merges[low].height > 0))
        low++;
    double bottom = low < record->merge_count ? record->merges[low].height : top;
    return (CopSpan){MIN(bottom / 2, top / 10), top * 1.1};
}

static void add(const Tracer *tracer, CopPoint from, CopPoint to, gint64 node)
{
    CopTreeLine branch = {{from.x, fmax(from.y, tracer->floor)},
                          {to.x, fmax(to.y, tracer->floor)},
                          node <= tracer->newest};
    g_array_append_val(tracer->branches, branch);
}

/* One stem stands for all that is thinner than a column, and has grown as far as they have. */
static void add_thin(const Tracer *tracer, double position, gint64 top)
{
    const CopDendrogram *dendrogram = tracer->dendrogram;
    gint64 grown =
        cop_dendrogram_find_below(dendrogram, (gint64)position, INFINITY, MIN(tracer->newest, top));
    CopPoint tip = {position, dendrogram->nodes[grown].height};
    add(tracer, (CopPoint){position, 0}, tip, grown);
    if (grown != top)
        add(tracer, tip, (CopPoint){position, dendrogram->nodes[top].height}, top);
}

static void add_elbow(const Tracer *tracer, gint64 parent, gint64 child)
{
    const CopNode *above = &tracer->dendrogram->nodes[parent];
    const CopNode *below = &tracer->dendrogram->nodes[child];
    CopPoint corner = {below->centre, above->height};
    add(tracer, (CopPoint){above->centre, above->height}, corner, parent);
    add(tracer, corner, (CopPoint){below->centre, below->height}, parent);
}

static void add_node(const Tracer *tracer, gint64 index, GArray *stack)
{
    const CopNode *nodes = tracer->dendrogram->nodes, *node = &nodes[index];
    if (node->size == 1)
        return;
    if ((double)node->size <= 2 * tracer->finest) {
        add_thin(tracer, node->centre, index);
        return;
    }
    CopSpan whole = {0, (double)tracer->dendrogram->leaves};
    gint64 next =
        cop_dendrogram_skip(tracer->dendrogram, node->heavy, whole, tracer->finest, INFINITY);
    const CopNode *outer = &nodes[node->heavy], *inner = &nodes[next];
    add_elbow(tracer, index, node->light);
    add_elbow(tracer, index, node->heavy);
    if (next != node->heavy)
        add_elbow(tracer, node->heavy, next);
    if (outer->first < inner->first)
        add_thin(tracer, (double)inner->first - 0.5, node->heavy);
    if (outer->first + outer->size > inner->first + inner->size)
        add_thin(tracer, (double)(inner->first + inner->size) + 0.5, node->heavy);
    g_array_append_val(stack, next);
    g_array_append_val(stack, node->light);
}

GArray *cop_growth_trace(const CopReplay *replay, double columns, double floor)
{
    const CopDendrogram *dendrogram = replay->dendrogram;
    Tracer tracer = {dendrogram, dendrogram->leaves + replay->step - 1,
                     (double)dendrogram->leaves / columns, floor,
                     g_array_new(FALSE, FALSE, sizeof(CopTreeLine))};
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(gint64));
    gint64 root = cop_dendrogram_root(dendrogram);
    g_array_append_val(stack, root);
    while (stack->len > 0) {
        gint64 index = g_array_index(stack, gint64, stack->len - 1);
        g_array_set_size(stack, stack->len - 1);
        add_node(&tracer, index, stack);
    }
    return tracer.branches;
}
