#include "algorithms/row-set.h"

#include "algorithms/random.h"
#include "core/memory.h"
#include "core/sort.h"

gboolean cop_row_set_init(CopRowSet *set, const CopRows *rows, gint64 most, GError **error)
{
    *set = (CopRowSet){rows, 2 * most + 1, cop_new(gint32, 2 * most + 1, error)};
    return set->slots != NULL;
}

void cop_row_set_clear(CopRowSet *set)
{
    g_free(set->slots);
}

static gboolean are_equal(const double *a, const double *b, gint64 dimensions)
{
    for (gint64 k = 0; k < dimensions; k++)
        if (a[k] != b[k])
            return FALSE;
    return TRUE;
}

gint32 cop_row_set_add(CopRowSet *set, gint32 row)
{
    const double *point = cop_rows_at(set->rows, row);
    guint64 hash = 0;
    for (gint64 k = 0; k < set->rows->dimensions; k++)
        hash = cop_mix_bits(hash + cop_double_bits(point[k] + 0.0));
    gint64 slot = (gint64)(hash % (guint64)set->size);
    for (; set->slots[slot] != 0; slot = (slot + 1) % set->size)
        if (are_equal(point, cop_rows_at(set->rows, set->slots[slot] - 1), set->rows->dimensions))
            return set->slots[slot] - 1;
    set->slots[slot] = row + 1;
    return row;
}
