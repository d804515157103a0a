/* A set of rows or of columns, at one bit each. Reference-counted; fill it before sharing it. */
#pragma once

#include <glib.h>

typedef struct {
    gint64 length; /* of the axis */
    gint64 count;  /* of the members */
    guint64 bits[];
} CopIndexSet;

CopIndexSet *cop_index_set_new(gint64 length);
CopIndexSet *cop_index_set_copy(const CopIndexSet *set);

/* NULL stands for an empty set in all that follow, but for cop_index_set_put(). */
CopIndexSet *cop_index_set_ref(const CopIndexSet *set);
void cop_index_set_unref(CopIndexSet *set);
gboolean cop_index_set_equal(const CopIndexSet *a, const CopIndexSet *b);

/* Returns the least member that is at least `from`, or -1. */
gint64 cop_index_set_next(const CopIndexSet *set, gint64 from);

/* Both return a new set of the same length: of `map[i]` for each member i of `set`, and of the
 * members of `set` with those of `other` put in or taken out. */
CopIndexSet *cop_index_set_map(const CopIndexSet *set, const gint64 *map);
CopIndexSet *cop_index_set_combine(const CopIndexSet *set, const CopIndexSet *other,
                                   gboolean is_member);

static inline gint64 cop_index_set_count(const CopIndexSet *set)
{
    return set ? set->count : 0;
}

static inline gboolean cop_index_set_contains(const CopIndexSet *set, gint64 index)
{
    return set && (set->bits[index / 64] >> (index % 64) & 1);
}

static inline void cop_index_set_put(CopIndexSet *set, gint64 index, gboolean is_member)
{
    if (cop_index_set_contains(set, index) == is_member)
        return;
    set->bits[index / 64] ^= (guint64)1 << (index % 64);
    set->count += is_member ? 1 : -1;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopIndexSet, cop_index_set_unref)
