#include "ui/gtk/inspector.h"

#include "app/session/describe.h"
#include "core/memory.h"
#include "core/operation.h"
#include "ui/gtk/actions.h"
#include "ui/gtk/param-form.h"
#include "ui/gtk/resources.h"

struct _CopInspector {
    AdwBin parent_instance;
    GtkStack *pages;
    GtkWidget *run_page, *input_page;
    GtkBox *run_forms, *input_forms;
    GtkDropDown *operation_chooser;
    const CopOperation **operations;
    GtkLabel *run_note, *input_note;
    GtkWidget *run_button, *read_button;
    CopSession *session;
    GActionMap *actions;
    CopEntryState data_state; /* as it was last seen */
};

G_DEFINE_FINAL_TYPE(CopInspector, cop_inspector, ADW_TYPE_BIN)

static const char *find_problem(GtkBox *forms)
{
    const char *problem = NULL;
    for (GtkWidget *form = gtk_widget_get_first_child(GTK_WIDGET(forms)); form && !problem;
         form = gtk_widget_get_next_sibling(form))
        problem = cop_param_form_get_problem(COP_PARAM_FORM(form));
    return problem;
}

static void show_note(GtkLabel *label, const char *text, gboolean is_problem)
{
    gtk_label_set_text(label, text ? text : "");
    gtk_widget_set_visible(GTK_WIDGET(label), text != NULL);
    gtk_widget_set_css_classes(
        GTK_WIDGET(label), (const char *[]){"caption", is_problem ? "error" : "dim-label", NULL});
}

static void update_run_page(CopInspector *self)
{
    g_autofree char *note = g_strdup(find_problem(self->run_forms));
    g_autoptr(GError) error = NULL;
    guint64 bytes = 0;
    gboolean can_run = !note && cop_session_estimate(self->session, &bytes, &error);
    if (can_run) {
        g_autofree char *size = cop_format_bytes((double)bytes);
        note = g_strdup_printf("Needs up to %s of memory", size);
    } else if (error && cop_session_get_matrix(self->session)) {
        note = cop_describe_message(error->message,
                                    cop_draft_get_values(cop_session_get_run_draft(self->session)));
    }
    show_note(self->run_note, note, !can_run);
    cop_action_set_enabled(self->actions, "run", can_run);
}

static void update_input_page(CopInspector *self)
{
    const char *problem = find_problem(self->input_forms);
    show_note(self->input_note, problem, TRUE);
    cop_action_set_enabled(self->actions, "read-again",
                           !problem && cop_session_get_data(self->session));
}

/* A file that is refused brings its options forward; one that is read brings the next step. */
static void on_session_changed(CopInspector *self)
{
    CopEntry *data = cop_session_get_data(self->session);
    CopEntryState state = data ? cop_entry_get_state(data) : COP_ENTRY_WAITING;
    if (state != self->data_state && state != COP_ENTRY_RUNNING) {
        gboolean is_unread = state == COP_ENTRY_FAILED || state == COP_ENTRY_CANCELLED;
        gtk_stack_set_visible_child(self->pages, is_unread ? self->input_page : self->run_page);
    }
    self->data_state = state;
    update_run_page(self);
    update_input_page(self);
}

/* Enter in a field presses the button below it. */
static void choose_default_button(CopInspector *self)
{
    GtkRoot *window = gtk_widget_get_root(GTK_WIDGET(self));
    gboolean is_input = gtk_stack_get_visible_child(self->pages) == self->input_page;
    if (window)
        gtk_window_set_default_widget(GTK_WINDOW(window),
                                      is_input ? self->read_button : self->run_button);
}

static void on_run(GSimpleAction *action, GVariant *unused, gpointer inspector)
{
    cop_session_run(COP_INSPECTOR(inspector)->session);
}

static void on_read_again(GSimpleAction *action, GVariant *unused, gpointer inspector)
{
    cop_session_read_again(COP_INSPECTOR(inspector)->session);
}

static void add_form(CopInspector *self, GtkBox *forms, CopParamForm *form)
{
    gtk_box_append(forms, GTK_WIDGET(form));
    g_signal_connect_swapped(form, "changed", G_CALLBACK(on_session_changed), self);
}

