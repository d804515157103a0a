/* Finding rows and columns by their names and annotations, whatever the case. Safe on any thread.
 */
#pragma once

#include "app/session/index-set.h"
#include <coppice/matrix.h>
#include <gio/gio.h>

typedef struct {
    CopIndexSet *found[2]; /* for each axis */
    guint n_terms;         /* distinct ones */
    GPtrArray *missing;    /* the terms that matched nothing, as typed and in that order */
} CopSearch;

/* `query` is a name, or a list with lines, commas, semicolons, tabs or spaces between its terms.
 * A term matches a whole name, a whole annotation, or one part of "A /// B"; `*` in it stands for
 * any text. A lone term that matches nothing whole matches inside texts. An axis with no names goes
 * by numbers from 1. Returns NULL only if cancelled. O(names and annotations). */
CopSearch *cop_search(const CopMatrix *matrix, const char *query, GCancellable *cancellable);

/* Matches each of `terms` whole, on one axis: in the names, or failing that in the annotations. */
CopSearch *cop_search_terms(const CopMatrix *matrix, CopAxis axis, const char *const *terms);

void cop_search_free(CopSearch *search);

/* "12 rows and 1 column; 2 of 15 not found", "Not found". Free it with g_free(). */
char *cop_search_describe(const CopSearch *search);

/* "ABC, XYZ and 3 more", with at most `most` terms. Free it with g_free(). */
char *cop_search_list_missing(const CopSearch *search, guint most);

/* "12 rows", "1 row and 3 columns"; an axis with none is left out. */
char *cop_describe_extent(gint64 rows, gint64 columns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopSearch, cop_search_free)
