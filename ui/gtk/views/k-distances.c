#include "ui/gtk/views/k-distances.h"

#include "app/session/describe.h"
#include "app/session/neighbours.h"

#define KEPT_KEY "k-distances"

typedef struct {
    gint64 k;
    CopChart *chart;
} Request;

static void free_request(gpointer data)
{
    g_clear_pointer(&((Request *)data)->chart, cop_chart_free);
    g_free(data);
}

static gboolean compute(gpointer data, CopResult *result, const CopWatch *watch, GError **error)
{
    Request *request = data;
    request->chart = cop_chart_k_distances(result, request->k, watch, error);
    return request->chart != NULL;
}

static void drop(CopKDistances *self)
{
    self->chart = NULL;
    g_clear_pointer(&self->excuse, g_free);
}

static void show(gpointer owner, gpointer data, const GError *error)
{
    CopKDistances *self = owner;
    drop(self);
    Request *kept = g_memdup2(data, sizeof(Request));
    self->chart = g_steal_pointer(&((Request *)data)->chart);
    g_object_set_data_full(G_OBJECT(cop_linked_view_get_entry(self->view)), KEPT_KEY, kept,
                           free_request);
    self->excuse = error ? cop_describe_message(error->message, NULL) : NULL;
    cop_linked_view_redraw(self->view, NULL);
    g_debug("k-distances: %s", self->chart ? self->chart->title : self->excuse);
}

void cop_k_distances_init(CopKDistances *self, CopLinkedView *view)
{
    static const CopWorkKind kind = {compute, show, free_request};
    *self = (CopKDistances){view, .work = cop_work_new(&kind, self)};
}

void cop_k_distances_clear(CopKDistances *self)
{
    g_clear_pointer(&self->work, cop_work_free);
    drop(self);
}

void cop_k_distances_start(CopKDistances *self, gint64 k)
{
    const Request *kept =
        g_object_get_data(G_OBJECT(cop_linked_view_get_entry(self->view)), KEPT_KEY);
    if (kept && kept->chart && kept->k == k) {
        cop_work_stop(self->work);
        self->chart = kept->chart;
        return;
    }
    g_free(self->excuse);
    self->excuse = g_strdup("Working out the k-distances…");
    cop_work_start(self->work, cop_linked_view_get_entry(self->view),
                   g_memdup2(&(Request){k, NULL}, sizeof(Request)));
}

void cop_k_distances_forget(CopKDistances *self)
{
    cop_work_stop(self->work);
    drop(self);
}
