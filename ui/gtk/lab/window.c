#include "ui/gtk/lab/window.h"

#include "ui/gtk/lab/communication-page.h"
#include "ui/gtk/lab/files.h"
#include "ui/gtk/lab/pages.h"
#include "ui/gtk/menus.h"
#include "ui/gtk/resources.h"
#include <stdlib.h>

#define LAB_KEY "teaching-lab"
#define LESSONS COP_RESOURCE("lessons/")

/* Lessons keep these names. */
static const struct {
    const char *name, *title;
    GType (*get_type)(void);
} pages[] = {
    {"partitioning", "Partitioning", cop_partition_page_get_type},
    {COP_COMMUNICATION_PAGE_NAME, "Communication", cop_communication_page_get_type},
    {"cuboid", "Why It Costs That", cop_cuboid_page_get_type},
    {"cost", "Cost", cop_cost_page_get_type},
    {"benchmark", "Benchmark", cop_benchmark_page_get_type},
};

struct _CopLabWindow {
    AdwApplicationWindow parent_instance;
    GtkStack *pages;
    GtkMenuButton *lessons_button, *menu_button;
    GMenu *lessons_menu;
    GPtrArray *lessons; /* the ready-made ones, in the order of their files' names */
    int last_lesson;    /* of those; -1 at first */
    GObject *main_window;
};

G_DEFINE_FINAL_TYPE(CopLabWindow, cop_lab_window, ADW_TYPE_APPLICATION_WINDOW)

CopLabPage *cop_lab_window_get_page(CopLabWindow *self)
{
    return COP_LAB_PAGE(gtk_stack_get_visible_child(self->pages));
}

const char *cop_lab_window_get_page_name(CopLabWindow *self)
{
    return gtk_stack_get_visible_child_name(self->pages);
}

CopLabPage *cop_lab_window_show_page(CopLabWindow *self, const char *name)
{
    GtkWidget *page = gtk_stack_get_child_by_name(self->pages, name);
    if (page)
        gtk_stack_set_visible_child(self->pages, page);
    return COP_LAB_PAGE(page);
}

gboolean cop_lab_window_show_lesson(CopLabWindow *self, const CopLesson *lesson, GError **error)
{
    GtkWidget *page = gtk_stack_get_child_by_name(self->pages, lesson->page);
    if (!page)
        return cop_fail(error, COP_ERROR_INPUT, "the lab has no page \"%s\"", lesson->page);
    if (!cop_lab_page_load_lesson(COP_LAB_PAGE(page), lesson, error))
        return FALSE;
    gtk_stack_set_visible_child(self->pages, page);
    gtk_widget_grab_focus(page);
    g_debug("lesson: %s", lesson->title);
    return TRUE;
}

static void show_ready_made(CopLabWindow *self, int index)
{
    g_autoptr(GError) error = NULL;
    self->last_lesson = CLAMP(index, 0, (int)self->lessons->len - 1);
    if (!cop_lab_window_show_lesson(self, self->lessons->pdata[self->last_lesson], &error))
        g_critical("%s", error->message);
}

static void on_lesson(GSimpleAction *action, GVariant *index, gpointer window)
{
    show_ready_made(window, (int)g_variant_get_uint32(index));
}

static void on_next_lesson(GSimpleAction *action, GVariant *step, gpointer window)
{
    show_ready_made(window, COP_LAB_WINDOW(window)->last_lesson + g_variant_get_int32(step));
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void read_lessons(CopLabWindow *self)
{
    g_auto(GStrv) names = g_resources_enumerate_children(LESSONS, 0, NULL);
    qsort(names, g_strv_length(names), sizeof *names, compare_names);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_strconcat(LESSONS, *name, NULL);
        g_autoptr(GBytes) text = g_resources_lookup_data(path, 0, NULL);
        g_autoptr(GError) error = NULL;
        CopLesson *lesson = cop_lesson_parse(g_bytes_get_data(text, NULL), &error);
        if (lesson)
            g_ptr_array_add(self->lessons, lesson);
        else
            g_critical("%s: %s", *name, error->message);
    }
}

static void list_lessons(CopLabWindow *self, const char *page, const char *title)
{
    g_autoptr(GMenu) menu = g_menu_new();
    for (guint i = 0; i < self->lessons->len; i++) {
        const CopLesson *lesson = self->lessons->pdata[i];
        if (g_str_equal(lesson->page, page))
            cop_menu_append_text(menu, lesson->title, "win.lesson", g_variant_new_uint32(i));
    }
    g_menu_append_submenu(self->lessons_menu, title, G_MENU_MODEL(menu));
}

