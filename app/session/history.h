/* Undo and redo for an entry's cuts, selection and appearance. It watches the three, so a change
 * made anywhere is a step with no further call.
 *
 * Signal: "changed", when a step is added, undone or redone. */
#pragma once

#include "app/session/entry.h"

#define COP_TYPE_HISTORY (cop_history_get_type())
G_DECLARE_FINAL_TYPE(CopHistory, cop_history, COP, HISTORY, GObject)

/* The entry, which must be done, owns it. It records from the first call on. */
CopHistory *cop_history_of(CopEntry *entry);

/* All changes between the two, such as those of one drag, make one step. They may nest. */
void cop_history_begin(CopHistory *self);
void cop_history_end(CopHistory *self);

/* Each returns what the step changes ("Cut", "Selection", "Flip", "Appearance"), or NULL if there
 * is none. */
const char *cop_history_get_undo_title(CopHistory *self);
const char *cop_history_get_redo_title(CopHistory *self);

/* Each does nothing if there is no such step. */
void cop_history_undo(CopHistory *self);
void cop_history_redo(CopHistory *self);
