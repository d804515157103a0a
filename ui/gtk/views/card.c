#include "ui/gtk/views/card.h"

#define DISTANCE 16

struct _CopCard {
    GtkWidget parent_instance;
    GtkWidget *label;
    graphene_point_t pointer;
};

G_DEFINE_FINAL_TYPE(CopCard, cop_card, GTK_TYPE_WIDGET)

gboolean cop_card_move(CopCard *self, GtkWidget *widget, CopPoint point)
{
    graphene_point_t pointer;
    if (!gtk_widget_compute_point(widget, GTK_WIDGET(self),
                                  &GRAPHENE_POINT_INIT((float)point.x, (float)point.y), &pointer) ||
        graphene_point_equal(&pointer, &self->pointer))
        return FALSE;
    self->pointer = pointer;
    gtk_widget_queue_allocate(GTK_WIDGET(self));
    return TRUE;
}

void cop_card_show(CopCard *self, const char *text)
{
    gtk_widget_set_visible(self->label, text != NULL);
    if (!text)
        return;
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
    PangoAttribute *bold = pango_attr_weight_new(PANGO_WEIGHT_BOLD);
    bold->end_index = strcspn(text, "\n");
    pango_attr_list_insert(attributes, bold);
    gtk_label_set_text(GTK_LABEL(self->label), text);
    gtk_label_set_attributes(GTK_LABEL(self->label), attributes);
    g_autofree char *line = g_strdelimit(g_strdup(text), "\n", '|');
    g_debug("card: %s", line);
}

void cop_card_hide(CopCard *self)
{
    cop_card_show(self, NULL);
}

static int place(float pointer, int size, int room)
{
    int after = (int)pointer + DISTANCE;
    return after + size <= room ? after : MAX((int)pointer - DISTANCE - size, 0);
}

static void cop_card_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    CopCard *self = COP_CARD(widget);
    if (!gtk_widget_get_visible(self->label))
        return;
    GtkRequisition size;
    gtk_widget_get_preferred_size(self->label, NULL, &size);
    GtkAllocation box = {place(self->pointer.x, size.width, width),
                         place(self->pointer.y, size.height, height), size.width, size.height};
    gtk_widget_size_allocate(self->label, &box, -1);
}

static void cop_card_dispose(GObject *object)
{
    g_clear_pointer(&COP_CARD(object)->label, gtk_widget_unparent);
    G_OBJECT_CLASS(cop_card_parent_class)->dispose(object);
}

static void cop_card_class_init(CopCardClass *class)
{
    G_OBJECT_CLASS(class)->dispose = cop_card_dispose;
    GTK_WIDGET_CLASS(class)->size_allocate = cop_card_size_allocate;
}

static void cop_card_init(CopCard *self)
{
    self->label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                               "max-width-chars", 44, "visible", FALSE, NULL);
    gtk_widget_add_css_class(self->label, "hover-card");
    gtk_widget_set_parent(self->label, GTK_WIDGET(self));
    gtk_widget_set_can_target(GTK_WIDGET(self), FALSE);
}
