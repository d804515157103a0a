#include "ui/gtk/views/heatmap-actions.h"

#include "ui/gtk/actions.h"
#include "ui/scene/navigation.h"

#define ZOOM_STEP 2.0

static void zoom(CopHeatmapView *view, double factor)
{
    CopScene *scene = cop_heatmap_view_get_scene(view);
    CopRect cells = scene->layout.cells;
    cop_scene_zoom(scene, factor,
                   (CopPoint){cells.x + cells.width / 2, cells.y + cells.height / 2});
    cop_heatmap_view_moved(view);
}

static void on_zoom_in(GSimpleAction *action, GVariant *unused, gpointer view)
{
    zoom(view, ZOOM_STEP);
}

static void on_zoom_out(GSimpleAction *action, GVariant *unused, gpointer view)
{
    zoom(view, 1 / ZOOM_STEP);
}

static void on_show_all(GSimpleAction *action, GVariant *unused, gpointer view)
{
    cop_scene_show_all(cop_heatmap_view_get_scene(view));
    cop_heatmap_view_moved(view);
}

static void on_pan(GSimpleAction *action, GVariant *views, gpointer view)
{
    CopScene *scene = cop_heatmap_view_get_scene(view);
    double right, down;
    g_variant_get(views, "(dd)", &right, &down);
    CopRect cells = scene->layout.cells;
    cop_scene_pan(scene, (CopPoint){-right * cells.width, -down * cells.height});
    cop_heatmap_view_moved(view);
}

static void step_cut(CopHeatmapView *view, CopAxis axis, GVariant *step)
{
    CopScene *scene = cop_heatmap_view_get_scene(view);
    cop_scene_cut_into(scene, axis, scene->cuts[axis]->count + g_variant_get_int32(step));
    cop_heatmap_view_cut_changed(view, axis);
}

static void on_cut_rows(GSimpleAction *action, GVariant *step, gpointer view)
{
    step_cut(view, COP_AXIS_ROWS, step);
}

static void on_cut_columns(GSimpleAction *action, GVariant *step, gpointer view)
{
    step_cut(view, COP_AXIS_COLUMNS, step);
}

static const GActionEntry entries[] = {
    {.name = "zoom-in", .activate = on_zoom_in},
    {.name = "zoom-out", .activate = on_zoom_out},
    {.name = "show-all", .activate = on_show_all},
    {.name = "pan", .activate = on_pan, .parameter_type = "(dd)"},
    {.name = "cut-rows", .activate = on_cut_rows, .parameter_type = "i"},
    {.name = "cut-columns", .activate = on_cut_columns, .parameter_type = "i"},
};

void cop_heatmap_actions_add(GActionMap *actions, CopHeatmapView *view)
{
    g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), view);
    cop_heatmap_actions_update(actions, view);
}

void cop_heatmap_actions_update(GActionMap *actions, CopHeatmapView *view)
{
    const CopScene *scene = cop_heatmap_view_get_scene(view);
    for (gsize i = 0; i < G_N_ELEMENTS(entries); i++)
        cop_action_set_enabled(actions, entries[i].name, scene != NULL);
    cop_action_set_enabled(actions, "cut-rows", scene && scene->cuts[COP_AXIS_ROWS]);
    cop_action_set_enabled(actions, "cut-columns", scene && scene->cuts[COP_AXIS_COLUMNS]);
}
