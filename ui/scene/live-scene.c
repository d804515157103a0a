#include "ui/scene/live-scene.h"

#include "app/session/appearance.h"
#include "app/session/selection.h"
#include "app/session/worker.h"

struct _CopLiveScene {
    GObject parent_instance;
    CopEntry *entry; /* weak */
    CopScene *scene;
    GError *error;
    GCancellable *building; /* NULL while nothing is */
    gint64 built_cuts[COP_N_AXES];
    CopIndexSet *selected[COP_N_AXES]; /* as the scene has them */
    gboolean is_held, is_of_distances;
};

typedef struct {
    CopHeatmapRequest request;
    CopHeatmap *previous;
    CopScene *scene;
    GError *error;
} Build;

enum {
    CHANGED,
    BUILT,
    N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE(CopLiveScene, cop_live_scene, G_TYPE_OBJECT)

static void free_build(gpointer data)
{
    Build *build = data;
    cop_worker_release(build->request.result, (GDestroyNotify)cop_result_unref);
    g_hash_table_unref(build->request.options);
    cop_worker_release(build->scene, (GDestroyNotify)cop_scene_free);
    g_clear_error(&build->error);
    g_free(build);
}

/* Options from a file may not suit it; its heatmap is still worth showing. */
static void run_build(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    Build *build = data;
    build->scene = cop_scene_build(&build->request, cancellable, &build->error);
    if (!build->previous && g_error_matches(build->error, COP_ERROR, COP_ERROR_USAGE))
        build->scene =
            cop_scene_build(&(CopHeatmapRequest){build->request.result,
                                                 .is_of_distances = build->request.is_of_distances},
                            cancellable, NULL);
    g_clear_pointer(&build->previous, cop_heatmap_free);
    g_task_return_boolean(task, TRUE);
}

static CopAxis subject_of(const CopLiveScene *self, CopAxis axis)
{
    return self->is_of_distances ? COP_AXIS_ROWS : axis;
}

static void on_tiles(gpointer self)
{
    g_signal_emit(self, signals[CHANGED], 0);
}

static void follow_tiles(CopLiveScene *self, gboolean follows)
{
    if (self->scene && self->scene->heatmap->distances)
        cop_distance_cells_follow(self->scene->heatmap->distances, follows ? on_tiles : NULL, self);
}

static void mark_selection(CopLiveScene *self, gboolean even_if_same)
{
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        const CopIndexSet *set =
            cop_selection_get(cop_selection_of(self->entry), subject_of(self, axis));
        if (set == self->selected[axis] && !even_if_same)
            continue;
        cop_index_set_unref(self->selected[axis]);
        self->selected[axis] = cop_index_set_ref(set);
        cop_scene_select(self->scene, axis, set,
                         self->is_held ? COP_NAMING_KEEP : COP_NAMING_SELECTION);
    }
}

static void follow_cuts(CopLiveScene *self);

static void on_built(GObject *source, GAsyncResult *result, gpointer live_scene)
{
    if (g_cancellable_is_cancelled(g_task_get_cancellable(G_TASK(result))))
        return; /* the live scene may be gone */
    CopLiveScene *self = live_scene;
    Build *build = g_task_get_task_data(G_TASK(result));
    CopScene *earlier = build->scene ? self->scene : NULL;
    g_clear_object(&self->building);
    g_clear_error(&self->error);
    self->error = g_steal_pointer(&build->error);
    if (build->scene) {
        follow_tiles(self, FALSE);
        self->scene = g_steal_pointer(&build->scene);
        follow_tiles(self, TRUE);
        if (earlier)
            cop_scene_take_view(self->scene, earlier);
        mark_selection(self, TRUE);
    }
    g_signal_emit(self, signals[BUILT], 0);
    cop_worker_release(earlier, (GDestroyNotify)cop_scene_free);
    follow_cuts(self);
}

static void rebuild(CopLiveScene *self)
{
    g_cancellable_cancel(self->building);
    g_clear_object(&self->building);
    self->building = g_cancellable_new();

    Build *build = g_new0(Build, 1);
    build->request.result = cop_result_ref(cop_entry_get_result(self->entry));
    GHashTable *options = cop_appearance_get_options(cop_appearance_of(self->entry));
    build->request.options = self->is_of_distances ? cop_heatmap_options_for_distances(options)
                                                   : g_hash_table_ref(options);
    build->request.is_of_distances = self->is_of_distances;
    build->request.previous = build->previous =
        self->scene ? cop_heatmap_ref(self->scene->heatmap) : NULL;
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++)
        build->request.cuts[axis] = self->built_cuts[axis] =
            cop_entry_get_cut(self->entry, subject_of(self, axis));
    g_autoptr(GTask) task = g_task_new(NULL, self->building, on_built, self);
    g_task_set_task_data(task, build, free_build);
    cop_worker_run(task, run_build);
    g_signal_emit(self, signals[BUILT], 0);
}

