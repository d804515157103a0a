#include "ui/gtk/views/hover-layer.h"

#include "ui/gtk/resources.h"
#include "ui/scene/hit-text.h"

#define CARD_OFFSET 18
#define MIN_MARK_SIZE 3

struct _CopHoverLayer {
    GtkWidget parent_instance;
    GtkWidget *card;
    GtkLabel *value, *row_name, *row_details, *column_name, *column_details;
    CopPoint pointer;
    CopRect mark;
};

G_DEFINE_FINAL_TYPE(CopHoverLayer, cop_hover_layer, GTK_TYPE_WIDGET)

static void set_text(GtkLabel *label, const char *text)
{
    gtk_label_set_text(label, text ? text : "");
    gtk_widget_set_visible(GTK_WIDGET(label), text && *text);
}

static void describe_axis(const CopScene *scene, const CopHit *hit, CopAxis axis,
                          GtkLabel *name_label, GtkLabel *details_label)
{
    g_autofree char *name = cop_hit_describe_name(hit, scene, axis);
    g_autofree char *details = cop_hit_describe_details(hit, scene, axis);
    set_text(name_label, name);
    set_text(details_label, details);
}

/* A hit beside the cells takes in all of the other axis, and a branch its part of the tree. */
static CopSpan span_of_hit(const CopScene *scene, const CopHit *hit, CopAxis axis)
{
    double position = (double)hit->positions[axis];
    if (position < 0) {
        CopSpan whole = scene->layout.rulers[axis].points;
        if (hit->kind == COP_HIT_TREE) {
            double height = cop_scene_get_tree(scene, hit->axis)->nodes[hit->node].ceiling;
            whole.from = round(cop_scene_height_to_point(scene, hit->axis, height)) - MIN_MARK_SIZE;
        }
        return whole;
    }
    CopSpan positions =
        axis == hit->axis ? cop_hit_get_span(hit, scene) : (CopSpan){position, position + 1};
    CopSpan span = cop_blocks_to_points(&scene->layout.blocks[axis], positions.from, positions.to);
    double growth = MAX(MIN_MARK_SIZE - cop_span_length(span), 0) / 2;
    return (CopSpan){round(span.from - growth), round(span.to + growth)};
}

void cop_hover_layer_show(CopHoverLayer *self, const CopScene *scene, CopPoint pointer)
{
    CopHit hit = cop_scene_hit(scene, pointer);
    if (hit.kind == COP_HIT_NOTHING || hit.kind == COP_HIT_CUT_LINE || hit.kind == COP_HIT_LEGEND ||
        hit.kind == COP_HIT_OVERVIEW) {
        cop_hover_layer_hide(self);
        return;
    }
    g_autofree char *value = cop_hit_describe_value(&hit, scene);
    set_text(self->value, value);
    describe_axis(scene, &hit, COP_AXIS_ROWS, self->row_name, self->row_details);
    describe_axis(scene, &hit, COP_AXIS_COLUMNS, self->column_name, self->column_details);
    g_debug("hover: %s | %s | %s", gtk_label_get_text(self->row_name),
            gtk_label_get_text(self->column_name), gtk_label_get_text(self->value));

    self->pointer = pointer;
    self->mark = cop_rect_on_axis(COP_AXIS_ROWS, span_of_hit(scene, &hit, COP_AXIS_ROWS),
                                  span_of_hit(scene, &hit, COP_AXIS_COLUMNS));
    gtk_widget_set_child_visible(self->card, TRUE);
    gtk_widget_queue_allocate(GTK_WIDGET(self));
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void cop_hover_layer_hide(CopHoverLayer *self)
{
    if (!gtk_widget_get_child_visible(self->card))
        return;
    gtk_widget_set_child_visible(self->card, FALSE);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* After the pointer if the card fits there, else before it. */
static int place_card(double pointer, int size, int room)
{
    int after = (int)pointer + CARD_OFFSET;
    return after + size <= room ? after : MAX((int)pointer - CARD_OFFSET - size, 0);
}

static void cop_hover_layer_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    CopHoverLayer *self = COP_HOVER_LAYER(widget);
    GtkRequisition size;
    gtk_widget_get_preferred_size(self->card, NULL, &size);
    GtkAllocation place = {place_card(self->pointer.x, size.width, width),
                           place_card(self->pointer.y, size.height, height), size.width,
                           size.height};
    gtk_widget_size_allocate(self->card, &place, -1);
}

static void append_frame(GtkSnapshot *snapshot, CopRect rect, float outset, GdkRGBA colour)
{
    graphene_rect_t bounds =
        GRAPHENE_RECT_INIT((float)rect.x, (float)rect.y, (float)rect.width, (float)rect.height);
    GskRoundedRect outline;
    gsk_rounded_rect_init_from_rect(&outline, graphene_rect_inset(&bounds, -outset, -outset), 0);
    gtk_snapshot_append_border(snapshot, &outline, (float[]){1, 1, 1, 1},
                               (GdkRGBA[]){colour, colour, colour, colour});
}

static void cop_hover_layer_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    CopHoverLayer *self = COP_HOVER_LAYER(widget);
    if (!gtk_widget_get_child_visible(self->card))
        return;
    /* Black inside white shows on every colour of a map. */
    append_frame(snapshot, self->mark, 1, (GdkRGBA){0, 0, 0, 1});
    append_frame(snapshot, self->mark, 2, (GdkRGBA){1, 1, 1, 1});
    gtk_widget_snapshot_child(widget, self->card, snapshot);
}

static void cop_hover_layer_dispose(GObject *object)
{
    gtk_widget_dispose_template(GTK_WIDGET(object), COP_TYPE_HOVER_LAYER);
    G_OBJECT_CLASS(cop_hover_layer_parent_class)->dispose(object);
}

static void cop_hover_layer_class_init(CopHoverLayerClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_hover_layer_dispose;
    widget_class->size_allocate = cop_hover_layer_size_allocate;
    widget_class->snapshot = cop_hover_layer_snapshot;
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/hover-layer.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopHoverLayer, card);
    gtk_widget_class_bind_template_child(widget_class, CopHoverLayer, value);
    gtk_widget_class_bind_template_child(widget_class, CopHoverLayer, row_name);
    gtk_widget_class_bind_template_child(widget_class, CopHoverLayer, row_details);
    gtk_widget_class_bind_template_child(widget_class, CopHoverLayer, column_name);
    gtk_widget_class_bind_template_child(widget_class, CopHoverLayer, column_details);
}

static void cop_hover_layer_init(CopHoverLayer *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_widget_set_child_visible(self->card, FALSE);
}
