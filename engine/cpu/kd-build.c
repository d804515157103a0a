/* Building the k-d tree and keeping it up to date. */
#include "core/memory.h"
#include "cpu/kd-tree.h"
#include <math.h>
#include <string.h>

#define LEAF_SIZE 16
#define SAMPLE_SIZE 9
#define SITES_WORTH_A_TASK 4096

typedef struct {
    CopKdTree *tree;
    double *points; /* by id */
} Builder;

/* A leaf starts with more than a quarter of LEAF_SIZE sites. */
static gint64 most_nodes(gint64 count)
{
    return 2 * (count / (LEAF_SIZE / 4)) + 1;
}

double cop_kd_tree_bytes(const CopMeasure *measure, double count, int threads)
{
    int dimensions = (int)measure->dimensions;
    gsize each = cop_kd_slot_size(dimensions) + sizeof(CopKdPlace) + sizeof(gint32) +
                 sizeof(double) * (gsize)dimensions;
    return count * (double)each +
           (double)most_nodes((gint64)count) * (double)cop_kd_node_size(dimensions);
}

static inline double coordinate(const Builder *builder, gint32 id, int axis)
{
    return builder->points[(gint64)id * builder->tree->dimensions + axis];
}

static gint32 sampled_id(const gint32 *ids, gint32 count, int i)
{
    return ids[(gint64)count * (2 * i + 1) / (2 * (gint64)SAMPLE_SIZE)];
}

static int widest_axis(const Builder *builder, const gint32 *ids, gint32 count)
{
    int widest = 0;
    double width = -1;
    for (int axis = 0; axis < builder->tree->dimensions; axis++) {
        double least = INFINITY, most = -INFINITY;
        for (int i = 0; i < SAMPLE_SIZE; i++) {
            double value = coordinate(builder, sampled_id(ids, count, i), axis);
            least = MIN(least, value);
            most = MAX(most, value);
        }
        if (most - least > width) {
            width = most - least;
            widest = axis;
        }
    }
    return widest;
}

static double sampled_median(const Builder *builder, const gint32 *ids, gint32 count, int axis)
{
    double sorted[SAMPLE_SIZE];
    for (int i = 0; i < SAMPLE_SIZE; i++) {
        double value = coordinate(builder, sampled_id(ids, count, i), axis);
        for (int j = 0; j < i; j++) {
            double lower = MIN(sorted[j], value);
            value = MAX(sorted[j], value);
            sorted[j] = lower;
        }
        sorted[i] = value;
    }
    return sorted[SAMPLE_SIZE / 2];
}

/* Moves the sites below `pivot` to the front, and returns how many they are. */
static gint32 partition(const Builder *builder, gint32 *ids, gint32 count, int axis, double pivot)
{
    gint32 below = 0;
    for (gint32 i = 0; i < count; i++) {
        gint32 id = ids[i];
        ids[i] = ids[below];
        ids[below] = id;
        below += coordinate(builder, id, axis) < pivot;
    }
    return below;
}

/* A selection that is content with any cut in the middle half. Returns the size of the first part.
 */
static gint32 split(const Builder *builder, gint32 *ids, gint32 count)
{
    int axis = widest_axis(builder, ids, count);
    gint32 low = 0, high = count, least = (count + 3) / 4;
    for (;;) {
        double pivot = sampled_median(builder, ids + low, high - low, axis);
        gint32 cut = low + partition(builder, ids + low, high - low, axis, pivot);
        if (cut > count - least) {
            high = cut;
            continue;
        }
        if (cut >= least)
            return cut;
        low = cut + partition(builder, ids + cut, high - cut, axis, nextafter(pivot, INFINITY));
        if (low >= least)
            return low <= count - least ? low : count / 2;
    }
}

/* Returns whether the node changed. */
static gboolean include(CopKdNode *node, const double *least, const double *most,
                        CopSiteTerms terms, int dimensions)
{
    gboolean changed = (terms.bias < node->terms.bias) | (terms.lightness > node->terms.lightness);
    node->terms = cop_terms_unite(node->terms, terms);
    for (int k = 0; k < dimensions; k++) {
        changed |= (least[k] < node->box[k]) | (most[k] > node->box[dimensions + k]);
        node->box[k] = MIN(node->box[k], least[k]);
        node->box[dimensions + k] = MAX(node->box[dimensions + k], most[k]);
    }
    return changed;
}

static void fill_slot(const CopKdTree *tree, CopKdSlot *slot, gint32 id)
{
    const double *point = cop_site_locate(tree->base.sites, id, slot->point, &slot->terms);
    for (int k = 0; k < tree->dimensions; k++)
        slot->point[k] = point[k];
}

/* Nodes are numbered in pairs, with no counter shared between threads. No two cuts are closer than
 * the smallest leaf, so a large node takes the number of its cut, and a small subtree those from
 * the start of its slots; `last_pair` counts them. */
static gint32 pair_at(gint32 slot)
{
    return slot / (LEAF_SIZE / 4);
}

