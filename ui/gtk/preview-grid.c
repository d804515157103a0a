#include "ui/gtk/preview-grid.h"

#include "app/session/describe.h"
#include "ui/gtk/resources.h"

enum {
    PAGE = 20,
    LONGEST_CELL = 200, /* characters that are laid out, of which the label shows what fits */
};

static const char *const role_titles[] = {
    [COP_ROLE_VALUE] = "Value",
    [COP_ROLE_NAMES] = "Name",
    [COP_ROLE_ANNOTATION] = "Annotation",
    [COP_ROLE_IGNORED] = "Ignore",
    NULL,
};

/* The widgets of one column on the page. */
typedef struct {
    GtkDropDown *role;
    GtkLabel *heading, *cells[COP_PREVIEW_GRID_ROWS];
    gint64 column;
} Slot;

struct _CopPreviewGrid {
    AdwBin parent_instance;
    GtkScrolledWindow *scroller;
    GtkGrid *grid;
    GtkEditable *search;
    GtkLabel *range;
    GtkWidget *pager, *previous, *next;
    CopImport *import;
    Slot slots[PAGE];
    gint64 first; /* on the page, counted among the columns that match the search */
    gboolean is_showing;
};

G_DEFINE_FINAL_TYPE(CopPreviewGrid, cop_preview_grid, ADW_TYPE_BIN)

static void show_text(GtkLabel *label, const char *text, CopRole role, const char *kind)
{
    static const char *const role_classes[] = {
        [COP_ROLE_VALUE] = "numeric",
        [COP_ROLE_NAMES] = "names",
        [COP_ROLE_ANNOTATION] = "annotation",
        [COP_ROLE_IGNORED] = "ignored",
    };
    g_autofree char *start = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), LONGEST_CELL));
    gtk_label_set_text(label, start);
    gtk_label_set_xalign(label, role == COP_ROLE_VALUE ? 1 : 0);
    gtk_widget_set_css_classes(GTK_WIDGET(label), (const char *[]){kind, role_classes[role], NULL});
}

static void show_slot(Slot *slot, const CopPreview *preview, gint64 index)
{
    slot->column = index;
    gtk_widget_set_visible(GTK_WIDGET(slot->role), index >= 0);
    gtk_widget_set_visible(GTK_WIDGET(slot->heading), index >= 0);
    for (gint64 row = 0; row < COP_PREVIEW_GRID_ROWS; row++)
        gtk_widget_set_visible(GTK_WIDGET(slot->cells[row]), index >= 0 && row < preview->n_rows);
    if (index < 0)
        return;

    const CopPreviewColumn *column = &preview->columns[index];
    g_autofree char *number = g_strdup_printf("Column %" G_GINT64_FORMAT, index + 1);
    const char *heading = *column->heading ? column->heading : number;
    g_autofree char *name = g_strconcat("Role of ", heading, NULL);
    gtk_drop_down_set_selected(slot->role, column->role);
    gtk_widget_set_sensitive(GTK_WIDGET(slot->role), preview->has_roles && column->key);
    gtk_widget_set_tooltip_text(GTK_WIDGET(slot->role), name);
    gtk_accessible_update_property(GTK_ACCESSIBLE(slot->role), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                   -1);
    show_text(slot->heading, heading, column->role, "column-heading");
    for (gint64 row = 0; row < MIN(preview->n_rows, COP_PREVIEW_GRID_ROWS); row++)
        show_text(slot->cells[row], preview->cells[row * preview->n_columns + index], column->role,
                  row % 2 ? "odd" : "even");
}

/* By part of its heading, by its number, or by its role. */
static gboolean matches(const CopPreviewColumn *column, gint64 index, const char *query)
{
    return !*query || strcasestr(column->heading, query) ||
           g_ascii_strtoll(query, NULL, 10) == index + 1 ||
           g_ascii_strcasecmp(query, role_titles[column->role]) == 0;
}

static void show_range(CopPreviewGrid *self, gint64 count, gboolean is_searched)
{
    g_autofree char *first = cop_describe_count(self->first + 1);
    g_autofree char *last = cop_describe_count(MIN(self->first + PAGE, count));
    g_autofree char *all = cop_describe_count(count);
    g_autofree char *text =
        g_strdup_printf("%s %s–%s of %s", is_searched ? "Matches" : "Columns", first, last, all);
    gtk_label_set_text(self->range, count > 0 ? text : "No column matches");
    gtk_widget_set_sensitive(self->previous, self->first > 0);
    gtk_widget_set_sensitive(self->next, self->first + PAGE < count);
}

