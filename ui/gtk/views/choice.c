#include "ui/gtk/views/choice.h"

#include "ui/scene/text.h"

#define SEARCHED_FROM 16
#define MOST_CHARACTERS 60
#define BUTTON_CHARACTERS 14

G_DECLARE_FINAL_TYPE(CopItems, cop_items, COP, ITEMS, GObject)

struct _CopItems {
    GObject parent_instance;
    guint count;
    CopItemFunc get_text;
    gpointer data;
    GDestroyNotify free_data;
    GHashTable *made; /* an index -> its item, since a list tells items apart by their address */
};

static void list_init(GListModelInterface *interface);

G_DEFINE_FINAL_TYPE_WITH_CODE(CopItems, cop_items, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_init))

static GType get_item_type(GListModel *list)
{
    return GTK_TYPE_STRING_OBJECT;
}

static guint count_items(GListModel *list)
{
    return COP_ITEMS(list)->count;
}

static gpointer get_item(GListModel *list, guint index)
{
    CopItems *self = COP_ITEMS(list);
    if (index >= self->count)
        return NULL;
    if (!g_hash_table_contains(self->made, GUINT_TO_POINTER(index))) {
        g_autofree char *text = self->get_text(index, self->data);
        g_autofree char *printable = cop_text_make_printable(text, MOST_CHARACTERS);
        g_hash_table_insert(self->made, GUINT_TO_POINTER(index), gtk_string_object_new(printable));
    }
    return g_object_ref(g_hash_table_lookup(self->made, GUINT_TO_POINTER(index)));
}

static void list_init(GListModelInterface *interface)
{
    interface->get_item_type = get_item_type;
    interface->get_n_items = count_items;
    interface->get_item = get_item;
}

static void cop_items_finalize(GObject *object)
{
    CopItems *self = COP_ITEMS(object);
    self->free_data(self->data);
    g_hash_table_unref(self->made);
    G_OBJECT_CLASS(cop_items_parent_class)->finalize(object);
}

static void cop_items_class_init(CopItemsClass *class)
{
    G_OBJECT_CLASS(class)->finalize = cop_items_finalize;
}

static void cop_items_init(CopItems *self)
{
    self->made = g_hash_table_new_full(NULL, NULL, NULL, g_object_unref);
}

struct _CopChoice {
    AdwBin parent_instance;
    GtkDropDown *drop_down;
    gboolean is_setting;
};

static guint chosen_signal;

G_DEFINE_FINAL_TYPE(CopChoice, cop_choice, ADW_TYPE_BIN)

void cop_choice_set_items(CopChoice *self, guint count, CopItemFunc get_text, gpointer data,
                          GDestroyNotify free_data)
{
    g_autoptr(CopItems) items = g_object_new(cop_items_get_type(), NULL);
    items->count = count;
    items->get_text = get_text;
    items->data = data;
    items->free_data = free_data;
    self->is_setting = TRUE;
    gtk_drop_down_set_model(self->drop_down, G_LIST_MODEL(items));
    self->is_setting = FALSE;
    gtk_drop_down_set_enable_search(self->drop_down, count >= SEARCHED_FROM);
    gtk_widget_set_sensitive(GTK_WIDGET(self), count > 0);
}

static char *get_listed_text(guint index, gpointer texts)
{
    return g_strdup(((GPtrArray *)texts)->pdata[index]);
}

void cop_choice_set_texts(CopChoice *self, GPtrArray *texts)
{
    cop_choice_set_items(self, texts->len, get_listed_text, texts,
                         (GDestroyNotify)g_ptr_array_unref);
}

guint cop_choice_get(CopChoice *self)
{
    return gtk_drop_down_get_selected(self->drop_down);
}

void cop_choice_set(CopChoice *self, guint index)
{
    self->is_setting = TRUE;
    gtk_drop_down_set_selected(self->drop_down, index);
    self->is_setting = FALSE;
}

static void on_selected(CopChoice *self)
{
    if (!self->is_setting && cop_choice_get(self) != GTK_INVALID_LIST_POSITION)
        g_signal_emit(self, chosen_signal, 0);
}

static void set_up_label(GtkListItemFactory *factory, GtkListItem *item, gpointer characters)
{
    gtk_list_item_set_child(item, g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, NULL));
}

static void bind_label(GtkListItemFactory *factory, GtkListItem *item, gpointer characters)
{
    g_autofree char *text = cop_text_make_printable(
        gtk_string_object_get_string(gtk_list_item_get_item(item)), GPOINTER_TO_INT(characters));
    gtk_label_set_text(GTK_LABEL(gtk_list_item_get_child(item)), text);
}

static GtkListItemFactory *create_factory(int characters)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_signal_connect(factory, "setup", G_CALLBACK(set_up_label), NULL);
    g_signal_connect(factory, "bind", G_CALLBACK(bind_label), GINT_TO_POINTER(characters));
    return factory;
}

static gboolean cop_choice_mnemonic_activate(GtkWidget *widget, gboolean is_shared)
{
    return gtk_widget_mnemonic_activate(GTK_WIDGET(COP_CHOICE(widget)->drop_down), is_shared);
}

/* The drop-down list takes the focus, so it needs the name. */
static void cop_choice_map(GtkWidget *widget)
{
    gtk_accessible_update_property(GTK_ACCESSIBLE(COP_CHOICE(widget)->drop_down),
                                   GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   gtk_widget_get_tooltip_text(widget), -1);
    GTK_WIDGET_CLASS(cop_choice_parent_class)->map(widget);
}

static void cop_choice_class_init(CopChoiceClass *class)
{
    GTK_WIDGET_CLASS(class)->mnemonic_activate = cop_choice_mnemonic_activate;
    GTK_WIDGET_CLASS(class)->map = cop_choice_map;
    chosen_signal = g_signal_new("chosen", COP_TYPE_CHOICE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void cop_choice_init(CopChoice *self)
{
    g_autoptr(GtkListItemFactory) for_button = create_factory(BUTTON_CHARACTERS);
    g_autoptr(GtkListItemFactory) for_list = create_factory(MOST_CHARACTERS + 1);
    self->drop_down = GTK_DROP_DOWN(gtk_drop_down_new(
        NULL, gtk_property_expression_new(GTK_TYPE_STRING_OBJECT, NULL, "string")));
    gtk_drop_down_set_factory(self->drop_down, for_button);
    gtk_drop_down_set_list_factory(self->drop_down, for_list);
    g_signal_connect_swapped(self->drop_down, "notify::selected", G_CALLBACK(on_selected), self);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->drop_down));
}
