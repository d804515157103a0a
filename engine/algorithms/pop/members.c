/* Complete, average and weighted values from the clusters' points. A large pair is split at its
 * younger node, which leads back through the pairs that it grew from; those that were asked for
 * before are usually still in the memo, so few points are measured twice. */
#include "algorithms/pop/clusters.h"
#include "algorithms/random.h"
#include "core/memory.h"
#include <math.h>

#define MOST_FLAT 1024 /* pairs of points that are measured without looking in the memo */
#define MEMO_FOR_A_LEAF 4

typedef struct {
    gint32 younger, older;
    double number; /* a value in the memo, and a weight on the stack */
} Pair;

typedef struct {
    gint32 node;
    double weight;
} Member;

struct CopPopMemo {
    gint64 size;
    Pair *known, *stack;
    Member members[2][MOST_FLAT];
};

CopPopMemo *cop_pop_memo_new(gint64 leaves, GError **error)
{
    CopPopMemo *memo = g_new(CopPopMemo, 1);
    memo->size = MEMO_FOR_A_LEAF * leaves;
    memo->known = cop_new(Pair, memo->size + leaves, error);
    if (memo->known == NULL) {
        g_free(memo);
        return NULL;
    }
    memo->stack = memo->known + memo->size;
    return memo;
}

void cop_pop_memo_free(CopPopMemo *memo)
{
    g_free(memo->known);
    g_free(memo);
}

double cop_pop_memo_bytes(double leaves)
{
    return leaves * (MEMO_FOR_A_LEAF + 1) * sizeof(Pair) + sizeof(CopPopMemo);
}

static Pair pair_of(gint32 a, gint32 b, double number)
{
    return (Pair){MAX(a, b), MIN(a, b), number};
}

static Pair *place_of(const CopPopMemo *memo, Pair pair)
{
    return &memo->known[cop_mix_bits((guint64)pair.younger << 32 | (guint64)pair.older) %
                        (guint64)memo->size];
}

static void list_members(const CopPopClusters *self, gint32 node, Member *members)
{
    members[0] = (Member){node, 1};
    for (gint32 i = 0, count = 1; i < count; i++) {
        while (members[i].node >= self->leaf_count) {
            const CopPopNode *parent = &self->nodes[members[i].node];
            double weight = members[i].weight, share = cop_pop_second_share(self, parent);
            members[count++] = (Member){parent->children[1], weight * share};
            members[i] = (Member){parent->children[0], weight * (1 - share)};
        }
    }
}

static double measure_flat(const CopPopClusters *self, Pair pair)
{
    Member *first = self->memo->members[0], *second = self->memo->members[1];
    gboolean averages = cop_pop_averages(self->linkage);
    list_members(self, pair.younger, first);
    list_members(self, pair.older, second);
    double value = 0;
    for (gint32 i = 0; i < self->nodes[pair.younger].points; i++) {
        for (gint32 j = 0; j < self->nodes[pair.older].points; j++) {
            double gap = self->arithmetic->squared_gap(self->nodes[first[i].node].anchor, NULL,
                                                       self->nodes[second[j].node].anchor, NULL,
                                                       self->dimensions);
            value =
                averages ? value + first[i].weight * second[j].weight * sqrt(gap) : MAX(value, gap);
        }
    }
    return value;
}

static gint64 count_point_pairs(const CopPopClusters *self, Pair pair)
{
    return (gint64)self->nodes[pair.younger].points * self->nodes[pair.older].points;
}

double cop_pop_value_from_members(CopPopClusters *self, gint32 a, gint32 b, gint64 *distances,
                                  const CopContext *context)
{
    CopPopMemo *memo = self->memo;
    gint64 depth = 0;
    double value = 0;
    memo->stack[depth++] = pair_of(a, b, 1);
    while (depth > 0) {
        Pair pair = memo->stack[--depth];
        const Pair *known = count_point_pairs(self, pair) > MOST_FLAT ? place_of(memo, pair) : NULL;
        if (known != NULL && (known->younger != pair.younger || known->older != pair.older)) {
            const CopPopNode *node = &self->nodes[pair.younger];
            double share = cop_pop_second_share(self, node);
            memo->stack[depth++] =
                pair_of(node->children[0], pair.older, pair.number * (1 - share));
            memo->stack[depth++] = pair_of(node->children[1], pair.older, pair.number * share);
            if (cop_context_is_cancelled(context))
                return INFINITY;
            continue;
        }
        double part = known != NULL ? known->number : measure_flat(self, pair);
        *distances += known != NULL ? 0 : count_point_pairs(self, pair);
        value = cop_pop_averages(self->linkage) ? value + pair.number * part : MAX(value, part);
    }
    Pair whole = pair_of(a, b, value);
    if (count_point_pairs(self, whole) > MOST_FLAT)
        *place_of(memo, whole) = whole;
    return value;
}
