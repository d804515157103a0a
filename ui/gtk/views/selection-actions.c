#include "ui/gtk/views/selection-actions.h"

#include "app/session/charts.h"
#include "app/session/history.h"
#include "app/session/search.h"
#include "core/result.h"
#include "data/matrix.h"
#include "ui/gtk/actions.h"
#include "ui/gtk/views/selection-transfer.h"
#include "ui/gtk/views/toast.h"

struct _CopSelectionActions {
    GObject parent_instance;
    CopSession *session;
    GActionMap *actions;
    GtkWidget *owner;
    CopEntry *entry; /* the selected one, if it is done */
    GSignalGroup *selection_signals, *history_signals;
};

G_DEFINE_FINAL_TYPE(CopSelectionActions, cop_selection_actions, G_TYPE_OBJECT)

/* The form shows the cuts, so it goes back with them. */
static void show_cuts_in_form(CopSelectionActions *self)
{
    static const char *const names[] = {"k", "height", "column-k", "column-height"};
    const CopJob *job = cop_result_get_job(cop_entry_get_result(self->entry));
    CopDraft *draft = cop_session_get_run_draft(self->session);
    if (cop_job_get_operation(job) != cop_job_get_operation(cop_draft_get_values(draft)))
        return;
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        cop_draft_set(draft, names[i], cop_job_get(job, names[i]), NULL);
    for (CopAxis axis = COP_AXIS_ROWS; axis <= COP_AXIS_COLUMNS; axis++)
        cop_session_cut(self->session, axis, cop_entry_get_cut(self->entry, axis));
}

static void on_undo_or_redo(GSimpleAction *action, GVariant *unused, gpointer data)
{
    CopSelectionActions *self = data;
    CopHistory *history = cop_history_of(self->entry);
    const char *name = g_action_get_name(G_ACTION(action));
    gboolean undoes = g_str_equal(name, "undo");
    const char *title =
        undoes ? cop_history_get_undo_title(history) : cop_history_get_redo_title(history);
    (undoes ? cop_history_undo : cop_history_redo)(history);
    if (g_strcmp0(title, "Cut") == 0)
        show_cuts_in_form(self);
    g_debug("%s: %s", name, title);
}

/* The distances have the rows along both sides. */
static CopAxis axis_of_cut(CopSelectionActions *self, const char *action)
{
    g_autoptr(GVariant) view =
        g_action_get_state(g_action_map_lookup_action(self->actions, "view"));
    gboolean has_columns = !g_str_equal(g_variant_get_string(view, NULL), "distances");
    return has_columns && g_str_equal(action, "cut-columns") ? COP_AXIS_COLUMNS : COP_AXIS_ROWS;
}

static void on_step_cut(GSimpleAction *action, GVariant *step, gpointer data)
{
    CopSelectionActions *self = data;
    CopAxis axis = axis_of_cut(self, g_action_get_name(G_ACTION(action)));
    const CopResult *result = cop_entry_get_result(self->entry);
    gint64 cut = cop_entry_get_cut(self->entry, axis);
    gint64 present = cut > 0 ? cut : MAX(cop_count_clusters(result, axis), 1);
    gint64 wanted = present + g_variant_get_int32(step);
    if (wanted >= 1 && wanted <= cop_matrix_get_length(cop_result_get_matrix(result), axis))
        cop_session_cut(self->session, axis, wanted);
}

static void on_select_none(GSimpleAction *action, GVariant *unused, gpointer self)
{
    cop_selection_clear(cop_selection_of(COP_SELECTION_ACTIONS(self)->entry));
}

static void on_copy_names(GSimpleAction *action, GVariant *unused, gpointer data)
{
    CopSelectionActions *self = data;
    cop_transfer_copy(self->owner, self->entry, FALSE);
}

static void on_copy_values(GSimpleAction *action, GVariant *unused, gpointer data)
{
    CopSelectionActions *self = data;
    cop_transfer_copy(self->owner, self->entry, TRUE);
}

static void on_export(GSimpleAction *action, GVariant *unused, gpointer data)
{
    CopSelectionActions *self = data;
    cop_transfer_export(self->owner, self->entry);
}

