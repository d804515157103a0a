#include "app/session/session-private.h"

#include "app/session/recut.h"
#include "app/session/worker.h"
#include "core/operation.h"
#include "core/result.h"

/* On a data set: the run draft as it was when another data set was selected. */
#define SETTINGS_KEY "settings"

enum {
    CHANGED,
    PROGRESS,
    N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE(CopSession, cop_session, G_TYPE_OBJECT)

static CopEntry *find_run(CopSession *self, CopEntryState state)
{
    for (guint i = 0; i < g_list_model_get_n_items(G_LIST_MODEL(self->runs)); i++) {
        g_autoptr(CopEntry) run = g_list_model_get_item(G_LIST_MODEL(self->runs), i);
        if (cop_entry_get_state(run) == state && !cop_entry_get_remote(run))
            return run;
    }
    return NULL;
}

/* One run at a time, because each uses every core. */
void cop_session_advance_queue(CopSession *self)
{
    CopEntry *next = find_run(self, COP_ENTRY_WAITING);
    if (next && !find_run(self, COP_ENTRY_RUNNING))
        cop_entry_start(next);
    g_signal_emit(self, signals[CHANGED], 0);
}

void cop_session_load_settings(CopSession *self, const CopJob *job)
{
    const CopJob *run = job && !cop_job_only_reads(job) && cop_job_needs_data(job) ? job : NULL;
    cop_draft_set_operation(self->run_draft, run ? cop_job_get_operation(run)->name : "hac");
    cop_draft_load(self->run_draft, COP_SECTION_PREPARE, job);
    cop_draft_load(self->run_draft, COP_SECTION_OPERATION, run);
}

CopEntry *cop_session_get_source(CopSession *self)
{
    CopEntry *subset = self->selected ? cop_entry_get_subset(self->selected) : NULL;
    return subset ? subset : self->data;
}

void cop_session_keep_settings(CopEntry *source, const CopJob *job)
{
    g_object_set_data_full(G_OBJECT(source), SETTINGS_KEY, cop_job_copy(job),
                           (GDestroyNotify)cop_job_free);
}

static void on_cut(CopSession *self, int axis, CopEntry *entry)
{
    if (entry == self->selected && !self->is_recutting)
        cop_recut_show(entry, axis, self->run_draft);
}

static void on_progress(CopSession *self)
{
    g_signal_emit(self, signals[PROGRESS], 0);
}

void cop_session_watch(CopSession *self, CopEntry *entry)
{
    g_signal_connect_swapped(entry, "changed", G_CALLBACK(cop_session_advance_queue), self);
    g_signal_connect_swapped(entry, "progress", G_CALLBACK(on_progress), self);
    g_signal_connect_swapped(entry, "cut", G_CALLBACK(on_cut), self);
}

void cop_session_abandon(CopSession *self, CopEntry *entry)
{
    g_signal_handlers_disconnect_by_data(entry, self);
    cop_entry_cancel(entry);
}

GPtrArray *cop_session_list_work(CopSession *self, CopEntry *removed)
{
    GPtrArray *work = g_ptr_array_new_with_free_func(g_object_unref);
    if (!removed && self->data && cop_entry_holds_work(self->data))
        g_ptr_array_add(work, g_object_ref(self->data));
    for (guint i = 0; i < g_list_model_get_n_items(G_LIST_MODEL(self->runs)); i++) {
        g_autoptr(CopEntry) run = g_list_model_get_item(G_LIST_MODEL(self->runs), i);
        if ((!removed || run == removed || cop_entry_get_subset(run) == removed) &&
            cop_entry_holds_work(run))
            g_ptr_array_add(work, g_object_ref(run));
    }
    return work;
}

static void abandon_all(CopSession *self)
{
    for (guint i = 0; i < g_list_model_get_n_items(G_LIST_MODEL(self->runs)); i++) {
        g_autoptr(CopEntry) run = g_list_model_get_item(G_LIST_MODEL(self->runs), i);
        cop_session_abandon(self, run);
    }
    if (self->data)
        cop_session_abandon(self, self->data);
    g_clear_object(&self->data);
    cop_proposal_clear(&self->proposal);
    self->selected = NULL;
}

void cop_session_close(CopSession *self)
{
    abandon_all(self);
    self->sample = NULL;
    g_list_store_remove_all(self->runs);
    cop_draft_load(self->input_draft, COP_SECTION_INPUT, NULL);
    cop_session_load_settings(self, NULL);
    g_signal_emit(self, signals[CHANGED], 0);
}

static void remove_one(CopSession *self, CopEntry *entry)
{
    guint position;
    if (!g_list_store_find(self->runs, entry, &position))
        return;
    cop_session_abandon(self, entry);
    if (self->selected == entry) {
        g_autoptr(CopEntry) neighbour =
            g_list_model_get_item(G_LIST_MODEL(self->runs), position > 0 ? position - 1 : 1);
        cop_session_select(self, neighbour ? neighbour : self->data);
    }
    g_list_store_remove(self->runs, position);
}

/* A run that lacked memory may fit now. */
static void on_released(GObject *session, GAsyncResult *task, gpointer unused)
{
    g_signal_emit(session, signals[CHANGED], 0);
}

void cop_session_remove(CopSession *self, CopEntry *entry)
{
    for (guint i = g_list_model_get_n_items(G_LIST_MODEL(self->runs)); i-- > 0;) {
        g_autoptr(CopEntry) run = g_list_model_get_item(G_LIST_MODEL(self->runs), i);
        if (run == entry || cop_entry_get_subset(run) == entry)
            remove_one(self, run);
    }
    cop_worker_finish_releases_async(self, on_released);
    cop_session_advance_queue(self);
}

void cop_session_select(CopSession *self, CopEntry *entry)
{
    if (self->selected == entry)
        return;
    CopEntry *left = cop_session_get_source(self);
    self->selected = entry;
    if (left != cop_session_get_source(self)) {
        cop_session_keep_settings(left, cop_draft_get_values(self->run_draft));
        cop_session_load_settings(
            self, g_object_get_data(G_OBJECT(cop_session_get_source(self)), SETTINGS_KEY));
    }
    const CopResult *result = cop_entry_get_result(entry);
    const CopJob *job =
        result && entry != self->data ? cop_result_get_job(result) : cop_entry_get_job(entry);
    if (!cop_job_only_reads(job)) {
        cop_session_load_settings(self, job);
        cop_recut_show(entry, COP_AXIS_ROWS, self->run_draft);
        cop_recut_show(entry, COP_AXIS_COLUMNS, self->run_draft);
    }
    g_signal_emit(self, signals[CHANGED], 0);
}

void cop_session_cut(CopSession *self, CopAxis axis, gint64 k)
{
    const CopResult *result = cop_entry_get_result(self->selected);
    if (result && k > 0)
        k = MAX(k, cop_result_count_parts(result, axis));
    cop_entry_set_cut(self->selected, axis, k);
}

GListModel *cop_session_get_runs(CopSession *self)
{
    return G_LIST_MODEL(self->runs);
}

CopEntry *cop_session_get_data(CopSession *self)
{
    return self->data;
}

CopEntry *cop_session_get_selected(CopSession *self)
{
    return self->selected;
}

CopEntry *cop_session_get_running(CopSession *self)
{
    if (self->data && cop_entry_get_state(self->data) == COP_ENTRY_RUNNING &&
        !cop_entry_get_remote(self->data))
        return self->data;
    return find_run(self, COP_ENTRY_RUNNING);
}

CopMatrix *cop_session_get_matrix(CopSession *self)
{
    CopResult *result = self->data ? cop_entry_get_result(cop_session_get_source(self)) : NULL;
    return result ? cop_result_get_matrix(result) : NULL;
}

CopDraft *cop_session_get_input_draft(CopSession *self)
{
    return self->input_draft;
}

CopDraft *cop_session_get_run_draft(CopSession *self)
{
    return self->run_draft;
}

CopTargets *cop_session_get_targets(CopSession *self)
{
    return self->targets;
}

CopSession *cop_session_new(void)
{
    return g_object_new(COP_TYPE_SESSION, NULL);
}

static void cop_session_finalize(GObject *object)
{
    CopSession *self = COP_SESSION(object);
    abandon_all(self);
    g_object_unref(self->runs);
    g_object_unref(self->remote_runs);
    g_ptr_array_unref(self->unreadable_records);
    g_object_unref(self->targets);
    g_object_unref(self->input_draft);
    g_object_unref(self->run_draft);
    G_OBJECT_CLASS(cop_session_parent_class)->finalize(object);
}

static void cop_session_class_init(CopSessionClass *class)
{
    G_OBJECT_CLASS(class)->finalize = cop_session_finalize;
    signals[CHANGED] = g_signal_new("changed", COP_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                    NULL, G_TYPE_NONE, 0);
    signals[PROGRESS] = g_signal_new("progress", COP_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                     NULL, G_TYPE_NONE, 0);
    g_signal_new("departure", COP_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 1, COP_TYPE_DEPARTURE);
}

static void cop_session_init(CopSession *self)
{
    self->runs = g_list_store_new(COP_TYPE_ENTRY);
    self->input_draft = cop_draft_new("info");
    self->run_draft = cop_draft_new("hac");
    self->remote_runs = g_list_store_new(COP_TYPE_REMOTE_RUN);
    self->unreadable_records = g_ptr_array_new();
    self->targets = cop_targets_new(self->run_draft);
    g_signal_connect_object(self->targets, "changed", G_CALLBACK(cop_session_advance_queue), self,
                            G_CONNECT_SWAPPED);
}
