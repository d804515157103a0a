/* The selected part of a result, in the order in which a view draws it: what is copied or exported.
 * It is immutable, so a worker thread may write it. */
#pragma once

#include "app/session/selection.h"
#include "core/output.h"
#include "data/subset.h"

typedef struct {
    CopPick picks[2]; /* an axis with nothing selected is there whole */
    gboolean is_selected[2];
} CopPart;

/* Each of `orders` gives the index at each position, or is NULL for the matrix's order. O(rows +
 * columns). */
CopPart *cop_part_new(CopEntry *entry, const gint64 *const orders[2], GError **error);
void cop_part_free(CopPart *part);

/* The axis whose names stand for the part: the rows, unless only columns are selected. */
CopAxis cop_part_get_axis(const CopPart *part);

/* Returns that axis's names, one to a line. `shown`, which may be NULL, is an annotation to use
 * where it is not empty. Free it with g_free(). */
char *cop_part_list_names(const CopPart *part, const CopMatrix *matrix, const CopTextColumn *shown);

/* Writes the values, with their names, annotations and clusters, as the "matrix" output does. */
gboolean cop_part_write(const CopPart *part, const CopResult *result, const CopDestination *to,
                        GError **error);

/* Returns the same as TSV. Free it with g_free(). */
char *cop_part_to_table(const CopPart *part, const CopResult *result, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopPart, cop_part_free)