/* In the matrix's order, so that the new tree does not depend on flips or sorting. */
static void on_cluster(GSimpleAction *action, GVariant *unused, gpointer data)
{
    CopSelectionActions *self = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(CopPart) part = cop_part_new(self->entry, (const gint64 *[]){NULL, NULL}, &error);
    if (!part) {
        cop_toast(self->owner, "%s", error->message);
        return;
    }
    CopPick rows = part->picks[COP_AXIS_ROWS], columns = part->picks[COP_AXIS_COLUMNS];
    rows.count *= part->is_selected[COP_AXIS_ROWS];
    columns.count *= part->is_selected[COP_AXIS_COLUMNS];
    g_autofree char *extent = cop_describe_extent(rows.count, columns.count);
    g_autofree char *title = g_strconcat("Subset of ", extent, NULL);
    g_autoptr(CopEntry) entry = g_object_ref(self->entry);
    cop_session_open_subset(self->session, cop_entry_get_result(entry), rows.indices, rows.count,
                            columns.indices, columns.count, title);
}

static const GActionEntry entries[] = {
    {.name = "undo", .activate = on_undo_or_redo},
    {.name = "redo", .activate = on_undo_or_redo},
    {.name = "cut-rows", .activate = on_step_cut, .parameter_type = "i"}, /* clusters to add */
    {.name = "cut-columns", .activate = on_step_cut, .parameter_type = "i"},
    {.name = "select-none", .activate = on_select_none},
    {.name = "copy-names", .activate = on_copy_names},
    {.name = "copy-values", .activate = on_copy_values},
    {.name = "export-selection", .activate = on_export},
    {.name = "cluster-selection", .activate = on_cluster},
};

static gboolean suits(CopSelectionActions *self, const char *name)
{
    CopEntry *entry = self->entry;
    if (g_str_equal(name, "undo"))
        return cop_history_get_undo_title(cop_history_of(entry)) != NULL;
    if (g_str_equal(name, "redo"))
        return cop_history_get_redo_title(cop_history_of(entry)) != NULL;
    if (g_str_has_prefix(name, "cut-"))
        return cop_result_get_tree(cop_entry_get_result(entry), axis_of_cut(self, name),
                                   &(CopTree){0});
    gint64 rows = cop_selection_count(cop_selection_of(entry), COP_AXIS_ROWS);
    gint64 columns = cop_selection_count(cop_selection_of(entry), COP_AXIS_COLUMNS);
    return rows + columns > 0 && (rows != 1 || !g_str_equal(name, "cluster-selection"));
}

static void update(CopSelectionActions *self)
{
    for (gsize i = 0; i < G_N_ELEMENTS(entries); i++)
        cop_action_set_enabled(self->actions, entries[i].name,
                               self->entry && suits(self, entries[i].name));
}

static void on_selection_changed(CopSelectionActions *self, CopSelection *selection)
{
    g_debug("selection: %" G_GINT64_FORMAT " rows, %" G_GINT64_FORMAT " columns",
            cop_selection_count(selection, COP_AXIS_ROWS),
            cop_selection_count(selection, COP_AXIS_COLUMNS));
    update(self);
}

static void follow_session(CopSelectionActions *self)
{
    CopEntry *entry = cop_session_get_selected(self->session);
    entry = entry && cop_entry_get_result(entry) ? entry : NULL;
    if (entry == self->entry)
        return;
    g_signal_group_set_target(self->selection_signals, entry ? cop_selection_of(entry) : NULL);
    g_signal_group_set_target(self->history_signals, entry ? cop_history_of(entry) : NULL);
    g_set_object(&self->entry, entry);
    update(self);
}

CopSelectionActions *cop_selection_actions_new(CopSession *session, GActionMap *actions,
                                               GtkWidget *owner)
{
    CopSelectionActions *self = g_object_new(COP_TYPE_SELECTION_ACTIONS, NULL);
    self->session = g_object_ref(session);
    self->actions = g_object_ref(actions);
    self->owner = owner;
    g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), self);
    g_signal_connect_object(session, "changed", G_CALLBACK(follow_session), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(g_action_map_lookup_action(actions, "view"), "notify::state",
                            G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    update(self);
    follow_session(self);
    return self;
}

static void cop_selection_actions_dispose(GObject *object)
{
    CopSelectionActions *self = COP_SELECTION_ACTIONS(object);
    g_clear_object(&self->selection_signals);
    g_clear_object(&self->history_signals);
    g_clear_object(&self->entry);
    g_clear_object(&self->actions);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(cop_selection_actions_parent_class)->dispose(object);
}

static void cop_selection_actions_class_init(CopSelectionActionsClass *class)
{
    G_OBJECT_CLASS(class)->dispose = cop_selection_actions_dispose;
}

static void cop_selection_actions_init(CopSelectionActions *self)
{
    self->selection_signals =
        cop_signal_group_new(COP_TYPE_SELECTION, "changed", G_CALLBACK(on_selection_changed), self);
    self->history_signals =
        cop_signal_group_new(COP_TYPE_HISTORY, "changed", G_CALLBACK(update), self);
}
