/* The rows and columns that are selected in an entry, which all its views share. They are indices
 * in the result's prepared matrix, whatever order a view draws them in.
 *
 * Signal: "changed". */
#pragma once

#include "app/session/entry.h"
#include "app/session/index-set.h"

typedef enum {
    COP_SELECT_REPLACE, /* what is selected on this axis; the other keeps its own */
    COP_SELECT_ADD,
    COP_SELECT_TOGGLE, /* removes them if all are selected, else adds them */
} CopSelectMode;

#define COP_TYPE_SELECTION (cop_selection_get_type())
G_DECLARE_FINAL_TYPE(CopSelection, cop_selection, COP, SELECTION, GObject)

/* The entry owns it. It stays empty until the entry has a result. */
CopSelection *cop_selection_of(CopEntry *entry);

/* The set, which may be NULL if it is empty, never changes: reference it to use it on a thread. */
const CopIndexSet *cop_selection_get(CopSelection *self, CopAxis axis);
gint64 cop_selection_count(CopSelection *self, CopAxis axis);

/* Both reference the sets, which may be NULL. */
void cop_selection_set(CopSelection *self, CopAxis axis, const CopIndexSet *set);
void cop_selection_set_both(CopSelection *self, const CopIndexSet *rows,
                            const CopIndexSet *columns);

void cop_selection_apply(CopSelection *self, CopAxis axis, const CopIndexSet *set,
                         CopSelectMode mode);
void cop_selection_select(CopSelection *self, CopAxis axis, const gint64 *indices, gint64 count,
                          CopSelectMode mode);
void cop_selection_clear(CopSelection *self);
