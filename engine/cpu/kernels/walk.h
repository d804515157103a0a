/* Walking a k-d tree with a query to a lane. Neighbouring queries visit much the same leaves, and
 * every site is inserted into every lane's keys, which leaves no branch to mispredict. */
#pragma once

#include "cpu/kd-tree.h"
#include "cpu/kernels/vectors.h"
#include <math.h>

/* Lists up to this length keep their keys in registers. */
#define SHORT_SLOTS (COP_SHORTLIST_SHORT + 1)

#define HIGH_HALF (G_MAXUINT64 << 32)

/* What a copy of the walk is specialised for. */
typedef struct {
    int dimensions, slots;
    gboolean weighs; /* Ward's rule */
} Form;

typedef struct {
    Doubles point[COP_FEW_DIMENSIONS], bias, lightness;
    Ints group; /* in both halves of each lane */
    Doubles limit;
    Doubles keys[COP_SEARCH_SLOTS];
    gint32 homes[DOUBLE_LANES];
} Walkers;

ALWAYS_INLINE Doubles floor_of_keys(Doubles keys)
{
    return (Doubles)(((DoubleBits)keys - COP_KEY_BIAS) & HIGH_HALF);
}

ALWAYS_INLINE void visit_leaf(const CopKdTree *tree, const CopKdNode *leaf, Walkers *walkers,
                              Form form)
{
    const gint32 *groups = tree->base.sites->groups;
    for (gint32 i = leaf->first; i < leaf->first + leaf->count; i++) {
        const CopKdSlot *slot = cop_kd_slot(tree, i, form.dimensions);
        gint32 id = tree->ids[i];
        Doubles squared = {0};
        for (int k = 0; k < form.dimensions; k++) {
            Doubles step = walkers->point[k] - slot->point[k];
            squared = k == 0 ? step * step : squared + step * step;
        }
        Doubles floor = squared * COP_LOCATION_SHRINK + (walkers->bias + slot->terms.bias);
        if (form.weighs)
            floor = (floor + floor) / (walkers->lightness + slot->terms.lightness);
        DoubleBits own = (DoubleBits)(walkers->group == (groups != NULL ? groups[id] : id));
        floor = larger(floor, where(own, all_doubles(0x1p1021)));
        Doubles key = (Doubles)(((DoubleBits)floor & HIGH_HALF) + (COP_KEY_BIAS | (guint32)id));
        if (form.slots > SHORT_SLOTS && lane_bits((Ints)(key < walkers->keys[form.slots - 1])) == 0)
            continue;
        for (int s = 0; s < form.slots; s++) {
            Doubles here = walkers->keys[s];
            walkers->keys[s] = smaller(here, key);
            key = larger(here, key);
        }
    }
    walkers->limit = floor_of_keys(walkers->keys[form.slots - 1]);
}

typedef struct {
    Doubles numerators;
    gint32 number;
} Approach;

ALWAYS_INLINE Approach approach(const CopKdTree *tree, gint32 number, const Walkers *walkers,
                                Form form)
{
    const CopKdNode *node = cop_kd_node(tree, number, form.dimensions);
    Doubles squared = {0};
    for (int k = 0; k < form.dimensions; k++) {
        Doubles step =
            walkers->point[k] - smaller(larger(walkers->point[k], all_doubles(node->box[k])),
                                        all_doubles(node->box[form.dimensions + k]));
        squared = k == 0 ? step * step : squared + step * step;
    }
    Doubles numerators = squared * COP_LOCATION_SHRINK + (walkers->bias + node->terms.bias);
    if (node->witness >= 0)
        numerators = choose((DoubleBits)(walkers->group == tree->base.sites->groups[node->witness]),
                            all_doubles(INFINITY), numerators);
    return (Approach){numerators, number};
}

/* The lanes for which the node may hold something. */
ALWAYS_INLINE guint admitted(const CopKdTree *tree, Approach visit, const Walkers *walkers,
                             Form form)
{
    Doubles room = walkers->limit;
    if (form.weighs)
        room *= (walkers->lightness +
                 cop_kd_node(tree, visit.number, form.dimensions)->terms.lightness) *
                0.5;
    return lane_bits((Ints)(visit.numerators < room));
}

