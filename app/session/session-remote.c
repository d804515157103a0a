/* The jobs on hosts, and their entries. */
#include "app/session/session-private.h"

#include "app/session/worker.h"
#include "core/result.h"

GListModel *cop_session_get_remote_runs(CopSession *self)
{
    return G_LIST_MODEL(self->remote_runs);
}

static CopRemoteRun *get_nth(CopSession *self, guint index)
{
    g_autoptr(CopRemoteRun) remote = g_list_model_get_item(G_LIST_MODEL(self->remote_runs), index);
    return remote;
}

static CopEntry *find_entry(CopSession *self, CopRemoteRun *remote)
{
    if (self->data && cop_entry_get_remote(self->data) == remote)
        return self->data;
    for (guint i = 0; i < g_list_model_get_n_items(G_LIST_MODEL(self->runs)); i++) {
        g_autoptr(CopEntry) run = g_list_model_get_item(G_LIST_MODEL(self->runs), i);
        if (cop_entry_get_remote(run) == remote)
            return run;
    }
    return NULL;
}

/* A job that was opened as the data set stays for as long as there are runs on it. */
static void on_removed(CopSession *self, CopRemoteRun *remote)
{
    CopEntry *entry = find_entry(self, remote);
    guint position;
    if (entry && entry != self->data)
        cop_session_remove(self, entry);
    else if (entry && g_list_model_get_n_items(G_LIST_MODEL(self->runs)) == 0)
        cop_session_close(self);
    if (g_list_store_find(self->remote_runs, remote, &position))
        g_list_store_remove(self->remote_runs, position);
    cop_session_advance_queue(self);
}

static void on_changed(CopSession *self)
{
    g_signal_emit_by_name(self, "progress");
}

/* What stopped one job of a host has stopped the others too. */
static void on_retried(CopSession *self, CopRemoteRun *retried)
{
    const char *host = cop_host_get_name(cop_remote_run_get_status(retried)->host);
    for (guint i = 0; get_nth(self, i); i++) {
        const CopRemoteStatus *status = cop_remote_run_get_status(get_nth(self, i));
        if (status->problem && cop_remote_run_is_adrift(get_nth(self, i)) &&
            g_str_equal(cop_host_get_name(status->host), host))
            cop_remote_run_start(get_nth(self, i), COP_ERRAND_FOLLOW);
    }
}

