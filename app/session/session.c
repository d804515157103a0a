#include "app/session/session.h"

#include "app/session/describe.h"
#include "app/session/proposal.h"
#include "app/session/recent.h"
#include "app/session/recut.h"
#include "app/session/suggest.h"
#include "core/operation.h"
#include "core/result.h"

/* On a data set: the run draft as it was when another data set was selected. */
#define SETTINGS_KEY "settings"

struct _CopSession {
    GObject parent_instance;
    CopEntry *data;
    const CopSample *sample; /* NULL for the user's own file */
    gboolean runs_once_read;
    gboolean is_recutting; /* from the run draft, which then needs no telling */
    CopProposal proposal;
    GListStore *runs;
    CopEntry *selected; /* the data set or one of the runs */
    CopDraft *input_draft, *run_draft;
};

enum {
    CHANGED,
    PROGRESS,
    N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE(CopSession, cop_session, G_TYPE_OBJECT)

static void queue_draft(CopSession *self);

static CopEntry *find_run(CopSession *self, CopEntryState state)
{
    for (guint i = 0; i < g_list_model_get_n_items(G_LIST_MODEL(self->runs)); i++) {
        g_autoptr(CopEntry) run = g_list_model_get_item(G_LIST_MODEL(self->runs), i);
        if (cop_entry_get_state(run) == state)
            return run;
    }
    return NULL;
}

/* One run at a time, because each uses every core. */
static void advance_queue(CopSession *self)
{
    CopEntry *next = find_run(self, COP_ENTRY_WAITING);
    if (next && !find_run(self, COP_ENTRY_RUNNING))
        cop_entry_start(next);
    g_signal_emit(self, signals[CHANGED], 0);
}

static void load_settings(CopSession *self, const CopJob *job)
{
    cop_draft_set_operation(self->run_draft, job ? cop_job_get_operation(job)->name : "hac");
    cop_draft_load(self->run_draft, COP_SECTION_PREPARE, job);
    cop_draft_load(self->run_draft, COP_SECTION_OPERATION, job);
}

const CopOperation **cop_session_list_operations(void)
{
    GPtrArray *list = g_ptr_array_new();
    for (const CopOperation *const *operation = cop_operations(); *operation; operation++)
        if (!g_str_equal((*operation)->name, "info"))
            g_ptr_array_add(list, (gpointer)*operation);
    g_ptr_array_add(list, NULL);
    return (const CopOperation **)g_ptr_array_free(list, FALSE);
}

void cop_session_set_operation(CopSession *self, const char *name)
{
    cop_draft_set_operation(self->run_draft, name);
}

/* The data set that the selected entry is, or works on. */
static CopEntry *get_source(CopSession *self)
{
    CopEntry *subset = self->selected ? cop_entry_get_subset(self->selected) : NULL;
    return subset ? subset : self->data;
}

static void keep_settings(CopEntry *source, const CopJob *job)
{
    g_object_set_data_full(G_OBJECT(source), SETTINGS_KEY, cop_job_copy(job),
                           (GDestroyNotify)cop_job_free);
}

/* Reading a file another way gives new settings only if the user has not touched the old. */
static void on_data_changed(CopSession *self, CopEntry *data)
{
    cop_proposal_adopt_cleaning(&self->proposal, data, self->input_draft);
    CopResult *result = cop_entry_get_result(data);
    if (!result)
        return;
    g_signal_handlers_disconnect_by_func(data, on_data_changed, self);
    gboolean is_first = !self->proposal.settings;
    gboolean is_untouched = cop_session_follows_proposal(self) &&
                            cop_proposal_has_method_of(&self->proposal, self->run_draft) &&
                            !self->runs_once_read &&
                            g_list_model_get_n_items(G_LIST_MODEL(self->runs)) == 0;
    cop_proposal_fit(&self->proposal, data, self->sample);
    if (is_first || is_untouched)
        load_settings(self, self->proposal.settings);
    if (cop_entry_has_source_file(data))
        cop_draft_load(self->input_draft, COP_SECTION_INPUT, cop_result_get_job(result));
    if (is_first && !self->sample)
        cop_recent_add(cop_job_get(cop_entry_get_job(data), "file"));
    if (self->selected != data || !(self->runs_once_read || (is_first && self->sample)))
        return;
    queue_draft(self);
    if (is_first)
        cop_entry_mark_saved(self->selected); /* a sample's own run is one click away */
}

const char *cop_session_get_proposal(CopSession *self)
{
    return get_source(self) == self->data ? cop_proposal_get_reason(&self->proposal) : NULL;
}

gboolean cop_session_follows_proposal(CopSession *self)
{
    return cop_proposal_has_steps_of(&self->proposal, self->input_draft, self->run_draft);
}

void cop_session_use_proposal(CopSession *self)
{
    cop_proposal_restore_steps(&self->proposal, self->input_draft, self->run_draft);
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

static void watch(CopSession *self, CopEntry *entry)
{
    g_signal_connect_swapped(entry, "changed", G_CALLBACK(advance_queue), self);
    g_signal_connect_swapped(entry, "progress", G_CALLBACK(on_progress), self);
    g_signal_connect_swapped(entry, "cut", G_CALLBACK(on_cut), self);
}

static void abandon(CopSession *self, CopEntry *entry)
{
    g_signal_handlers_disconnect_by_data(entry, self);
    cop_entry_cancel(entry);
}

static void start_reading(CopSession *self, const char *title)
{
    g_autoptr(CopEntry) previous = self->data;
    if (previous && cop_entry_is_from_result_file(previous))
        g_list_store_insert(self->runs, 0, previous); /* a saved result stays, as the others do */
    else if (previous)
        abandon(self, previous);
    g_autoptr(CopJob) job = cop_draft_dup_job(self->input_draft);
    self->runs_once_read = FALSE;
    self->selected = self->data = cop_entry_new(job, title);
    g_signal_connect_swapped(self->data, "changed", G_CALLBACK(on_data_changed), self);
    watch(self, self->data);
    if (!previous && !self->sample)
        cop_entry_clean_images(self->data);
    cop_entry_start(self->data);
}

void cop_session_open(CopSession *self, const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *title = g_filename_display_basename(absolute);
    cop_session_close(self);
    cop_draft_set(self->input_draft, "file", absolute, NULL);
    start_reading(self, title);
}

void cop_session_open_sample(CopSession *self, const CopSample *sample)
{
    g_autoptr(CopJob) job = cop_sample_create_input_job(sample);
    cop_session_close(self);
    self->sample = sample;
    cop_draft_load(self->input_draft, COP_SECTION_INPUT, job);
    start_reading(self, sample->title);
}

void cop_session_read_again(CopSession *self)
{
    g_return_if_fail(self->data);
    cop_session_select(self, self->data);
    const char *path = cop_job_get(cop_draft_get_values(self->input_draft), "file");
    g_autofree char *name = g_filename_display_basename(path);
    start_reading(self, self->sample ? self->sample->title : name);
}

gboolean cop_session_can_read_again(CopSession *self)
{
    return self->data &&
           (!cop_entry_is_from_result_file(self->data) || cop_entry_has_source_file(self->data));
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
        abandon(self, run);
    }
    if (self->data)
        abandon(self, self->data);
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
    load_settings(self, NULL);
    g_signal_emit(self, signals[CHANGED], 0);
}

/* It keeps the parameters that read the matrix, so that its recipe stands on its own. */
static CopJob *create_run_job(CopSession *self)
{
    CopJob *job = cop_draft_dup_job(self->run_draft);
    CopEntry *source = get_source(self);
    if (cop_entry_has_source_file(source)) {
        cop_job_load_section(job, COP_SECTION_INPUT,
                             cop_result_get_job(cop_entry_get_result(source)));
    } else {
        cop_job_load_section(job, COP_SECTION_INPUT, cop_entry_get_job(source));
        cop_job_set_matrix(job, cop_session_get_matrix(self));
    }
    return job;
}

static gboolean has_title(gconstpointer entry, gconstpointer unused, gpointer title)
{
    return g_str_equal(cop_entry_get_title((CopEntry *)entry), title);
}

static char *choose_title(CopSession *self, const CopJob *job)
{
    g_autofree char *method = cop_describe_method(job);
    char *title = g_strdup(method);
    for (int number = 2;
         g_list_store_find_with_equal_func_full(self->runs, self->data, has_title, title, NULL);
         number++) {
        g_free(title);
        title = g_strdup_printf("%s (%d)", method, number);
    }
    return title;
}

static void queue_run(CopSession *self, const CopJob *job, const char *title)
{
    g_autoptr(CopEntry) run = cop_entry_new(job, title);
    cop_entry_set_subset(run, cop_entry_get_subset(self->selected));
    watch(self, run);
    self->selected = run;
    g_list_store_append(self->runs, run);
    advance_queue(self);
}

static void queue_draft(CopSession *self)
{
    g_autoptr(CopJob) job = create_run_job(self);
    g_autofree char *title = choose_title(self, job);
    queue_run(self, job, title);
}

static void on_subset_changed(CopSession *self, CopEntry *subset)
{
    if (!cop_entry_get_result(subset))
        return;
    g_signal_handlers_disconnect_by_func(subset, on_subset_changed, self);
    if (self->selected == subset)
        cop_session_run(self);
}

void cop_session_open_subset(CopSession *self, CopResult *result, const gint64 *rows, gint64 n_rows,
                             const gint64 *columns, gint64 n_columns, const char *title)
{
    g_return_if_fail(self->data);
    CopPick row_pick = {n_rows > 0 ? rows : NULL, n_rows};
    CopPick column_pick = {n_columns > 0 ? columns : NULL, n_columns};
    if (cop_job_get_flag(cop_result_get_job(result), "precomputed"))
        row_pick = column_pick = row_pick.indices ? row_pick : column_pick; /* it stays square */
    g_autoptr(CopEntry) subset =
        cop_entry_new_subset(cop_result_get_matrix(result), row_pick, column_pick, title);
    g_autoptr(CopJob) settings =
        cop_suggest_for_subset(cop_result_get_job(result), row_pick, column_pick);
    keep_settings(subset, settings);
    g_signal_connect_swapped(subset, "changed", G_CALLBACK(on_subset_changed), self);
    watch(self, subset);
    g_list_store_append(self->runs, subset);
    cop_session_select(self, subset);
    advance_queue(self);
}

static gboolean must_read_again(CopSession *self)
{
    g_autoptr(CopJob) input = cop_draft_dup_job(self->input_draft);
    return get_source(self) == self->data && cop_session_can_read_again(self) &&
           !cop_job_has_same_section(input, cop_result_get_job(cop_entry_get_result(self->data)),
                                     COP_SECTION_INPUT);
}

void cop_session_run(CopSession *self)
{
    g_return_if_fail(cop_session_get_matrix(self));
    if (must_read_again(self)) {
        cop_session_read_again(self);
        self->runs_once_read = TRUE;
        return;
    }
    g_autoptr(CopJob) job = create_run_job(self);
    gint64 cuts[2];
    if (cop_recut_plan(self->selected, job, cuts)) {
        self->is_recutting = TRUE;
        for (CopAxis axis = COP_AXIS_ROWS; axis <= COP_AXIS_COLUMNS; axis++)
            if (cuts[axis] > 0)
                cop_entry_set_cut(self->selected, axis, cuts[axis]);
        self->is_recutting = FALSE;
        return;
    }
    queue_draft(self);
}

gboolean cop_session_estimate(CopSession *self, guint64 *bytes, GError **error)
{
    if (!cop_session_get_matrix(self))
        return cop_fail(error, COP_ERROR_USAGE, "the data set has not been read");
    g_autoptr(CopJob) job = create_run_job(self);
    return cop_job_check(job, error) &&
           cop_job_estimate(job, cop_session_get_matrix(self), bytes, error);
}

void cop_session_drop_constant_rows(CopSession *self, CopEntry *entry)
{
    g_autoptr(CopJob) job = cop_job_copy(cop_entry_get_job(entry));
    cop_job_set(job, "drop-constant", "true", NULL);
    load_settings(self, job);
    queue_run(self, job, cop_entry_get_title(entry));
    cop_session_remove(self, entry);
}

static void remove_one(CopSession *self, CopEntry *entry)
{
    guint position;
    if (!g_list_store_find(self->runs, entry, &position))
        return;
    abandon(self, entry);
    if (self->selected == entry) {
        g_autoptr(CopEntry) neighbour =
            g_list_model_get_item(G_LIST_MODEL(self->runs), position > 0 ? position - 1 : 1);
        cop_session_select(self, neighbour ? neighbour : self->data);
    }
    g_list_store_remove(self->runs, position);
}

void cop_session_remove(CopSession *self, CopEntry *entry)
{
    for (guint i = g_list_model_get_n_items(G_LIST_MODEL(self->runs)); i-- > 0;) {
        g_autoptr(CopEntry) run = g_list_model_get_item(G_LIST_MODEL(self->runs), i);
        if (run == entry || cop_entry_get_subset(run) == entry)
            remove_one(self, run);
    }
    advance_queue(self);
}

void cop_session_select(CopSession *self, CopEntry *entry)
{
    if (self->selected == entry)
        return;
    CopEntry *left = get_source(self);
    self->selected = entry;
    if (left != get_source(self)) {
        keep_settings(left, cop_draft_get_values(self->run_draft));
        load_settings(self, g_object_get_data(G_OBJECT(get_source(self)), SETTINGS_KEY));
    }
    const CopResult *result = cop_entry_get_result(entry);
    const CopJob *job =
        result && entry != self->data ? cop_result_get_job(result) : cop_entry_get_job(entry);
    if (!cop_job_only_reads(job)) {
        load_settings(self, job);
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
    if (self->data && cop_entry_get_state(self->data) == COP_ENTRY_RUNNING)
        return self->data;
    return find_run(self, COP_ENTRY_RUNNING);
}

CopMatrix *cop_session_get_matrix(CopSession *self)
{
    CopResult *result = self->data ? cop_entry_get_result(get_source(self)) : NULL;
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

CopSession *cop_session_new(void)
{
    return g_object_new(COP_TYPE_SESSION, NULL);
}

static void cop_session_finalize(GObject *object)
{
    CopSession *self = COP_SESSION(object);
    abandon_all(self);
    g_object_unref(self->runs);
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
}

static void cop_session_init(CopSession *self)
{
    self->runs = g_list_store_new(COP_TYPE_ENTRY);
    self->input_draft = cop_draft_new("info");
    self->run_draft = cop_draft_new("hac");
}