ALWAYS_INLINE gboolean is_home(const Walkers *walkers, gint32 leaf, int lanes)
{
    gboolean found = FALSE;
    for (int lane = 0; lane < lanes; lane++)
        found |= walkers->homes[lane] == leaf;
    return found;
}

ALWAYS_INLINE void visit_subtree(const CopKdTree *tree, gint32 top, Walkers *walkers, Form form)
{
    Approach waiting[COP_KD_MOST_DEPTH];
    int depth = 0;
    for (Approach visit = approach(tree, top, walkers, form);;) {
        guint lanes = admitted(tree, visit, walkers, form);
        const CopKdNode *node = cop_kd_node(tree, visit.number, form.dimensions);
        if (lanes != 0 && node->left != 0) {
            waiting[depth] = approach(tree, node->left, walkers, form);
            waiting[depth + 1] = approach(tree, node->left + 1, walkers, form);
            /* The first lane that is interested picks the nearer child. */
            int nearer =
                (lane_bits((Ints)(waiting[depth + 1].numerators < waiting[depth].numerators)) &
                 lanes & -lanes) != 0;
            visit = waiting[depth + nearer];
            waiting[depth] = waiting[depth + !nearer];
            depth++;
            continue;
        }
        if (lanes != 0 && !is_home(walkers, visit.number, DOUBLE_LANES))
            visit_leaf(tree, node, walkers, form);
        if (depth == 0)
            return;
        visit = waiting[--depth];
    }
}

ALWAYS_INLINE void walk_together(const CopKdTree *tree, CopSearch *const *searches, int count,
                                 Form form)
{
    Walkers walkers;
    Doubles empty = {0};
    for (int lane = 0; lane < DOUBLE_LANES; lane++) {
        const CopSearch *search = searches[MIN(lane, count - 1)];
        CopKdPlace place = tree->place_of[search->query];
        const CopKdSlot *slot = cop_kd_slot(tree, place.slot, form.dimensions);
        for (int k = 0; k < form.dimensions; k++)
            walkers.point[k][lane] = slot->point[k];
        walkers.bias[lane] = slot->terms.bias;
        walkers.lightness[lane] = slot->terms.lightness;
        walkers.group[2 * lane] = walkers.group[2 * lane + 1] =
            cop_sites_group(tree->base.sites, search->query);
        walkers.homes[lane] = place.leaf;
        empty[lane] = search->keys[1];
    }
    for (int s = 0; s < form.slots; s++)
        walkers.keys[s] = empty;
    walkers.limit = floor_of_keys(empty);

    /* Their own leaves give good limits. Then come the siblings on the first one's way up. */
    for (int lane = 0; lane < count; lane++)
        if (!is_home(&walkers, walkers.homes[lane], lane))
            visit_leaf(tree, cop_kd_node(tree, walkers.homes[lane], form.dimensions), &walkers,
                       form);
    for (gint32 number = walkers.homes[0]; number != 0;
         number = cop_kd_node(tree, number, form.dimensions)->parent)
        visit_subtree(tree, cop_kd_sibling(number), &walkers, form);

    for (int lane = 0; lane < count; lane++) {
        for (int s = 0; s < form.slots; s++)
            searches[lane]->keys[1 + s] = walkers.keys[s][lane];
        searches[lane]->limit = walkers.limit[lane];
    }
}

static void walk(const CopKdTree *tree, CopSearch *const *searches, int count)
{
    int dimensions = tree->dimensions, slots = searches[0]->slots;
    gboolean weighs = tree->base.sites->rule == COP_SITES_WARD;
    for (; count > 0; count -= DOUBLE_LANES, searches += DOUBLE_LANES) {
        int lanes = MIN(count, DOUBLE_LANES);
        if (slots != SHORT_SLOTS)
            walk_together(tree, searches, lanes, (Form){dimensions, slots, weighs});
        else if (dimensions == 2)
            walk_together(tree, searches, lanes, (Form){2, SHORT_SLOTS, weighs});
        else if (dimensions == 3)
            walk_together(tree, searches, lanes, (Form){3, SHORT_SLOTS, weighs});
        else
            walk_together(tree, searches, lanes, (Form){dimensions, SHORT_SLOTS, weighs});
    }
}
