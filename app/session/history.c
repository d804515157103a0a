#include "app/session/history.h"

#include "app/session/appearance.h"
#include "app/session/selection.h"

#define ENTRY_KEY "history"
#define MAX_STATES 200

/* Its parts are immutable and shared, so a state costs only what changed. */
typedef struct {
    gint64 cuts[2];
    CopIndexSet *selected[2];
    GHashTable *options;
} State;

struct _CopHistory {
    GObject parent_instance;
    CopEntry *entry; /* weak */
    GPtrArray *states;
    guint present;
    guint open_groups;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(CopHistory, cop_history, G_TYPE_OBJECT)

static State *capture(CopEntry *entry)
{
    State *state = g_new(State, 1);
    for (CopAxis axis = COP_AXIS_ROWS; axis <= COP_AXIS_COLUMNS; axis++) {
        state->cuts[axis] = cop_entry_get_cut(entry, axis);
        state->selected[axis] = cop_index_set_ref(cop_selection_get(cop_selection_of(entry), axis));
    }
    state->options = g_hash_table_ref(cop_appearance_get_options(cop_appearance_of(entry)));
    return state;
}

static void free_state(gpointer data)
{
    State *state = data;
    cop_index_set_unref(state->selected[COP_AXIS_ROWS]);
    cop_index_set_unref(state->selected[COP_AXIS_COLUMNS]);
    g_hash_table_unref(state->options);
    g_free(state);
}

static const char *describe_change(const State *a, const State *b)
{
    if (memcmp(a->cuts, b->cuts, sizeof a->cuts) != 0)
        return "Cut";
    const CopParam *option = cop_heatmap_options_find_difference(a->options, b->options);
    if (option)
        return g_str_has_prefix(option->name, "flip-") ? "Flip" : "Appearance";
    for (CopAxis axis = COP_AXIS_ROWS; axis <= COP_AXIS_COLUMNS; axis++)
        if (!cop_index_set_equal(a->selected[axis], b->selected[axis]))
            return "Selection";
    return NULL;
}

static void record(CopHistory *self)
{
    if (self->open_groups > 0 || !self->entry)
        return;
    State *state = capture(self->entry);
    if (!describe_change(state, self->states->pdata[self->present])) {
        free_state(state);
        return;
    }
    g_ptr_array_set_size(self->states, (int)self->present + 1);
    if (self->states->len == MAX_STATES)
        g_ptr_array_remove_index(self->states, 0);
    self->present = self->states->len;
    g_ptr_array_add(self->states, state);
    g_signal_emit(self, changed_signal, 0);
}

CopHistory *cop_history_of(CopEntry *entry)
{
    CopHistory *self = g_object_get_data(G_OBJECT(entry), ENTRY_KEY);
    if (self)
        return self;
    self = g_object_new(COP_TYPE_HISTORY, NULL);
    g_set_weak_pointer(&self->entry, entry);
    g_ptr_array_add(self->states, capture(entry));
    gpointer sources[] = {entry, cop_selection_of(entry), cop_appearance_of(entry)};
    for (gsize i = 0; i < G_N_ELEMENTS(sources); i++)
        g_signal_connect_object(sources[i], "changed", G_CALLBACK(record), self, G_CONNECT_SWAPPED);
    g_object_set_data_full(G_OBJECT(entry), ENTRY_KEY, self, g_object_unref);
    return self;
}

void cop_history_begin(CopHistory *self)
{
    self->open_groups++;
}

void cop_history_end(CopHistory *self)
{
    g_return_if_fail(self->open_groups > 0);
    self->open_groups--;
    record(self);
}

static const char *describe_step(CopHistory *self, gint64 to)
{
    if (to < 0 || to >= self->states->len)
        return NULL;
    return describe_change(self->states->pdata[to], self->states->pdata[self->present]);
}

const char *cop_history_get_undo_title(CopHistory *self)
{
    return describe_step(self, (gint64)self->present - 1);
}

const char *cop_history_get_redo_title(CopHistory *self)
{
    return describe_step(self, (gint64)self->present + 1);
}

static void go_to(CopHistory *self, gint64 to)
{
    if (!describe_step(self, to) || self->open_groups > 0 || !self->entry)
        return;
    self->present = (guint)to;
    const State *state = self->states->pdata[to];
    self->open_groups++;
    for (CopAxis axis = COP_AXIS_ROWS; axis <= COP_AXIS_COLUMNS; axis++)
        cop_entry_set_cut(self->entry, axis, state->cuts[axis]);
    cop_appearance_set_options(cop_appearance_of(self->entry), state->options);
    cop_selection_set_both(cop_selection_of(self->entry), state->selected[COP_AXIS_ROWS],
                           state->selected[COP_AXIS_COLUMNS]);
    self->open_groups--;
    g_signal_emit(self, changed_signal, 0);
}

void cop_history_undo(CopHistory *self)
{
    go_to(self, (gint64)self->present - 1);
}

void cop_history_redo(CopHistory *self)
{
    go_to(self, (gint64)self->present + 1);
}

static void cop_history_finalize(GObject *object)
{
    CopHistory *self = COP_HISTORY(object);
    g_clear_weak_pointer(&self->entry);
    g_ptr_array_unref(self->states);
    G_OBJECT_CLASS(cop_history_parent_class)->finalize(object);
}

static void cop_history_class_init(CopHistoryClass *class)
{
    G_OBJECT_CLASS(class)->finalize = cop_history_finalize;
    changed_signal = g_signal_new("changed", COP_TYPE_HISTORY, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void cop_history_init(CopHistory *self)
{
    self->states = g_ptr_array_new_with_free_func(free_state);
}