static void add(CopSession *self, CopRemoteRun *remote)
{
    guint position = 0;
    while (get_nth(self, position) && cop_remote_run_get_status(get_nth(self, position))->created >
                                          cop_remote_run_get_status(remote)->created)
        position++;
    g_signal_connect_object(remote, "removed", G_CALLBACK(on_removed), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(remote, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(remote, "retried", G_CALLBACK(on_retried), self, G_CONNECT_SWAPPED);
    g_list_store_insert(self->remote_runs, position, remote);
}

static CopRemoteRun *find_run(CopSession *self, const char *id)
{
    guint i = 0;
    while (get_nth(self, i) && g_strcmp0(cop_remote_run_get_status(get_nth(self, i))->id, id) != 0)
        i++;
    return get_nth(self, i);
}

/* One that is being recorded just now has no id yet. */
static gboolean may_be_ours(CopSession *self, const CopRemoteJob *record)
{
    for (guint i = 0; get_nth(self, i); i++) {
        const CopRemoteStatus *status = cop_remote_run_get_status(get_nth(self, i));
        if (!status->id && status->is_attended && record->created >= status->created)
            return TRUE;
    }
    return FALSE;
}

static void load_records(GTask *task, gpointer source, gpointer problems, GCancellable *cancellable)
{
    g_task_return_pointer(task, cop_remote_jobs_load(problems), (GDestroyNotify)g_ptr_array_unref);
}

static gboolean has_id(gconstpointer record, gconstpointer id)
{
    return g_str_equal(((const CopRemoteJob *)record)->id, id);
}

/* Another process has removed them. One that is open stays, with its result. */
static void drop_unrecorded(CopSession *self, GPtrArray *records)
{
    for (guint i = g_list_model_get_n_items(G_LIST_MODEL(self->remote_runs)); i-- > 0;) {
        const CopRemoteStatus *status = cop_remote_run_get_status(get_nth(self, i));
        if (status->id && !status->is_attended && !find_entry(self, get_nth(self, i)) &&
            !g_ptr_array_find_with_equal_func(records, status->id, has_id, NULL))
            g_list_store_remove(self->remote_runs, i);
    }
}

static void on_records_loaded(GObject *source, GAsyncResult *result, gpointer unused)
{
    CopSession *self = COP_SESSION(source);
    g_autoptr(GPtrArray) records = g_task_propagate_pointer(G_TASK(result), NULL);
    g_ptr_array_unref(self->unreadable_records);
    self->unreadable_records = g_ptr_array_ref(g_task_get_task_data(G_TASK(result)));
    drop_unrecorded(self, records);
    for (guint i = 0; i < records->len && !self->has_ended; i++) {
        const CopRemoteJob *record = records->pdata[i];
        CopRemoteRun *listed = find_run(self, record->id);
        if (listed)
            cop_remote_run_catch_up(listed, record);
        if (listed || may_be_ours(self, record))
            continue;
        g_autoptr(CopRemoteRun) remote = cop_remote_run_new_recorded(record);
        add(self, remote);
        /* An output that the run writes itself may be huge, and is not fetched unasked. */
        if (cop_remote_run_is_adrift(remote) && g_hash_table_size(record->sinks) == 0)
            cop_remote_run_start(remote, COP_ERRAND_FOLLOW);
    }
    cop_session_advance_queue(self);
}

void cop_session_find_remote_runs(CopSession *self)
{
    g_autoptr(GTask) task = g_task_new(self, NULL, on_records_loaded, NULL);
    g_task_set_task_data(task, g_ptr_array_new_with_free_func(g_free),
                         (GDestroyNotify)g_ptr_array_unref);
    cop_worker_run(task, load_records);
}

const GPtrArray *cop_session_get_unreadable_records(CopSession *self)
{
    return self->unreadable_records;
}

gboolean cop_session_has_remote_runs(CopSession *self)
{
    return get_nth(self, 0) || self->unreadable_records->len > 0;
}

static void add_entry(CopSession *self, CopRemoteRun *remote)
{
    g_autoptr(CopEntry) run = cop_entry_new_remote(cop_remote_run_get_status(remote)->job, remote);
    cop_session_add_run(self, run);
    cop_entry_start(run);
}

void cop_session_send(CopSession *self, CopDeparture *departure)
{
    g_autoptr(CopRemoteRun) remote = cop_departure_create_run(departure);
    add(self, remote);
    cop_remote_run_start(remote, COP_ERRAND_FOLLOW);
    if (self->data)
        add_entry(self, remote);
}

static gboolean reads_the_data_set(CopSession *self, const CopJob *job)
{
    CopResult *result = self->data ? cop_entry_get_result(self->data) : NULL;
    return result && cop_job_get(job, "file") && cop_session_can_read_again(self) &&
           cop_job_has_same_section(job, cop_result_get_job(result), COP_SECTION_INPUT);
}

gboolean cop_session_select_remote(CopSession *self, CopRemoteRun *remote)
{
    const CopJob *job = cop_remote_run_get_status(remote)->job;
    CopEntry *entry = find_entry(self, remote);
    if (entry) {
        cop_session_select(self, entry);
    } else if (reads_the_data_set(self, job)) {
        cop_session_select(self, self->data);
        cop_session_load_settings(self, job);
        add_entry(self, remote);
    } else {
        return FALSE;
    }
    return TRUE;
}

void cop_session_open_remote(CopSession *self, CopRemoteRun *remote)
{
    g_autoptr(CopJob) job = cop_job_new("info", NULL);
    cop_session_close(self);
    cop_session_load_settings(self, cop_remote_run_get_status(remote)->job);
    cop_session_start_data(self, cop_entry_new_remote(job, remote));
}

char *cop_session_describe_unsent(CopSession *self)
{
    for (guint i = 0; get_nth(self, i); i++) {
        const CopRemoteStatus *status = cop_remote_run_get_status(get_nth(self, i));
        const char *host = cop_host_get_name(status->host);
        if (status->state >= COP_REMOTE_DONE || !status->is_attended)
            continue;
        if (status->is_cancelling)
            return g_strdup_printf("“%s” is still on %s, and will be stopped when Coppice next "
                                   "reaches it.",
                                   status->title, host);
        if (status->state == COP_REMOTE_UPLOADING)
            return g_strdup_printf("“%s” has not reached %s yet%s.", status->title, host,
                                   status->id ? ", and will be sent when Coppice next starts" : "");
    }
    return NULL;
}

void cop_session_end(CopSession *self)
{
    self->has_ended = TRUE;
    cop_session_close(self);
    for (guint i = 0; get_nth(self, i); i++)
        cop_remote_run_start(get_nth(self, i), COP_ERRAND_NONE);
}