static void on_operation_chosen(CopInspector *self)
{
    guint index = gtk_drop_down_get_selected(self->operation_chooser);
    cop_session_set_operation(self->session, self->operations[index]->name);
}

/* The operation's form is the first. */
static void show_operation(CopInspector *self)
{
    CopDraft *run = cop_session_get_run_draft(self->session);
    const CopOperation *operation = cop_job_get_operation(cop_draft_get_values(run));
    GtkWidget *earlier = gtk_widget_get_first_child(GTK_WIDGET(self->run_forms));
    if (earlier)
        gtk_box_remove(self->run_forms, earlier);
    CopParamForm *form = cop_param_form_new(run, COP_SECTION_OPERATION, "", TRUE);
    add_form(self, self->run_forms, form);
    gtk_box_reorder_child_after(self->run_forms, GTK_WIDGET(form), NULL);
    for (guint i = 0; self->operations[i]; i++)
        if (self->operations[i] == operation)
            gtk_drop_down_set_selected(self->operation_chooser, i);
}

static void offer_operations(CopInspector *self)
{
    g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
    self->operations = cop_session_list_operations();
    for (const CopOperation **operation = self->operations; *operation; operation++)
        gtk_string_list_append(titles, (*operation)->title);
    gtk_drop_down_set_model(self->operation_chooser, G_LIST_MODEL(titles));
    show_operation(self);
    g_signal_connect_swapped(self->operation_chooser, "notify::selected",
                             G_CALLBACK(on_operation_chosen), self);
    g_signal_connect_object(cop_session_get_run_draft(self->session), "operation-changed",
                            G_CALLBACK(show_operation), self, G_CONNECT_SWAPPED);
}

void cop_inspector_bind(CopInspector *self, CopSession *session, GActionMap *actions)
{
    static const GActionEntry entries[] = {
        {.name = "run", .activate = on_run},
        {.name = "read-again", .activate = on_read_again},
    };
    self->session = g_object_ref(session);
    self->actions = actions;
    g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), self);

    CopDraft *run = cop_session_get_run_draft(session);
    CopDraft *input = cop_session_get_input_draft(session);
    offer_operations(self);
    add_form(self, self->run_forms,
             cop_param_form_new(run, COP_SECTION_PREPARE, "Preparation", TRUE));
    add_form(self, self->run_forms, cop_param_form_new(run, COP_SECTION_RUN, "Limits", FALSE));
    add_form(self, self->input_forms,
             cop_param_form_new(input, COP_SECTION_INPUT, "How the file is read", FALSE));

    g_signal_connect_object(session, "changed", G_CALLBACK(on_session_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(run, "changed", G_CALLBACK(update_run_page), self, G_CONNECT_SWAPPED);
    on_session_changed(self);
    choose_default_button(self);
}

static void cop_inspector_dispose(GObject *object)
{
    CopInspector *self = COP_INSPECTOR(object);
    g_clear_object(&self->session);
    g_clear_pointer(&self->operations, g_free);
    G_OBJECT_CLASS(cop_inspector_parent_class)->dispose(object);
}

static void cop_inspector_class_init(CopInspectorClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_inspector_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/inspector.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopInspector, pages);
    gtk_widget_class_bind_template_child(widget_class, CopInspector, operation_chooser);
    gtk_widget_class_bind_template_child(widget_class, CopInspector, run_page);
    gtk_widget_class_bind_template_child(widget_class, CopInspector, input_page);
    gtk_widget_class_bind_template_child(widget_class, CopInspector, run_forms);
    gtk_widget_class_bind_template_child(widget_class, CopInspector, input_forms);
    gtk_widget_class_bind_template_child(widget_class, CopInspector, run_note);
    gtk_widget_class_bind_template_child(widget_class, CopInspector, input_note);
    gtk_widget_class_bind_template_child(widget_class, CopInspector, run_button);
    gtk_widget_class_bind_template_child(widget_class, CopInspector, read_button);
    gtk_widget_class_bind_template_callback(widget_class, choose_default_button);
}

static void cop_inspector_init(CopInspector *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