static void on_show_panel(GSimpleAction *action, GVariant *state, gpointer window)
{
    g_simple_action_set_state(action, state);
    for (GtkWidget *page = gtk_widget_get_first_child(GTK_WIDGET(COP_LAB_WINDOW(window)->pages));
         page; page = gtk_widget_get_next_sibling(page))
        cop_lab_page_show_panel(COP_LAB_PAGE(page), g_variant_get_boolean(state));
}

static void on_page(GSimpleAction *action, GVariant *index, gpointer window)
{
    if (g_variant_get_uint32(index) < G_N_ELEMENTS(pages))
        gtk_widget_grab_focus(
            GTK_WIDGET(cop_lab_window_show_page(window, pages[g_variant_get_uint32(index)].name)));
}

static void add_actions(CopLabWindow *self)
{
    /* Those that the main window has too take their keys from the application. */
    static const GActionEntry entries[] = {
        {.name = "lesson", .activate = on_lesson, .parameter_type = "u"},
        {.name = "next-lesson", .activate = on_next_lesson, .parameter_type = "i"},
        {.name = "lab-page", .activate = on_page, .parameter_type = "u"},
        {.name = "show-sidebar", .state = "true", .change_state = on_show_panel},
    };
    g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
    g_autoptr(GPropertyAction) fill = g_property_action_new("fullscreen", self, "fullscreened");
    g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(fill));
    cop_lab_add_file_actions(self);
}

static void add_shortcuts_window(CopLabWindow *self)
{
    g_autoptr(GtkBuilder) builder =
        gtk_builder_new_from_resource(COP_RESOURCE("ui/lab-shortcuts.ui"));
    gtk_application_window_set_help_overlay(
        GTK_APPLICATION_WINDOW(self),
        GTK_SHORTCUTS_WINDOW(gtk_builder_get_object(builder, "shortcuts")));
}

static CopLabWindow *create(GtkWindow *main_window, CopSession *session)
{
    CopLabWindow *self = g_object_new(COP_TYPE_LAB_WINDOW, "application",
                                      gtk_window_get_application(main_window), NULL);
    read_lessons(self);
    for (gsize i = 0; i < G_N_ELEMENTS(pages); i++) {
        gtk_stack_add_titled(self->pages,
                             GTK_WIDGET(cop_lab_page_new(pages[i].get_type(), session)),
                             pages[i].name, pages[i].title);
        list_lessons(self, pages[i].name, pages[i].title);
    }
    add_actions(self);
    add_shortcuts_window(self);
    gtk_popover_set_has_arrow(gtk_menu_button_get_popover(self->lessons_button), FALSE);
    gtk_popover_set_has_arrow(gtk_menu_button_get_popover(self->menu_button), FALSE);
    cop_window_keep_focus_after_menus(GTK_WINDOW(self));
    gtk_widget_grab_focus(GTK_WIDGET(cop_lab_window_get_page(self)));

    g_set_weak_pointer(&self->main_window, G_OBJECT(main_window));
    g_object_set_data(self->main_window, LAB_KEY, self);
    g_signal_connect_object(main_window, "unrealize", G_CALLBACK(gtk_window_destroy), self,
                            G_CONNECT_SWAPPED);
    return self;
}

CopLabWindow *cop_lab_window_present(GtkWindow *main_window, CopSession *session)
{
    CopLabWindow *self = g_object_get_data(G_OBJECT(main_window), LAB_KEY);
    if (!self)
        self = create(main_window, session);
    gtk_window_present(GTK_WINDOW(self));
    return self;
}

/* Disposal may come much later, if a file is still being written. */
static void cop_lab_window_unrealize(GtkWidget *widget)
{
    CopLabWindow *self = COP_LAB_WINDOW(widget);
    if (self->main_window)
        g_object_set_data(self->main_window, LAB_KEY, NULL);
    g_clear_weak_pointer(&self->main_window);
    g_action_map_remove_action(G_ACTION_MAP(self), "fullscreen"); /* it owns the window */
    GTK_WIDGET_CLASS(cop_lab_window_parent_class)->unrealize(widget);
}

static void cop_lab_window_finalize(GObject *object)
{
    g_ptr_array_unref(COP_LAB_WINDOW(object)->lessons);
    G_OBJECT_CLASS(cop_lab_window_parent_class)->finalize(object);
}

static void cop_lab_window_class_init(CopLabWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = cop_lab_window_finalize;
    widget_class->unrealize = cop_lab_window_unrealize;
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/lab-window.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopLabWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, CopLabWindow, lessons_button);
    gtk_widget_class_bind_template_child(widget_class, CopLabWindow, menu_button);
    gtk_widget_class_bind_template_child(widget_class, CopLabWindow, lessons_menu);
}

static void cop_lab_window_init(CopLabWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->last_lesson = -1;
    self->lessons = g_ptr_array_new_with_free_func((GDestroyNotify)cop_lesson_free);
}
