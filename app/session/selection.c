#include "app/session/selection.h"

#include "data/matrix.h"

#define ENTRY_KEY "selection"

struct _CopSelection {
    GObject parent_instance;
    GWeakRef entry;
    CopIndexSet *sets[2];
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(CopSelection, cop_selection, G_TYPE_OBJECT)

CopSelection *cop_selection_of(CopEntry *entry)
{
    CopSelection *self = g_object_get_data(G_OBJECT(entry), ENTRY_KEY);
    if (!self) {
        self = g_object_new(COP_TYPE_SELECTION, NULL);
        g_weak_ref_set(&self->entry, entry);
        g_object_set_data_full(G_OBJECT(entry), ENTRY_KEY, self, g_object_unref);
    }
    return self;
}

const CopIndexSet *cop_selection_get(CopSelection *self, CopAxis axis)
{
    return self->sets[axis];
}

gint64 cop_selection_count(CopSelection *self, CopAxis axis)
{
    return cop_index_set_count(self->sets[axis]);
}

static gboolean replace(CopSelection *self, CopAxis axis, const CopIndexSet *set)
{
    if (cop_index_set_equal(self->sets[axis], set))
        return FALSE;
    cop_index_set_unref(self->sets[axis]);
    self->sets[axis] = cop_index_set_ref(set);
    return TRUE;
}

void cop_selection_set(CopSelection *self, CopAxis axis, const CopIndexSet *set)
{
    if (replace(self, axis, set))
        g_signal_emit(self, changed_signal, 0);
}

void cop_selection_set_both(CopSelection *self, const CopIndexSet *rows, const CopIndexSet *columns)
{
    gboolean has_new_rows = replace(self, COP_AXIS_ROWS, rows);
    if (replace(self, COP_AXIS_COLUMNS, columns) || has_new_rows)
        g_signal_emit(self, changed_signal, 0);
}

void cop_selection_apply(CopSelection *self, CopAxis axis, const CopIndexSet *set,
                         CopSelectMode mode)
{
    const CopIndexSet *old = mode == COP_SELECT_REPLACE ? NULL : self->sets[axis];
    g_autoptr(CopIndexSet) more = cop_index_set_combine(old, set, TRUE);
    gboolean removes = mode == COP_SELECT_TOGGLE && cop_index_set_equal(more, old);
    g_autoptr(CopIndexSet) fewer = removes ? cop_index_set_combine(old, set, FALSE) : NULL;
    cop_selection_set(self, axis, removes ? fewer : more);
}

void cop_selection_select(CopSelection *self, CopAxis axis, const gint64 *indices, gint64 count,
                          CopSelectMode mode)
{
    g_autoptr(CopEntry) entry = g_weak_ref_get(&self->entry);
    const CopResult *result = entry ? cop_entry_get_result(entry) : NULL;
    if (!result)
        return;

    gint64 length = cop_matrix_get_length(cop_result_get_matrix(result), axis);
    g_autoptr(CopIndexSet) set = cop_index_set_new(length);
    for (gint64 i = 0; i < count; i++)
        cop_index_set_put(set, indices[i], TRUE);
    cop_selection_apply(self, axis, set, mode);
}

void cop_selection_clear(CopSelection *self)
{
    cop_selection_set_both(self, NULL, NULL);
}

static void cop_selection_finalize(GObject *object)
{
    CopSelection *self = COP_SELECTION(object);
    g_weak_ref_clear(&self->entry);
    cop_index_set_unref(self->sets[COP_AXIS_ROWS]);
    cop_index_set_unref(self->sets[COP_AXIS_COLUMNS]);
    G_OBJECT_CLASS(cop_selection_parent_class)->finalize(object);
}

static void cop_selection_class_init(CopSelectionClass *class)
{
    G_OBJECT_CLASS(class)->finalize = cop_selection_finalize;
    changed_signal = g_signal_new("changed", COP_TYPE_SELECTION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void cop_selection_init(CopSelection *self)
{
    g_weak_ref_init(&self->entry, NULL);
}