static void follow_cuts(CopLiveScene *self)
{
    CopScene *scene = self->scene;
    for (CopAxis axis = 0; scene && axis < COP_N_AXES; axis++) {
        const CopHeatmapAxis *side = &scene->heatmap->axes[axis];
        gint64 cut = cop_entry_get_cut(self->entry, subject_of(self, axis));
        gint64 k = cut > 0 ? MIN(cut, side->length) : scene->own_clusters[axis];
        if (!side->dendrogram)
            continue;
        if (side->arranged_for > 0 && cut != self->built_cuts[axis]) {
            rebuild(self);
        } else if (side->arranged_for == 0 && k != scene->cuts[axis]->count) {
            cop_scene_cut_into(scene, axis, k);
            g_signal_emit(self, signals[CHANGED], 0);
        }
    }
}

static void follow_selection(CopLiveScene *self)
{
    if (!self->scene)
        return;
    mark_selection(self, FALSE);
    g_signal_emit(self, signals[CHANGED], 0);
}

static void follow_appearance(CopLiveScene *self)
{
    if (self->scene || self->building)
        rebuild(self);
}

CopLiveScene *cop_live_scene_of_kind(CopEntry *entry, gboolean is_of_distances)
{
    const char *key = is_of_distances ? "live-distances" : "live-scene";
    CopLiveScene *self = g_object_get_data(G_OBJECT(entry), key);
    if (self)
        return self;
    self = g_object_new(COP_TYPE_LIVE_SCENE, NULL);
    g_set_weak_pointer(&self->entry, entry);
    self->is_of_distances = is_of_distances;
    g_object_set_data_full(G_OBJECT(entry), key, self, g_object_unref);
    g_signal_connect_object(entry, "changed", G_CALLBACK(follow_cuts), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(cop_selection_of(entry), "changed", G_CALLBACK(follow_selection), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(cop_appearance_of(entry), "changed", G_CALLBACK(follow_appearance),
                            self, G_CONNECT_SWAPPED);
    return self;
}

CopLiveScene *cop_live_scene_of(CopEntry *entry)
{
    return cop_live_scene_of_kind(entry, FALSE);
}

void cop_live_scene_start(CopLiveScene *self)
{
    if (!self->scene && !self->building)
        rebuild(self);
}

CopScene *cop_live_scene_get(CopLiveScene *self)
{
    return self->scene;
}

const GError *cop_live_scene_get_error(CopLiveScene *self)
{
    return self->error;
}

gboolean cop_live_scene_is_building(CopLiveScene *self)
{
    return self->building != NULL;
}

void cop_live_scene_hold_layout(CopLiveScene *self, gboolean is_held)
{
    self->is_held = is_held;
    if (!is_held && self->scene) {
        mark_selection(self, TRUE);
        g_signal_emit(self, signals[CHANGED], 0);
    }
}

static void cop_live_scene_finalize(GObject *object)
{
    CopLiveScene *self = COP_LIVE_SCENE(object);
    g_cancellable_cancel(self->building);
    g_clear_object(&self->building);
    g_clear_weak_pointer(&self->entry);
    follow_tiles(self, FALSE);
    cop_worker_release(self->scene, (GDestroyNotify)cop_scene_free);
    g_clear_error(&self->error);
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++)
        cop_index_set_unref(self->selected[axis]);
    G_OBJECT_CLASS(cop_live_scene_parent_class)->finalize(object);
}

static void cop_live_scene_class_init(CopLiveSceneClass *class)
{
    G_OBJECT_CLASS(class)->finalize = cop_live_scene_finalize;
    signals[CHANGED] = g_signal_new("changed", COP_TYPE_LIVE_SCENE, G_SIGNAL_RUN_LAST, 0, NULL,
                                    NULL, NULL, G_TYPE_NONE, 0);
    signals[BUILT] = g_signal_new("built", COP_TYPE_LIVE_SCENE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void cop_live_scene_init(CopLiveScene *self)
{
}
