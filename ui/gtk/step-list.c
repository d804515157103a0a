#include "ui/gtk/step-list.h"

#include "app/session/steps.h"
#include "data/matrix.h"
#include "data/volume.h"
#include "ui/gtk/menus.h"
#include "ui/gtk/param-row.h"
#include "ui/gtk/resources.h"

struct _CopStepList {
    AdwBin parent_instance;
    GtkWidget *proposal, *use_button;
    GtkLabel *reason;
    GtkListBox *list;
    GtkMenuButton *add_button;
    GPtrArray *rows; /* CopParamRow for every step, on or off; the list owns them */
    CopSession *session;
    CopEntry *entry; /* the selected one, when the rows were last reset; only for comparing */
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(CopStepList, cop_step_list, ADW_TYPE_BIN)

static gboolean is_offered(CopStepList *self, const CopParam *param)
{
    if (!cop_step_cleans_images(param))
        return TRUE;
    const CopMatrix *matrix = cop_session_get_matrix(self->session);
    const CopJob *input = cop_draft_get_values(cop_session_get_input_draft(self->session));
    return matrix && cop_names_get_volume(cop_matrix_get_names(matrix, COP_AXIS_ROWS)) &&
           cop_session_can_read_again(self->session) && cop_job_param_applies(input, param) &&
           !cop_entry_get_subset(cop_session_get_selected(self->session));
}

/* It is made each time that it opens, of the steps that are off. */
static void fill_menu(GtkMenuButton *button, gpointer list)
{
    CopStepList *self = list;
    g_autoptr(GMenu) menu = g_menu_new();
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_object_unref);
    for (guint i = 0; i < self->rows->len; i++) {
        const CopParam *param = cop_param_row_get_param(self->rows->pdata[i]);
        if (gtk_widget_get_visible(self->rows->pdata[i]) || !is_offered(self, param))
            continue;
        const char *heading = cop_step_get_group(param);
        GMenu *group = g_hash_table_lookup(groups, heading);
        if (!group) {
            group = g_menu_new();
            g_hash_table_insert(groups, (gpointer)heading, group);
            g_menu_append_submenu(menu, heading, G_MENU_MODEL(group));
        }
        cop_menu_append_text(group, param->title, "steps.add", g_variant_new_uint32(i));
    }
    cop_menu_button_set_model(button, G_MENU_MODEL(menu));
}

static void suggest_values(CopStepList *self, CopParamRow *row)
{
    const CopMatrix *matrix = cop_session_get_matrix(self->session);
    g_auto(GStrv) values =
        matrix ? cop_step_suggest_values(cop_param_row_get_param(row), matrix) : NULL;
    cop_param_editor_set_suggestions(cop_param_row_get_editor(row), (const char *const *)values);
}

static void on_add(GtkWidget *widget, const char *action, GVariant *index)
{
    CopStepList *self = COP_STEP_LIST(widget);
    cop_param_row_add_step(self->rows->pdata[g_variant_get_uint32(index)]);
}

static void on_use_proposal(CopStepList *self)
{
    gtk_widget_grab_focus(GTK_WIDGET(self->add_button));
    cop_session_use_proposal(self->session);
}

static void update_proposal(CopStepList *self)
{
    const char *reason = cop_session_get_proposal(self->session);
    gtk_label_set_text(self->reason, reason ? reason : "");
    gtk_widget_set_visible(self->proposal, reason != NULL);
    gtk_widget_set_visible(self->use_button, !cop_session_follows_proposal(self->session));
}

static void on_session_changed(CopStepList *self)
{
    update_proposal(self);
    CopEntry *entry = cop_session_get_selected(self->session);
    if (entry == self->entry || !cop_session_get_matrix(self->session))
        return;
    g_set_weak_pointer(&self->entry, entry);
    for (guint i = 0; i < self->rows->len; i++) {
        cop_param_row_reset(self->rows->pdata[i]);
        suggest_values(self, self->rows->pdata[i]);
    }
}

static void on_row_changed(CopStepList *self)
{
    g_signal_emit(self, changed_signal, 0);
}

static void add_rows(CopStepList *self, CopDraft *draft, CopSection section)
{
    for (const CopParam *param = cop_job_get_params(cop_draft_get_values(draft), section);
         param->name; param++) {
        if (section == COP_SECTION_INPUT && !cop_step_cleans_images(param))
            continue;
        CopParamRow *row = cop_param_row_new_step(draft, param);
        g_ptr_array_add(self->rows, row);
        gtk_list_box_append(self->list, GTK_WIDGET(row));
        g_signal_connect_swapped(row, "changed", G_CALLBACK(on_row_changed), self);
        g_signal_connect_swapped(row, "show", G_CALLBACK(on_row_changed), self);
        g_signal_connect_swapped(row, "hide", G_CALLBACK(on_row_changed), self);
    }
    g_signal_connect_object(draft, "changed", G_CALLBACK(update_proposal), self, G_CONNECT_SWAPPED);
}

void cop_step_list_bind(CopStepList *self, CopSession *session)
{
    self->session = g_object_ref(session);
    add_rows(self, cop_session_get_input_draft(session), COP_SECTION_INPUT);
    add_rows(self, cop_session_get_run_draft(session), COP_SECTION_PREPARE);
    gtk_menu_button_set_create_popup_func(self->add_button, fill_menu, self, NULL);
    g_signal_connect_object(session, "changed", G_CALLBACK(on_session_changed), self,
                            G_CONNECT_SWAPPED);
    on_session_changed(self);
}

const char *cop_step_list_get_problem(CopStepList *self)
{
    const char *problem = NULL;
    for (guint i = 0; i < self->rows->len && !problem; i++)
        problem = cop_param_row_get_problem(self->rows->pdata[i]);
    return problem;
}

int cop_step_list_count(CopStepList *self)
{
    int count = 0;
    for (guint i = 0; i < self->rows->len; i++)
        count += gtk_widget_get_visible(self->rows->pdata[i]);
    return count;
}

static void cop_step_list_dispose(GObject *object)
{
    CopStepList *self = COP_STEP_LIST(object);
    g_clear_weak_pointer(&self->entry);
    g_clear_object(&self->session);
    g_clear_pointer(&self->rows, g_ptr_array_unref);
    G_OBJECT_CLASS(cop_step_list_parent_class)->dispose(object);
}

static void cop_step_list_class_init(CopStepListClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_step_list_dispose;
    changed_signal = g_signal_new("changed", COP_TYPE_STEP_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
    gtk_widget_class_install_action(widget_class, "steps.add", "u", on_add);
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/step-list.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopStepList, proposal);
    gtk_widget_class_bind_template_child(widget_class, CopStepList, use_button);
    gtk_widget_class_bind_template_child(widget_class, CopStepList, reason);
    gtk_widget_class_bind_template_child(widget_class, CopStepList, list);
    gtk_widget_class_bind_template_child(widget_class, CopStepList, add_button);
    gtk_widget_class_bind_template_callback(widget_class, on_use_proposal);
}

static void cop_step_list_init(CopStepList *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->rows = g_ptr_array_new();
}