static void update(CopPreviewGrid *self)
{
    const CopPreview *preview = cop_import_get_preview(self->import);
    const gint64 columns = preview ? preview->n_columns : 0;
    const char *query = columns > PAGE ? gtk_editable_get_text(self->search) : "";
    gint64 count = 0;
    self->is_showing = TRUE;
    for (gint64 i = 0; i < columns; i++) {
        if (!matches(&preview->columns[i], i, query))
            continue;
        if (count >= self->first && count < self->first + PAGE)
            show_slot(&self->slots[count - self->first], preview, i);
        count++;
    }
    for (gint64 i = MAX(count - self->first, 0); i < PAGE; i++)
        show_slot(&self->slots[i], preview, -1);
    self->is_showing = FALSE;
    show_range(self, count, *query != '\0');
    gtk_widget_set_visible(self->pager, columns > PAGE);
}

static void turn_to(CopPreviewGrid *self, gint64 first)
{
    self->first = first;
    gtk_adjustment_set_value(gtk_scrolled_window_get_hadjustment(self->scroller), 0);
    update(self);
}

static void on_import_changed(CopPreviewGrid *self)
{
    const CopPreview *preview = cop_import_get_preview(self->import);
    if (!preview || self->first >= preview->n_columns)
        self->first = 0;
    if (!cop_import_is_busy(self->import))
        update(self);
}

static void on_previous(CopPreviewGrid *self)
{
    turn_to(self, MAX(self->first - PAGE, 0));
}

static void on_next(CopPreviewGrid *self)
{
    turn_to(self, self->first + PAGE);
}

static void on_search(CopPreviewGrid *self)
{
    turn_to(self, 0);
}

static void on_role_chosen(GtkDropDown *role, GParamSpec *property, CopPreviewGrid *self)
{
    for (const Slot *slot = self->slots; !self->is_showing && slot < self->slots + PAGE; slot++)
        if (slot->role == role && slot->column >= 0)
            cop_import_set_role(self->import, slot->column, gtk_drop_down_get_selected(role));
}

static GtkLabel *attach_label(GtkGrid *grid, int column, int row)
{
    GtkLabel *label = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END,
                                   "max-width-chars", 20, "single-line-mode", TRUE, NULL);
    gtk_grid_attach(grid, GTK_WIDGET(label), column, row, 1, 1);
    return label;
}

void cop_preview_grid_bind(CopPreviewGrid *self, CopImport *import)
{
    self->import = g_object_ref(import);
    for (int i = 0; i < PAGE; i++) {
        Slot *slot = &self->slots[i];
        slot->role = GTK_DROP_DOWN(gtk_drop_down_new_from_strings(role_titles));
        gtk_grid_attach(self->grid, GTK_WIDGET(slot->role), i, 0, 1, 1);
        g_signal_connect_object(slot->role, "notify::selected", G_CALLBACK(on_role_chosen), self,
                                0);
        slot->heading = attach_label(self->grid, i, 1);
        for (int row = 0; row < COP_PREVIEW_GRID_ROWS; row++)
            slot->cells[row] = attach_label(self->grid, i, row + 2);
    }
    g_signal_connect_object(import, "changed", G_CALLBACK(on_import_changed), self,
                            G_CONNECT_SWAPPED);
    update(self);
}

static void cop_preview_grid_dispose(GObject *object)
{
    CopPreviewGrid *self = COP_PREVIEW_GRID(object);
    self->is_showing = TRUE;
    if (self->import)
        g_signal_handlers_disconnect_by_data(self->import, self);
    g_clear_object(&self->import);
    G_OBJECT_CLASS(cop_preview_grid_parent_class)->dispose(object);
}

static void cop_preview_grid_class_init(CopPreviewGridClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_preview_grid_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/preview-grid.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopPreviewGrid, scroller);
    gtk_widget_class_bind_template_child(widget_class, CopPreviewGrid, grid);
    gtk_widget_class_bind_template_child(widget_class, CopPreviewGrid, search);
    gtk_widget_class_bind_template_child(widget_class, CopPreviewGrid, range);
    gtk_widget_class_bind_template_child(widget_class, CopPreviewGrid, pager);
    gtk_widget_class_bind_template_child(widget_class, CopPreviewGrid, previous);
    gtk_widget_class_bind_template_child(widget_class, CopPreviewGrid, next);
    gtk_widget_class_bind_template_callback(widget_class, on_previous);
    gtk_widget_class_bind_template_callback(widget_class, on_next);
    gtk_widget_class_bind_template_callback(widget_class, on_search);
}

static void cop_preview_grid_init(CopPreviewGrid *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
