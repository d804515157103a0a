#include "ui/gtk/inspector.h"

#include "app/session/describe.h"
#include "app/session/steps.h"
#include "core/operation.h"
#include "core/result.h"
#include "ui/gtk/actions.h"
#include "ui/gtk/param-form.h"
#include "ui/gtk/resources.h"
#include "ui/gtk/step-list.h"
#include "ui/gtk/views/appearance-form.h"

struct _CopInspector {
    AdwBin parent_instance;
    GtkStack *pages;
    GtkStackPage *prepare_page;
    GtkLabel *reading, *note;
    CopStepList *steps;
    CopAppearanceForm *appearance_form;
    GtkDropDown *operation_chooser;
    GtkBox *forms;
    GtkWidget *run_button;
    const CopOperation **operations;
    CopSession *session;
    GActionMap *actions;
    gboolean has_chosen_page; /* for this data set */
};

G_DEFINE_FINAL_TYPE(CopInspector, cop_inspector, ADW_TYPE_BIN)

static const char *find_problem(CopInspector *self)
{
    const char *problem = cop_step_list_get_problem(self->steps);
    for (GtkWidget *form = gtk_widget_get_first_child(GTK_WIDGET(self->forms)); form && !problem;
         form = gtk_widget_get_next_sibling(form))
        problem = cop_param_form_get_problem(COP_PARAM_FORM(form));
    return problem;
}

static void update(CopInspector *self)
{
    g_autofree char *note = g_strdup(find_problem(self));
    gboolean can_run = FALSE;
    if (!note && cop_session_get_matrix(self->session))
        note = cop_session_describe_need(self->session, &can_run);
    gtk_label_set_text(self->note, note ? note : "");
    gtk_widget_set_visible(GTK_WIDGET(self->note), note != NULL);
    gtk_widget_set_css_classes(GTK_WIDGET(self->note),
                               (const char *[]){"caption", can_run ? "dim-label" : "error", NULL});
    cop_action_set_enabled(self->actions, "run", can_run);
    gboolean is_remote = cop_targets_get_host(cop_session_get_targets(self->session)) != NULL;
    gtk_button_set_label(GTK_BUTTON(self->run_button), is_remote ? "_Run on the Host…" : "_Run");

    int steps = cop_step_list_count(self->steps);
    g_autofree char *title = steps > 0 ? g_strdup_printf("_Prepare (%d)", steps) : NULL;
    gtk_stack_page_set_title(self->prepare_page, title ? title : "_Prepare");
}

static void describe_reading(CopInspector *self)
{
    CopEntry *data = cop_session_get_data(self->session);
    CopEntry *subset = data ? cop_entry_get_subset(cop_session_get_selected(self->session)) : NULL;
    g_autofree char *text = data ? cop_describe_reading(subset ? subset : data) : NULL;
    gtk_label_set_text(self->reading, text ? text : "");
}

/* The operation's form is the first. */
static void suggest_classes(CopInspector *self)
{
    GtkWidget *form = gtk_widget_get_first_child(GTK_WIDGET(self->forms));
    CopParamRow *row = cop_param_form_get_row(COP_PARAM_FORM(form), "target");
    const CopMatrix *matrix = cop_session_get_matrix(self->session);
    g_auto(GStrv) values =
        row && matrix ? cop_step_suggest_values(cop_param_row_get_param(row), matrix) : NULL;
    if (row)
        cop_param_editor_set_suggestions(cop_param_row_get_editor(row),
                                         (const char *const *)values);
}

/* A proposal must be seen before the first run; with none, the method comes first. */
static void on_session_changed(CopInspector *self)
{
    if (!cop_session_get_data(self->session)) {
        self->has_chosen_page = FALSE;
    } else if (!self->has_chosen_page && cop_session_get_matrix(self->session)) {
        self->has_chosen_page = TRUE;
        gtk_stack_set_visible_child_name(
            self->pages, cop_session_get_proposal(self->session) ? "prepare" : "run");
    }
    describe_reading(self);
    suggest_classes(self);
    update(self);
}

static void on_run(GSimpleAction *action, GVariant *unused, gpointer inspector)
{
    cop_session_run(COP_INSPECTOR(inspector)->session);
}

