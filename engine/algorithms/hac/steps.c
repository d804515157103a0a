#include "algorithms/hac/steps.h"

#include "core/memory.h"

#define PREFETCH_DISTANCE 16

/* To be sorted, `first` is a step, and `second` the step whose value and names place it. */
static int compare_places(const void *a, const void *b, void *data)
{
    const CopKeyed *x = a, *y = b, *steps = data;
    const CopKeyed *p = &steps[x->second], *q = &steps[y->second];
    if (p->first != q->first)
        return p->first < q->first ? -1 : 1;
    if (p->second != q->second)
        return p->second < q->second ? -1 : 1;
    return (x->first > y->first) - (x->first < y->first);
}

/* Puts the steps in the order in which one merge at a time would have made them. Rounding can put
 * a merge just before its child in that order; it then takes the child's place and value. */
static gboolean sort_children_first(CopSteps *steps, int threads, GError **error)
{
    g_autofree CopKeyed *places = cop_new(CopKeyed, steps->count, error);
    g_autofree gint32 *made_by = cop_new(gint32, steps->points, error); /* a step, from 1 */
    if (places == NULL || made_by == NULL)
        return FALSE;
    for (gint32 i = 0; i < steps->count; i++) {
        const CopKeyed *step = &steps->steps[i];
        CopKeyed place = {step->key, i, i};
        const gint32 children[] = {made_by[step->first], made_by[step->second]};
        for (int side = 0; side < 2; side++) {
            const CopKeyed *child = children[side] > 0 ? &places[children[side] - 1] : NULL;
            if (child != NULL && child->key >= place.key &&
                (child->key > place.key || compare_places(child, &place, steps->steps) > 0))
                place = (CopKeyed){child->key, i, child->second};
        }
        places[i] = place;
        made_by[step->first] = i + 1;
    }
    if (!cop_sort(places, steps->count, compare_places, steps->steps, threads, error))
        return FALSE;
    for (gint32 i = 0; i < steps->count; i++) {
        const CopKeyed *step = &steps->steps[places[i].first];
        places[i] = (CopKeyed){places[i].key, step->first, step->second};
    }
    g_free(steps->steps);
    steps->steps = g_steal_pointer(&places);
    return TRUE;
}

typedef struct {
    gint32 parent; /* minus the size, for a root */
    gint32 node;
} Set;

static gint32 find_root(Set *sets, gint32 point)
{
    gint32 root = point;
    while (sets[root].parent >= 0)
        root = sets[root].parent;
    if (root != point)
        sets[point].parent = root;
    return root;
}

static CopMerge *number_clusters(const CopSteps *steps, GError **error)
{
    g_autofree Set *sets = cop_new(Set, steps->points, error);
    CopMerge *merges = sets != NULL ? cop_new(CopMerge, steps->count, error) : NULL;
    if (merges == NULL)
        return NULL;
    for (gint32 point = 0; point < steps->points; point++)
        sets[point] = (Set){-1, point};
    for (gint32 i = 0; i < steps->count; i++) {
        const CopKeyed *step = &steps->steps[i];
        const CopKeyed *later = &steps->steps[MIN(i + PREFETCH_DISTANCE, steps->count - 1)];
        const CopKeyed *sooner = &steps->steps[MIN(i + PREFETCH_DISTANCE / 2, steps->count - 1)];
        __builtin_prefetch(&sets[later->first]);
        __builtin_prefetch(&sets[later->second]);
        __builtin_prefetch(&sets[MAX(sets[sooner->first].parent, 0)]);
        __builtin_prefetch(&sets[MAX(sets[sooner->second].parent, 0)]);

        gint32 a = find_root(sets, step->first), b = find_root(sets, step->second);
        gint32 size = -sets[a].parent - sets[b].parent;
        merges[i] = (CopMerge){MIN(sets[a].node, sets[b].node), MAX(sets[a].node, sets[b].node),
                               cop_bits_double(step->key), size};
        gint32 larger = sets[a].parent <= sets[b].parent ? a : b;
        sets[a + b - larger].parent = larger;
        sets[larger] = (Set){-size, steps->points + i};
    }
    return merges;
}

CopMerge *cop_steps_to_merges(CopSteps *steps, CopStepsOrder order, int threads, GError **error)
{
    if (order == COP_STEPS_CHILDREN_FIRST && !sort_children_first(steps, threads, error))
        return NULL;
    if (order == COP_STEPS_EDGES &&
        !cop_sort(steps->steps, steps->count, NULL, NULL, threads, error))
        return NULL;
    return number_clusters(steps, error);
}
