/* One axis of a result as a table: a line for each row (or column), with its name, its cluster, its
 * annotations and its values. */
#pragma once

#include "app/session/index-set.h"
#include <coppice/result.h>
#include <stdio.h>

#define COP_UNSORTED (-1)

typedef struct {
    gint64 field; /* or COP_UNSORTED */
    gboolean is_descending;
} CopSheetOrder;

/* Immutable and reference-counted. */
typedef struct {
    CopResult *result;
    CopAxis axis;
    CopSheetOrder order;
    gint64 n_lines, n_fields;
    gint64 cluster_field; /* -1 if the axis is not clustered */
    gint64 first_annotation, first_value;
    gint64 *members;      /* the row or column on each line */
    const gint64 *labels; /* NULL without a cut */
    GArray *palette;      /* of the clusters */
} CopSheet;

/* Keeps only the members of `only`, unless that is NULL. Sorting is stable, takes numbers by value
 * and puts what is missing last. O(n log n). */
CopSheet *cop_sheet_new(CopResult *result, CopAxis axis, CopSheetOrder order,
                        const CopIndexSet *only, GError **error);
CopSheet *cop_sheet_ref(CopSheet *sheet);
void cop_sheet_unref(CopSheet *sheet);

/* Free both with g_free(). Values have `digits` significant digits. */
char *cop_sheet_dup_heading(const CopSheet *sheet, gint64 field);
char *cop_sheet_dup_text(const CopSheet *sheet, gint64 line, gint64 field, int digits);

/* Reads a heading, or "#" and a field's number, either with ":desc" after it or not. */
gboolean cop_sheet_parse_order(const CopSheet *sheet, const char *text, CopSheetOrder *order,
                               GError **error);

/* Returns what that reads back as the sheet's order, or NULL if it is unsorted. */
char *cop_sheet_dup_order(const CopSheet *sheet);

/* Writes the headings and the lines, with every digit; only those of `only`, unless that is NULL.
 */
void cop_sheet_write(const CopSheet *sheet, const CopIndexSet *only, char delimiter, FILE *stream);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopSheet, cop_sheet_unref)
