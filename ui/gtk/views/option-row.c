#include "ui/gtk/views/option-row.h"

#include "ui/gtk/views/toast.h"
#include "ui/scene/text.h"

#define KEY "option"
#define MAX_CHOICE_CHARACTERS 15

typedef struct {
    CopAppearance *appearance;
    const CopParam *param;
    GtkEditable *field;
    GtkDropDown *list;
    GPtrArray *values; /* of the list; "" for unset */
    GtkToggleButton *reverse;
    gboolean is_updating;
} Option;

static void free_option(gpointer data)
{
    Option *option = data;
    g_object_unref(option->appearance);
    g_ptr_array_unref(option->values);
    g_free(option);
}

static const char *get_value(const Option *option)
{
    const char *value =
        cop_heatmap_option(cop_appearance_get_options(option->appearance), option->param->name);
    return value ? value : "";
}

static void add_choice(Option *option, const char *value)
{
    g_autofree char *title =
        cop_text_make_printable(*value ? value : option->param->unset_title,
                                MAX_CHOICE_CHARACTERS + 2 * !!option->param->choices);
    if (option->param->choices && !g_str_equal(value, "z-score"))
        title[0] = g_ascii_toupper(title[0]);
    g_ptr_array_add(option->values, g_strdup(value));
    gtk_string_list_append(GTK_STRING_LIST(gtk_drop_down_get_model(option->list)), title);
}

static void update(GObject *row)
{
    Option *option = g_object_get_data(row, KEY);
    gboolean descends = FALSE;
    g_autofree char *value = option->reverse ? cop_sort_key_parse(get_value(option), &descends)
                                             : g_strdup(get_value(option));
    guint index = option->values->len;
    option->is_updating = TRUE;
    if (option->field && !g_str_equal(gtk_editable_get_text(option->field), value))
        gtk_editable_set_text(option->field, value);
    if (option->list &&
        !g_ptr_array_find_with_equal_func(option->values, value, g_str_equal, &index))
        add_choice(option, value);
    if (option->list)
        gtk_drop_down_set_selected(option->list, index);
    if (option->reverse) {
        gtk_toggle_button_set_active(option->reverse, descends);
        gtk_widget_set_visible(GTK_WIDGET(option->reverse), *value != '\0');
    }
    option->is_updating = FALSE;
}

static void commit(GObject *row)
{
    Option *option = g_object_get_data(row, KEY);
    if (option->is_updating)
        return;
    g_autofree char *text =
        g_strdup(option->field ? gtk_editable_get_text(option->field)
                               : option->values->pdata[gtk_drop_down_get_selected(option->list)]);
    gboolean descends = option->reverse && *text && gtk_toggle_button_get_active(option->reverse);
    g_autofree char *value = g_strconcat(option->field ? g_strstrip(text) : text,
                                         descends ? COP_DESCENDING_SUFFIX : NULL, NULL);
    if (cop_appearance_set(option->appearance, option->param->name, value, NULL))
        return;
    cop_toast(row, "“%s” takes a number, not “%s”", option->param->title, value);
    update(row);
}

static void add_control(GtkWidget *row, gpointer control, const char *signal, const char *name)
{
    gtk_widget_set_valign(control, GTK_ALIGN_CENTER);
    gtk_accessible_update_property(control, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row), control);
    g_signal_connect_object(control, signal, G_CALLBACK(commit), row, G_CONNECT_SWAPPED);
}

/* A value counts once it is whole, so that "-" on the way to "-2" is no error, and no step. */
static void add_field(GtkWidget *row, Option *option)
{
    gboolean is_number = option->param->type == COP_PARAM_REAL;
    option->field = g_object_new(GTK_TYPE_ENTRY, "placeholder-text", option->param->unset_title,
                                 "width-chars", 6, "max-width-chars", is_number ? 6 : 13, NULL);
    add_control(row, option->field, "activate", option->param->title);
    GtkEventController *focus = gtk_event_controller_focus_new();
    g_signal_connect_object(focus, "leave", G_CALLBACK(commit), row, G_CONNECT_SWAPPED);
    gtk_widget_add_controller(GTK_WIDGET(option->field), focus);
    adw_action_row_set_activatable_widget(ADW_ACTION_ROW(row), GTK_WIDGET(option->field));
}

static void add_list(GtkWidget *row, Option *option, const char *const *choices)
{
    option->list = GTK_DROP_DOWN(gtk_drop_down_new_from_strings((const char *[]){NULL}));
    if (!option->param->fallback)
        add_choice(option, "");
    for (; *choices; choices++)
        if (**choices)
            add_choice(option, *choices);
    add_control(row, option->list, "notify::selected", option->param->title);
    adw_action_row_set_activatable_widget(ADW_ACTION_ROW(row), GTK_WIDGET(option->list));
    if (!g_str_has_prefix(option->param->name, "sort-"))
        return;
    option->reverse =
        g_object_new(GTK_TYPE_TOGGLE_BUTTON, "icon-name", "view-sort-descending-symbolic",
                     "tooltip-text", "Reverse the order", NULL);
    add_control(row, option->reverse, "toggled", "Reverse the order");
}

GtkWidget *cop_option_row_new(CopAppearance *appearance, const char *name,
                              const char *const *choices)
{
    Option *option = g_new0(Option, 1);
    option->appearance = g_object_ref(appearance);
    option->param = cop_heatmap_param_find(name);
    option->values = g_ptr_array_new_with_free_func(g_free);
    GtkWidget *row =
        g_object_new(ADW_TYPE_ACTION_ROW, "title", option->param->title, "focusable", FALSE, NULL);
    g_object_set_data_full(G_OBJECT(row), KEY, option, free_option);
    if (choices || option->param->choices)
        add_list(row, option, choices ? choices : option->param->choices);
    else
        add_field(row, option);
    g_signal_connect_object(appearance, "changed", G_CALLBACK(update), row, G_CONNECT_SWAPPED);
    update(G_OBJECT(row));
    return row;
}
