#include "ui/gtk/views/heatmap-view.h"

#include "ui/gtk/actions.h"
#include "ui/gtk/resources.h"
#include "ui/gtk/views/canvas.h"
#include "ui/gtk/views/heatmap-pointer.h"
#include "ui/gtk/views/hover-layer.h"
#include <adwaita.h>

#define GLIDE_MILLISECONDS 160

struct _CopHeatmapView {
    GtkWidget parent_instance;
    CopCanvas *canvas;
    CopHoverLayer *hover;
    GtkPopover *menu;
    CopHeatmapPointer *pointer;
    CopEntry *entry;
    gboolean is_of_distances;
    GSignalGroup *scene_signals;
    CopPoint hovered;
    gboolean is_hovered;
    AdwAnimation *glide;
    CopSpan glide_from[COP_N_AXES], glide_to[COP_N_AXES];
};

G_DEFINE_FINAL_TYPE(CopHeatmapView, cop_heatmap_view, GTK_TYPE_WIDGET)

static void update_hover(CopHeatmapView *self)
{
    const CopScene *scene = cop_canvas_get_scene(self->canvas);
    if (scene && scene->is_interactive && self->is_hovered &&
        !gtk_widget_get_visible(GTK_WIDGET(self->menu)))
        cop_hover_layer_show(self->hover, scene, self->hovered);
    else
        cop_hover_layer_hide(self->hover);
}

void cop_heatmap_view_hover(CopHeatmapView *self, const CopPoint *point)
{
    self->is_hovered = point != NULL;
    if (point)
        self->hovered = *point;
    update_hover(self);
}

void cop_heatmap_view_moved(CopHeatmapView *self)
{
    cop_canvas_invalidate(self->canvas);
    update_hover(self);
}

static void show_spans(CopScene *scene, const CopSpan spans[COP_N_AXES])
{
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++)
        cop_scene_set_visible(scene, axis, spans[axis].from, cop_span_length(spans[axis]));
}

/* The length changes by equal factors, and the ends move with it, so what stays put stays put. */
static CopSpan blend_spans(CopSpan from, CopSpan to, double progress)
{
    double first = cop_span_length(from), last = cop_span_length(to);
    double share = progress;
    if (fabs(last / first - 1) > 1e-3)
        share = (first * pow(last / first, progress) - first) / (last - first);
    return (CopSpan){from.from + share * (to.from - from.from),
                     from.to + share * (to.to - from.to)};
}

static void on_glide(double progress, gpointer view)
{
    CopHeatmapView *self = view;
    CopScene *scene = cop_canvas_get_scene(self->canvas);
    CopSpan spans[COP_N_AXES];
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++)
        spans[axis] = progress < 1
                          ? blend_spans(self->glide_from[axis], self->glide_to[axis], progress)
                          : self->glide_to[axis];
    if (scene) {
        show_spans(scene, spans);
        cop_heatmap_view_moved(self);
    }
}

CopScene *cop_heatmap_view_begin_glide(CopHeatmapView *self)
{
    CopScene *scene = cop_canvas_get_scene(self->canvas);
    memcpy(self->glide_from, scene->request.visible, sizeof self->glide_from);
    if (adw_animation_get_state(self->glide) == ADW_ANIMATION_PLAYING)
        show_spans(scene, self->glide_to);
    return scene;
}

void cop_heatmap_view_end_glide(CopHeatmapView *self)
{
    CopScene *scene = cop_canvas_get_scene(self->canvas);
    memcpy(self->glide_to, scene->request.visible, sizeof self->glide_to);
    show_spans(scene, self->glide_from);
    adw_animation_play(self->glide);
}

void cop_heatmap_view_stop_glide(CopHeatmapView *self)
{
    adw_animation_pause(self->glide);
}

void cop_heatmap_view_show_menu(CopHeatmapView *self, GMenuModel *menu, CopPoint point)
{
    gtk_popover_menu_set_menu_model(GTK_POPOVER_MENU(self->menu), menu);
    gtk_popover_set_pointing_to(self->menu, &(GdkRectangle){(int)point.x, (int)point.y, 1, 1});
    gtk_popover_popup(self->menu);
    update_hover(self);
}

void cop_heatmap_view_show_distances(CopHeatmapView *self)
{
    self->is_of_distances = TRUE;
}

CopLiveScene *cop_heatmap_view_get_live_scene(CopHeatmapView *self)
{
    return self->entry ? cop_live_scene_of_kind(self->entry, self->is_of_distances) : NULL;
}

static void take_scene(CopHeatmapView *self)
{
    CopScene *scene =
        self->entry ? cop_live_scene_get(cop_heatmap_view_get_live_scene(self)) : NULL;
    if (scene == cop_canvas_get_scene(self->canvas))
        return;
    cop_canvas_set_scene(self->canvas, scene);
    update_hover(self);
}

void cop_heatmap_view_set_entry(CopHeatmapView *self, CopEntry *entry)
{
    if (entry == self->entry)
        return;
    cop_heatmap_view_stop_glide(self);
    cop_heatmap_pointer_reset(self->pointer);
    g_autoptr(CopEntry) earlier = self->entry;
    self->entry = entry ? g_object_ref(entry) : NULL;
    self->is_hovered = FALSE;
    g_signal_group_set_target(self->scene_signals, cop_heatmap_view_get_live_scene(self));
    take_scene(self);
}

CopEntry *cop_heatmap_view_get_entry(CopHeatmapView *self)
{
    return self->entry;
}

CopScene *cop_heatmap_view_get_scene(CopHeatmapView *self)
{
    return cop_canvas_get_scene(self->canvas);
}

static void cop_heatmap_view_dispose(GObject *object)
{
    CopHeatmapView *self = COP_HEATMAP_VIEW(object);
    if (self->canvas)
        cop_heatmap_view_set_entry(self, NULL);
    g_clear_object(&self->glide);
    g_clear_object(&self->scene_signals);
    g_clear_pointer(&self->pointer, cop_heatmap_pointer_free);
    gtk_widget_dispose_template(GTK_WIDGET(object), COP_TYPE_HEATMAP_VIEW);
    G_OBJECT_CLASS(cop_heatmap_view_parent_class)->dispose(object);
}

static void cop_heatmap_view_class_init(CopHeatmapViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_heatmap_view_dispose;
    g_signal_new("cut-changed", COP_TYPE_HEATMAP_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 2, G_TYPE_INT, G_TYPE_INT64);
    g_type_ensure(COP_TYPE_CANVAS);
    g_type_ensure(COP_TYPE_HOVER_LAYER);
    gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BIN_LAYOUT);
    gtk_widget_class_set_css_name(widget_class, "heatmap");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/heatmap-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopHeatmapView, canvas);
    gtk_widget_class_bind_template_child(widget_class, CopHeatmapView, hover);
    gtk_widget_class_bind_template_child(widget_class, CopHeatmapView, menu);
}

static void cop_heatmap_view_init(CopHeatmapView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->pointer = cop_heatmap_pointer_new(self);
    self->glide = adw_timed_animation_new(GTK_WIDGET(self), 0, 1, GLIDE_MILLISECONDS,
                                          adw_callback_animation_target_new(on_glide, self, NULL));
    self->scene_signals =
        cop_signal_group_new(COP_TYPE_LIVE_SCENE, "built", G_CALLBACK(take_scene), self);
    g_signal_group_connect_swapped(self->scene_signals, "changed",
                                   G_CALLBACK(cop_heatmap_view_moved), self);
}