static void add_form(CopInspector *self, CopParamForm *form)
{
    gtk_box_append(self->forms, GTK_WIDGET(form));
    g_signal_connect_swapped(form, "changed", G_CALLBACK(update), self);
}

static void on_operation_chosen(CopInspector *self)
{
    guint index = gtk_drop_down_get_selected(self->operation_chooser);
    cop_session_set_operation(self->session, self->operations[index]->name);
}

static gboolean is_advanced(const CopParam *param)
{
    return param->advanced;
}

static void show_operation(CopInspector *self)
{
    CopDraft *run = cop_session_get_run_draft(self->session);
    const CopOperation *operation = cop_job_get_operation(cop_draft_get_values(run));
    GtkWidget *earlier = gtk_widget_get_first_child(GTK_WIDGET(self->forms));
    if (earlier)
        gtk_box_remove(self->forms, earlier);
    CopParamForm *form = cop_param_form_new(run, COP_SECTION_OPERATION, "", is_advanced);
    add_form(self, form);
    gtk_box_reorder_child_after(self->forms, GTK_WIDGET(form), NULL);
    suggest_classes(self);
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

static void on_show_appearance(GSimpleAction *action, GVariant *unused, gpointer inspector)
{
    gtk_widget_set_visible(inspector, TRUE);
    gtk_stack_set_visible_child_name(COP_INSPECTOR(inspector)->pages, "look");
}

void cop_inspector_bind(CopInspector *self, CopSession *session, GActionMap *actions)
{
    static const GActionEntry entries[] = {
        {.name = "run", .activate = on_run},
        {.name = "show-appearance", .activate = on_show_appearance},
    };
    self->session = g_object_ref(session);
    self->actions = g_object_ref(actions);
    g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), self);

    CopDraft *run = cop_session_get_run_draft(session);
    cop_step_list_bind(self->steps, session);
    cop_appearance_form_bind(self->appearance_form, session);
    offer_operations(self);
    add_form(self, cop_param_form_new(run, COP_SECTION_RUN, "How it runs", NULL));

    g_signal_connect_object(session, "changed", G_CALLBACK(on_session_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(run, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    on_session_changed(self);
}

/* Enter in a field presses Run. GTK drops a default widget that is hidden, at the next frame;
 * changing it calls that off. */
static void cop_inspector_map(GtkWidget *widget)
{
    GtkWindow *window = GTK_WINDOW(gtk_widget_get_root(widget));
    GTK_WIDGET_CLASS(cop_inspector_parent_class)->map(widget);
    gtk_window_set_default_widget(window, NULL);
    gtk_window_set_default_widget(window, COP_INSPECTOR(widget)->run_button);
}

static void cop_inspector_dispose(GObject *object)
{
    CopInspector *self = COP_INSPECTOR(object);
    g_clear_object(&self->actions);
    g_clear_object(&self->session);
    g_clear_pointer(&self->operations, g_free);
    G_OBJECT_CLASS(cop_inspector_parent_class)->dispose(object);
}

static void cop_inspector_class_init(CopInspectorClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_inspector_dispose;
    widget_class->map = cop_inspector_map;
    g_type_ensure(COP_TYPE_APPEARANCE_FORM);
    g_type_ensure(COP_TYPE_STEP_LIST);
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/inspector.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopInspector, pages);
    gtk_widget_class_bind_template_child(widget_class, CopInspector, prepare_page);
    gtk_widget_class_bind_template_child(widget_class, CopInspector, reading);
    gtk_widget_class_bind_template_child(widget_class, CopInspector, note);
    gtk_widget_class_bind_template_child(widget_class, CopInspector, steps);
    gtk_widget_class_bind_template_child(widget_class, CopInspector, appearance_form);
    gtk_widget_class_bind_template_child(widget_class, CopInspector, operation_chooser);
    gtk_widget_class_bind_template_child(widget_class, CopInspector, forms);
    gtk_widget_class_bind_template_child(widget_class, CopInspector, run_button);
    gtk_widget_class_bind_template_callback(widget_class, update);
}

static void cop_inspector_init(CopInspector *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
