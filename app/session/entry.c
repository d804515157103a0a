#include "app/session/entry.h"

#include "app/session/draft.h"
#include "app/session/worker.h"
#include "core/fmri.h"
#include "core/operation.h"
#include "core/output.h"
#include "core/paths.h"
#include "core/result.h"

struct _CopEntry {
    GObject parent_instance;
    char *title;
    CopJob *job;
    GCancellable *cancellable;
    CopEntryState state;
    CopEvent *progress, *partial;
    char *warnings;
    CopResult *result;
    CopResult *recut; /* the result under `cuts`, once it has been asked for */
    GError *error;
    /* The worker sets these; read them only once it has ended. */
    gboolean is_from_result_file, has_source_file;
    CopJob *recipe, *cleaning;
    char *cleaning_reason;
    gboolean is_saved;
    gint64 cuts[2];
    CopEntry *subset;
    CopMatrix *whole; /* of a subset: what it is picked from */
    CopPick picks[2];
    CopRemoteRun *remote;
    char *remote_id; /* once its result is being loaded */
};

enum {
    CHANGED,
    PROGRESS,
    CUT,
    N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE(CopEntry, cop_entry, G_TYPE_OBJECT)

static void set_state(CopEntry *self, CopEntryState state)
{
    self->state = state;
    g_signal_emit(self, signals[CHANGED], 0);
}

typedef struct {
    CopEntry *entry;
    CopEvent *event;
} Delivery;

static gboolean deliver_event(gpointer data)
{
    g_autofree Delivery *delivery = data;
    g_autoptr(CopEntry) self = delivery->entry;
    g_autoptr(CopEvent) event = delivery->event;
    CopEventKind kind = cop_event_get_kind(event);
    if (kind == COP_EVENT_WARNING) {
        g_autofree char *earlier = self->warnings;
        const char *message = cop_event_get_message(event);
        self->warnings = earlier ? g_strconcat(earlier, "\n", message, NULL) : g_strdup(message);
    } else if (kind == COP_EVENT_PROGRESS || kind == COP_EVENT_PARTIAL) {
        CopEvent **newest = kind == COP_EVENT_PROGRESS ? &self->progress : &self->partial;
        g_clear_pointer(newest, cop_event_unref);
        *newest = cop_event_ref(event);
        g_signal_emit(self, signals[PROGRESS], 0);
    }
    return G_SOURCE_REMOVE;
}

/* At the priority of the task's completion, so that every event arrives before it. */
static void queue_event(CopEvent *event, gpointer entry)
{
    Delivery *delivery = g_new(Delivery, 1);
    *delivery = (Delivery){g_object_ref(entry), cop_event_ref(event)};
    g_idle_add_full(G_PRIORITY_DEFAULT, deliver_event, delivery, NULL);
}

/* Without a path, it is the one that was fetched from a host. */
static CopResult *load_result(CopEntry *self, const char *path, GError **error)
{
    CopResult *result = path
                            ? cop_result_load(path, self->cancellable, error)
                            : cop_remote_run_load_result(self->remote_id, self->cancellable, error);
    const char *source = result ? cop_job_get(cop_result_get_job(result), "file") : NULL;
    self->is_from_result_file = TRUE;
    self->has_source_file = source && g_path_is_absolute(source) &&
                            g_file_test(source, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR) &&
                            !cop_is_result_file(source);
    return result;
}

static CopResult *make_subset(CopEntry *self, GError **error)
{
    g_autoptr(CopMatrix) matrix = cop_matrix_pick(self->whole, self->picks[COP_AXIS_ROWS],
                                                  self->picks[COP_AXIS_COLUMNS], error);
    if (!matrix)
        return NULL;
    g_autoptr(CopJob) job = cop_job_copy(self->job);
    cop_job_set_matrix(job, matrix);
    return cop_job_run(job, queue_event, self, self->cancellable, error);
}

gboolean cop_is_recipe_path(const char *path)
{
    return g_str_has_suffix(path, ".json");
}

static CopResult *read_data_of_recipe(CopEntry *self, const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(CopJob) recipe = cop_job_load(path, error);
    if (!recipe || !cop_job_anchor_paths(recipe, folder, error))
        return NULL;
    if (!cop_job_needs_data(recipe) || !cop_job_get(recipe, "file")) {
        g_set_error(error, COP_ERROR, COP_ERROR_INPUT, "%s: this recipe has no data set to open%s",
                    path, cop_job_needs_data(recipe) ? "" : "; `coppice run` repeats it");
        return NULL;
    }
    g_autoptr(CopJob) job = cop_job_copy(self->job);
    cop_job_load_section(job, COP_SECTION_INPUT, recipe);
    self->recipe = g_steal_pointer(&recipe);
    return cop_job_run(job, queue_event, self, self->cancellable, error);
}

static CopResult *obtain_result(CopEntry *self, GError **error)
{
    const char *file = cop_job_get(self->job, "file");
    if (self->remote)
        return load_result(self, NULL, error);
    if (self->whole)
        return make_subset(self, error);
    if (cop_entry_is_data(self) && file && cop_is_result_file(file))
        return load_result(self, file, error);
    if (cop_entry_is_data(self) && file && cop_is_recipe_path(file))
        return read_data_of_recipe(self, file, error);
    if (self->cleaning)
        self->cleaning_reason = cop_fmri_propose(self->cleaning);
    return cop_job_run(self->cleaning ? self->cleaning : self->job, queue_event, self,
                       self->cancellable, error);
}

static void run_job(GTask *task, gpointer entry, gpointer unused, GCancellable *cancellable)
{
    GError *error = NULL;
    cop_worker_finish_releases();
    CopResult *result = obtain_result(entry, &error);
    if (result)
        g_task_return_pointer(task, result, (GDestroyNotify)cop_result_unref);
    else
        g_task_return_error(task, error);
}

static void on_job_ended(GObject *entry, GAsyncResult *task, gpointer unused)
{
    CopEntry *self = COP_ENTRY(entry);
    self->result = g_task_propagate_pointer(G_TASK(task), &self->error);
    cop_worker_release(g_steal_pointer(&self->partial), (GDestroyNotify)cop_event_unref);
    if (self->recipe)
        cop_job_load_section(self->job, COP_SECTION_INPUT, self->recipe);
    g_debug("%s: %s", self->title, self->result ? "done" : self->error->message);
    if (self->result)
        set_state(self, COP_ENTRY_DONE);
    else if (g_error_matches(self->error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        set_state(self, COP_ENTRY_CANCELLED);
    else
        set_state(self, COP_ENTRY_FAILED);
}

void cop_entry_clean_images(CopEntry *self)
{
    g_return_if_fail(self->state == COP_ENTRY_WAITING && !self->cleaning);
    self->cleaning = cop_job_copy(self->job);
}

const CopJob *cop_entry_get_cleaning(CopEntry *self, const char **reason)
{
    *reason = self->state != COP_ENTRY_RUNNING ? self->cleaning_reason : NULL;
    return *reason ? self->cleaning : NULL;
}

const CopJob *cop_entry_get_recipe(CopEntry *self)
{
    return self->state != COP_ENTRY_RUNNING ? self->recipe : NULL;
}

static void start_worker(CopEntry *self)
{
    g_autoptr(GTask) task = g_task_new(self, self->cancellable, on_job_ended, NULL);
    cop_worker_run(task, run_job);
}

static void on_remote_changed(CopEntry *self)
{
    const CopRemoteStatus *status = cop_remote_run_get_status(self->remote);
    if (self->state != COP_ENTRY_RUNNING || self->remote_id || status->state < COP_REMOTE_DONE) {
        g_signal_emit(self, signals[PROGRESS], 0);
    } else if (status->state == COP_REMOTE_DONE) {
        self->remote_id = g_strdup(status->id);
        start_worker(self);
    } else if (status->state == COP_REMOTE_FAILED) {
        self->error = g_error_new_literal(COP_ERROR, COP_ERROR_LAUNCH, status->detail);
        set_state(self, COP_ENTRY_FAILED);
    } else {
        set_state(self, COP_ENTRY_CANCELLED);
    }
}

void cop_entry_start(CopEntry *self)
{
    g_return_if_fail(self->state == COP_ENTRY_WAITING);
    g_autoptr(CopEntry) kept = g_object_ref(self);
    g_debug("%s: started", self->title);
    /* Listeners come first: they let go of earlier data, and need not share a core with the job. */
    set_state(kept, COP_ENTRY_RUNNING);
    if (self->remote)
        on_remote_changed(self);
    else
        start_worker(self);
}

void cop_entry_cancel(CopEntry *self)
{
    if (self->state != COP_ENTRY_WAITING && self->state != COP_ENTRY_RUNNING)
        return;
    gboolean has_worker = self->state == COP_ENTRY_RUNNING && (!self->remote || self->remote_id);
    g_cancellable_cancel(self->cancellable);
    set_state(self, has_worker ? COP_ENTRY_RUNNING : COP_ENTRY_CANCELLED);
}

gboolean cop_entry_is_stopping(CopEntry *self)
{
    return self->state == COP_ENTRY_RUNNING && g_cancellable_is_cancelled(self->cancellable);
}

const char *cop_entry_get_title(CopEntry *self)
{
    return self->title;
}

const CopJob *cop_entry_get_job(CopEntry *self)
{
    return self->job;
}

CopEntryState cop_entry_get_state(CopEntry *self)
{
    return self->state;
}

CopResult *cop_entry_get_result(CopEntry *self)
{
    return self->result;
}

const GError *cop_entry_get_error(CopEntry *self)
{
    return self->error;
}

const CopEvent *cop_entry_get_progress(CopEntry *self)
{
    return self->progress;
}

const char *cop_entry_get_warnings(CopEntry *self)
{
    return self->remote ? cop_remote_run_get_status(self->remote)->warnings : self->warnings;
}

CopResult *cop_entry_get_partial(CopEntry *self)
{
    return self->partial ? cop_event_get_result(self->partial) : NULL;
}

CopResult *cop_result_dup_with_cuts(CopResult *result, const gint64 cuts[2], GError **error)
{
    cop_result_ref(result);
    for (CopAxis axis = COP_AXIS_ROWS; result && axis <= COP_AXIS_COLUMNS; axis++) {
        if (cuts[axis] > 0) {
            g_autoptr(CopResult) earlier = result;
            result = cop_result_recut(earlier, axis, cuts[axis] > 1 ? cuts[axis] : 0, error);
        }
    }
    return result;
}

CopResult *cop_entry_dup_result(CopEntry *self, GError **error)
{
    g_return_val_if_fail(self->result, NULL);
    if (!self->recut)
        self->recut = cop_result_dup_with_cuts(self->result, self->cuts, error);
    return self->recut ? cop_result_ref(self->recut) : NULL;
}

gboolean cop_entry_is_data(CopEntry *self)
{
    return cop_job_only_reads(self->job);
}

CopEntry *cop_entry_get_subset(CopEntry *self)
{
    return self->whole ? self : self->subset;
}

void cop_entry_set_subset(CopEntry *self, CopEntry *subset)
{
    g_set_object(&self->subset, subset);
}

gboolean cop_entry_is_unsaved(CopEntry *self)
{
    return self->result && !self->is_saved && !cop_job_only_reads(cop_result_get_job(self->result));
}

void cop_entry_mark_unsaved(CopEntry *self)
{
    self->is_saved = FALSE;
}

gboolean cop_entry_holds_work(CopEntry *self)
{
    if (self->state == COP_ENTRY_WAITING || self->state == COP_ENTRY_RUNNING)
        return !self->is_saved && !cop_entry_is_stopping(self);
    return cop_entry_is_unsaved(self);
}

gboolean cop_entry_is_from_result_file(CopEntry *self)
{
    return self->result && self->is_from_result_file;
}

void cop_entry_mark_saved(CopEntry *self)
{
    self->is_saved = TRUE;
    g_signal_emit(self, signals[CHANGED], 0);
}

gboolean cop_entry_has_source_file(CopEntry *self)
{
    return self->result && self->has_source_file;
}

gint64 cop_entry_get_cut(CopEntry *self, CopAxis axis)
{
    return self->cuts[axis];
}

void cop_entry_set_cut(CopEntry *self, CopAxis axis, gint64 k)
{
    if (self->cuts[axis] == k)
        return;
    self->cuts[axis] = k;
    self->is_saved = FALSE;
    g_clear_pointer(&self->recut, cop_result_unref);
    g_signal_emit(self, signals[CUT], 0, axis);
    g_signal_emit(self, signals[CHANGED], 0);
}

CopEntry *cop_entry_new(const CopJob *job, const char *title)
{
    CopEntry *self = g_object_new(COP_TYPE_ENTRY, NULL);
    self->job = cop_job_copy(job);
    self->title = g_strdup(title);
    self->is_saved = cop_job_only_reads(job);
    return self;
}

CopEntry *cop_entry_new_remote(const CopJob *job, CopRemoteRun *remote)
{
    CopEntry *self = cop_entry_new(job, cop_remote_run_get_status(remote)->title);
    self->remote = g_object_ref(remote);
    self->is_saved = TRUE; /* the job's record keeps it */
    g_signal_connect_object(remote, "changed", G_CALLBACK(on_remote_changed), self,
                            G_CONNECT_SWAPPED);
    return self;
}

CopRemoteRun *cop_entry_get_remote(CopEntry *self)
{
    return self->remote;
}

static CopPick copy_pick(CopPick pick)
{
    return (CopPick){g_memdup2(pick.indices, pick.count * sizeof *pick.indices), pick.count};
}

CopEntry *cop_entry_new_subset(CopMatrix *matrix, CopPick rows, CopPick columns, const char *title)
{
    g_autoptr(CopJob) job = cop_job_new("info", NULL);
    CopEntry *self = cop_entry_new(job, title);
    self->whole = cop_matrix_ref(matrix);
    self->picks[COP_AXIS_ROWS] = copy_pick(rows);
    self->picks[COP_AXIS_COLUMNS] = copy_pick(columns);
    return self;
}

static void cop_entry_finalize(GObject *object)
{
    CopEntry *self = COP_ENTRY(object);
    g_free(self->title);
    g_free(self->warnings);
    g_free(self->cleaning_reason);
    g_clear_pointer(&self->recipe, cop_job_free);
    g_clear_pointer(&self->cleaning, cop_job_free);
    g_clear_pointer(&self->progress, cop_event_unref);
    cop_worker_release(self->job, (GDestroyNotify)cop_job_free);
    cop_worker_release(self->result, (GDestroyNotify)cop_result_unref);
    cop_worker_release(self->partial, (GDestroyNotify)cop_event_unref);
    cop_worker_release(self->recut, (GDestroyNotify)cop_result_unref);
    cop_worker_release(self->whole, (GDestroyNotify)cop_matrix_unref);
    g_clear_object(&self->subset);
    g_clear_object(&self->remote);
    g_free(self->remote_id);
    g_free((gpointer)self->picks[COP_AXIS_ROWS].indices);
    g_free((gpointer)self->picks[COP_AXIS_COLUMNS].indices);
    g_clear_error(&self->error);
    g_object_unref(self->cancellable);
    G_OBJECT_CLASS(cop_entry_parent_class)->finalize(object);
}

static void cop_entry_class_init(CopEntryClass *class)
{
    G_OBJECT_CLASS(class)->finalize = cop_entry_finalize;
    signals[CHANGED] = g_signal_new("changed", COP_TYPE_ENTRY, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                    NULL, G_TYPE_NONE, 0);
    signals[CUT] = g_signal_new("cut", COP_TYPE_ENTRY, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_INT);
    signals[PROGRESS] = g_signal_new("progress", COP_TYPE_ENTRY, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                     NULL, G_TYPE_NONE, 0);
}

static void cop_entry_init(CopEntry *self)
{
    self->cancellable = g_cancellable_new();
}