static void build_node(const Builder *builder, gint32 number, gint32 parent, gint32 first,
                       gint32 count, gint32 *last_pair)
{
    CopKdTree *tree = builder->tree;
    int dimensions = tree->dimensions;
    CopKdNode *node = cop_kd_node(tree, number, dimensions);
    *node = (CopKdNode){parent, 0, first, count, -1, {INFINITY, 0}};
    for (int k = 0; k < dimensions; k++) {
        node->box[k] = INFINITY;
        node->box[dimensions + k] = -INFINITY;
    }
    if (count <= LEAF_SIZE) {
        for (gint32 i = first; i < first + count; i++) {
            CopKdSlot *slot = cop_kd_slot(tree, i, dimensions);
            fill_slot(tree, slot, tree->ids[i]);
            tree->place_of[tree->ids[i]] = (CopKdPlace){i, number};
            include(node, slot->point, slot->point, slot->terms, dimensions);
        }
        return;
    }
    if (count >= SITES_WORTH_A_TASK && cop_context_is_cancelled(tree->base.context))
        return;

    gint32 cut = split(builder, tree->ids + first, count), own_last_pair = pair_at(first);
    last_pair = last_pair != NULL ? last_pair : &own_last_pair;
    gint32 left = node->left =
        1 + 2 * (count >= SITES_WORTH_A_TASK ? pair_at(first + cut) : ++*last_pair);
    if (count >= SITES_WORTH_A_TASK) {
#pragma omp task
        build_node(builder, left, number, first, cut, NULL);
        build_node(builder, left + 1, number, first + cut, count - cut, NULL);
#pragma omp taskwait
    } else {
        build_node(builder, left, number, first, cut, last_pair);
        build_node(builder, left + 1, number, first + cut, count - cut, last_pair);
    }
    for (gint32 side = 0; side < 2; side++) {
        const CopKdNode *child = cop_kd_node(tree, left + side, dimensions);
        include(node, child->box, child->box + dimensions, child->terms, dimensions);
    }
}

static void update_site(CopIndex *index, gint32 id)
{
    CopKdTree *tree = (CopKdTree *)index;
    int dimensions = tree->dimensions;
    CopKdPlace place = tree->place_of[id];
    if (place.slot < 0)
        return;
    CopKdSlot *slot = cop_kd_slot(tree, place.slot, dimensions);
    CopKdNode *node = cop_kd_node(tree, place.leaf, dimensions);
    if (tree->base.sites->site[id].anchor == NULL) {
        gint32 last = node->first + --node->count;
        tree->ids[place.slot] = tree->ids[last];
        tree->place_of[tree->ids[last]].slot = place.slot;
        tree->place_of[id].slot = -1;
        memmove(slot, cop_kd_slot(tree, last, dimensions), cop_kd_slot_size(dimensions));
        return;
    }
    fill_slot(tree, slot, id);
    while (include(node, slot->point, slot->point, slot->terms, dimensions))
        node = cop_kd_node(tree, node->parent, dimensions);
}

static gint32 find_witness(const CopKdTree *tree, const CopKdNode *leaf)
{
    const gint32 *groups = tree->base.sites->groups, *ids = tree->ids + leaf->first;
    gboolean same = leaf->count > 0;
    for (gint32 i = 1; i < leaf->count; i++)
        same &= groups[ids[i]] == groups[ids[0]];
    return same ? ids[0] : -1;
}

static gint32 regroup_node(const CopKdTree *tree, gint32 number)
{
    CopKdNode *node = cop_kd_node(tree, number, tree->dimensions);
    if (node->witness >= 0)
        return node->witness;
    if (node->left == 0)
        return node->witness = find_witness(tree, node);

    gint32 first = -1, second = -1;
    if (node->count >= SITES_WORTH_A_TASK) {
#pragma omp task shared(first)
        first = regroup_node(tree, node->left);
        second = regroup_node(tree, node->left + 1);
#pragma omp taskwait
    } else {
        first = regroup_node(tree, node->left);
        second = regroup_node(tree, node->left + 1);
    }
    const gint32 *groups = tree->base.sites->groups;
    return node->witness =
               first >= 0 && second >= 0 && groups[first] == groups[second] ? first : -1;
}

static void regroup(CopIndex *index)
{
    const CopKdTree *tree = (const CopKdTree *)index;
#pragma omp parallel num_threads(tree->base.context->threads)
#pragma omp single
    regroup_node(tree, 0);
}

static void free_tree(CopIndex *index)
{
    CopKdTree *tree = (CopKdTree *)index;
    g_free(tree->base.scratch);
    g_free(tree->nodes);
    g_free(tree->slots);
    g_free(tree->ids);
    g_free(tree->place_of);
    g_free(tree);
}

CopIndex *cop_kd_tree_new(const CopSites *sites, CopContext *context, GError **error)
{
    int dimensions = (int)sites->measure.dimensions;
    gint32 count = 0;
    gint32 *ids = cop_list_live_sites(sites, &count, error);
    g_autofree double *points = cop_alloc(sites->count, sizeof(double) * dimensions, error);
    CopKdTree *tree = g_new(CopKdTree, 1);
    *tree = (CopKdTree){
        .base = {.index = {.update = update_site, .regroup = regroup, .free = free_tree},
                 .packet_size = COP_MOST_PACKET,
                 .search = cop_kd_search},
        .dimensions = dimensions,
        .ids = ids,
        .nodes = cop_alloc(most_nodes(count), cop_kd_node_size(dimensions), error),
        .slots = cop_alloc(count, cop_kd_slot_size(dimensions), error),
        .place_of = cop_new(CopKdPlace, sites->count, error),
    };
    g_autoptr(CopIndex) index = &tree->base.index;
    if (!ids || !points || !tree->nodes || !tree->slots || !tree->place_of ||
        !cop_cpu_index_init(&tree->base, sites, context, error))
        return NULL;

    Builder builder = {tree, points};
#pragma omp parallel num_threads(count >= SITES_WORTH_A_TASK ? context->threads : 1)
    {
#pragma omp for
        for (gint32 i = 0; i < count; i++) {
            double *place = points + (gint64)ids[i] * dimensions;
            CopSiteTerms terms;
            const double *point = cop_site_locate(sites, ids[i], place, &terms);
            for (int k = 0; k < dimensions; k++)
                place[k] = point[k];
        }
#pragma omp single
        build_node(&builder, 0, 0, 0, count, NULL);
    }
    return cop_context_continue(context, error) ? g_steal_pointer(&index) : NULL;
}
