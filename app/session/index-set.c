#include "app/session/index-set.h"

static gsize size_of_bits(gint64 length)
{
    return (gsize)(length + 63) / 64 * sizeof(guint64);
}

CopIndexSet *cop_index_set_new(gint64 length)
{
    CopIndexSet *set = g_atomic_rc_box_alloc0(sizeof(CopIndexSet) + size_of_bits(length));
    set->length = length;
    return set;
}

CopIndexSet *cop_index_set_copy(const CopIndexSet *set)
{
    return g_atomic_rc_box_dup(sizeof(CopIndexSet) + size_of_bits(set->length), (CopIndexSet *)set);
}

CopIndexSet *cop_index_set_ref(const CopIndexSet *set)
{
    return set ? g_atomic_rc_box_acquire((CopIndexSet *)set) : NULL;
}

void cop_index_set_unref(CopIndexSet *set)
{
    if (set)
        g_atomic_rc_box_release(set);
}

gboolean cop_index_set_equal(const CopIndexSet *a, const CopIndexSet *b)
{
    if (cop_index_set_count(a) != cop_index_set_count(b))
        return FALSE;
    return a == b || cop_index_set_count(a) == 0 ||
           (a->length == b->length && memcmp(a->bits, b->bits, size_of_bits(a->length)) == 0);
}

gint64 cop_index_set_next(const CopIndexSet *set, gint64 from)
{
    for (; set && from < set->length; from = (from / 64 + 1) * 64) {
        guint64 rest = set->bits[from / 64] >> (from % 64);
        if (rest)
            return from + __builtin_ctzll(rest);
    }
    return -1;
}

CopIndexSet *cop_index_set_map(const CopIndexSet *set, const gint64 *map)
{
    CopIndexSet *mapped = set ? cop_index_set_new(set->length) : NULL;
    for (gint64 i = -1; mapped && (i = cop_index_set_next(set, i + 1)) >= 0;)
        cop_index_set_put(mapped, map[i], TRUE);
    return mapped;
}

CopIndexSet *cop_index_set_combine(const CopIndexSet *set, const CopIndexSet *other,
                                   gboolean is_member)
{
    if (!set)
        return is_member && other ? cop_index_set_copy(other) : NULL;
    CopIndexSet *combined = cop_index_set_copy(set);
    for (gint64 i = -1; (i = cop_index_set_next(other, i + 1)) >= 0;)
        cop_index_set_put(combined, i, is_member);
    return combined;
}
