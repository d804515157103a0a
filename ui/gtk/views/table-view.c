#include "ui/gtk/views/table-view.h"

#include "app/session/describe.h"
#include "app/session/work.h"
#include "data/matrix.h"
#include "ui/gtk/resources.h"
#include "ui/gtk/views/linked-view.h"
#include "ui/gtk/views/table-export.h"
#include "ui/scene/figures/options.h"
#include "ui/scene/sheet-page.h"

#define MARGIN 6
#define LINES_PER_NOTCH 3
#define POINTS_PER_FIELD 60
#define ALL_DIGITS 15

typedef struct {
    CopAxis axis;
    CopSheetOrder order;
    CopIndexSet *only;
    CopSheet *sheet;
} Listing;

G_DECLARE_FINAL_TYPE(CopTableView, cop_table_view, COP, TABLE_VIEW, CopLinkedView)

struct _CopTableView {
    CopLinkedView parent_instance;
    GtkAdjustment *lines, *fields;
    GtkScrollbar *line_bar, *field_bar;
    GtkCheckButton *filter;
    GtkLabel *hint;
    CopWork *work;
    CopSheetOrder order;
    CopSheet *sheet;
    CopSheetPage page;
    gint64 anchor; /* the line from which Shift extends the selection */
    gboolean is_selecting;
    guint fit_source;
};

G_DEFINE_FINAL_TYPE(CopTableView, cop_table_view, COP_TYPE_LINKED_VIEW)

static void free_listing(gpointer data)
{
    Listing *listing = data;
    cop_index_set_unref(listing->only);
    g_clear_pointer(&listing->sheet, cop_sheet_unref);
    g_free(listing);
}

static gboolean compute(gpointer data, CopResult *result, const CopWatch *watch, GError **error)
{
    Listing *listing = data;
    listing->sheet = cop_sheet_new(result, listing->axis, listing->order, listing->only, error);
    return listing->sheet != NULL;
}

static void redraw(CopTableView *self)
{
    if (!self->sheet)
        return;
    const CopSheetPage *page = &self->page;
    gboolean has_cursor = page->cursor_line >= 0;
    g_autofree char *name =
        has_cursor ? cop_sheet_dup_text(self->sheet, page->cursor_line, 0, ALL_DIGITS) : NULL;
    g_autofree char *heading = cop_sheet_dup_heading(self->sheet, page->cursor_field);
    g_autofree char *text = has_cursor ? cop_sheet_dup_text(self->sheet, page->cursor_line,
                                                            page->cursor_field, ALL_DIGITS)
                                       : NULL;
    g_autofree char *summary =
        has_cursor ? g_strdup_printf("%s, %s: %s", name, heading, text) : NULL;
    gint64 selected = cop_index_set_count(cop_linked_view_get_selected(self));
    g_autofree char *count = cop_describe_count(selected);
    g_autofree char *hint =
        selected > 0 ? g_strconcat(count, " selected", NULL) : g_strdup("Click a heading to sort");
    gtk_label_set_text(self->hint, cop_work_is_busy(self->work) ? "Sorting…" : hint);
    cop_linked_view_redraw(self, summary);
}

static void set_extent(GtkScrollbar *bar, gint64 count, gint64 shown)
{
    GtkAdjustment *adjustment = gtk_scrollbar_get_adjustment(bar);
    gtk_widget_set_visible(GTK_WIDGET(bar), shown < count);
    gtk_adjustment_configure(adjustment, gtk_adjustment_get_value(adjustment), 0, (double)count, 1,
                             (double)shown, (double)MIN(shown, count));
}

static gboolean fit_scrollbars(gpointer view)
{
    CopTableView *self = view;
    GtkWidget *drawing = cop_linked_view_get_drawing(self);
    g_clear_handle_id(&self->fit_source, g_source_remove);
    if (!self->sheet)
        return G_SOURCE_REMOVE;
    gint64 last = self->sheet->n_fields - 1;
    gint64 first = cop_sheet_first_field_to_show(self->sheet, last,
                                                 gtk_widget_get_width(drawing) - 3 * MARGIN);
    set_extent(self->line_bar, self->sheet->n_lines,
               MAX((gtk_widget_get_height(drawing) - 3 * MARGIN) / COP_SHEET_LINE_HEIGHT - 1, 1));
    set_extent(self->field_bar, last, last - first + 1);
    return G_SOURCE_REMOVE;
}

/* Brings a selection that was made elsewhere into view. */
static void reveal_selection(CopTableView *self)
{
    const CopIndexSet *selected = cop_linked_view_get_selected(self);
    gint64 top = (gint64)gtk_adjustment_get_value(self->lines), count = self->sheet->n_lines;
    for (gint64 i = 0; cop_index_set_count(selected) > 0 && i < count; i++) {
        gint64 line = (top + i) % count;
        if (!cop_index_set_contains(selected, self->sheet->members[line]))
            continue;
        if (line < top || (double)i >= gtk_adjustment_get_page_size(self->lines))
            gtk_adjustment_set_value(self->lines, (double)line);
        return;
    }
}

static void show(gpointer view, gpointer data, const GError *error)
{
    CopTableView *self = view;
    if (error) {
        cop_notice_show_error(cop_linked_view_get_notice(self), error);
        return;
    }
    gboolean is_first = !self->sheet;
    g_clear_pointer(&self->sheet, cop_sheet_unref);
    self->page.sheet = self->sheet = g_steal_pointer(&((Listing *)data)->sheet);
    self->page.cursor_line = MIN(self->page.cursor_line, self->sheet->n_lines - 1);
    self->anchor = MAX(self->page.cursor_line, 0);
    fit_scrollbars(self);
    if (is_first)
        reveal_selection(self);
    redraw(self);
}

static gboolean is_filtered(CopTableView *self)
{
    return gtk_check_button_get_active(self->filter);
}

static void start(CopTableView *self)
{
    const CopIndexSet *selected = cop_linked_view_get_selected(self);
    Listing *listing = g_new(Listing, 1);
    *listing = (Listing){
        cop_linked_view_get_axis(self), self->order,
        is_filtered(self) && cop_index_set_count(selected) > 0 ? cop_index_set_ref(selected) : NULL,
        NULL};
    cop_work_start(self->work, cop_linked_view_get_entry(self), listing);
    gtk_label_set_text(self->hint, "Sorting…");
}

static void forget(CopLinkedView *view)
{
    CopTableView *self = COP_TABLE_VIEW(view);
    cop_work_stop(self->work);
    g_clear_pointer(&self->sheet, cop_sheet_unref);
    self->order = (CopSheetOrder){COP_UNSORTED, FALSE};
    self->page = (CopSheetPage){.cursor_line = -1, .first_field = 1};
    set_extent(self->line_bar, 0, 0);
    set_extent(self->field_bar, 0, 0);
}

static void update(CopLinkedView *view, CopChanges changes)
{
    CopTableView *self = COP_TABLE_VIEW(view);
    gboolean is_from_elsewhere = changes & COP_CHANGE_SELECTION && !self->is_selecting;
    if (changes & COP_CHANGE_CLUSTERS || (is_from_elsewhere && is_filtered(self)))
        start(self);
    else if (is_from_elsewhere && self->sheet)
        reveal_selection(self);
    redraw(self);
}

static void draw(CopLinkedView *view, CopDisplayList *list)
{
    CopTableView *self = COP_TABLE_VIEW(view);
    CopSheetPage *page = &self->page;
    if (!self->sheet)
        return;
    CopRect room = {MARGIN, MARGIN, list->width - 3 * MARGIN, list->height - 3 * MARGIN};
    if (!self->fit_source && (room.width != page->room.width || room.height != page->room.height))
        self->fit_source = g_idle_add(fit_scrollbars, self);
    page->selected = cop_linked_view_get_selected(self);
    page->first_line = lround(gtk_adjustment_get_value(self->lines));
    page->first_field = lround(gtk_adjustment_get_value(self->fields)) + 1;
    cop_sheet_page_draw(page, list, room, FALSE);
    g_autofree char *top = cop_sheet_dup_text(self->sheet, page->first_line, 0, ALL_DIGITS);
    g_autofree char *facts =
        g_strdup_printf("%s first of %" G_GINT64_FORMAT ", field %" G_GINT64_FORMAT, top,
                        self->sheet->n_lines, page->first_field);
    cop_log_place(cop_linked_view_get_drawing(self), "table", facts, room);
}

/* Rising, then falling, then as in the data. */
static void sort_by(CopTableView *self, gint64 field)
{
    if (field != self->order.field)
        self->order = (CopSheetOrder){field, FALSE};
    else if (!self->order.is_descending)
        self->order.is_descending = TRUE;
    else
        self->order = (CopSheetOrder){COP_UNSORTED, FALSE};
    gtk_adjustment_set_value(self->lines, 0);
    start(self);
}

static void select_lines(CopTableView *self, gint64 from, gint64 to, GdkModifierType keys)
{
    const CopSheet *sheet = self->sheet;
    g_autoptr(CopIndexSet) set =
        cop_index_set_new(cop_matrix_get_length(cop_result_get_matrix(sheet->result), sheet->axis));
    for (gint64 line = MIN(from, to); line <= MAX(from, to); line++)
        cop_index_set_put(set, sheet->members[line], TRUE);
    self->is_selecting = TRUE;
    cop_linked_view_select(self, set, keys & GDK_CONTROL_MASK);
    self->is_selecting = FALSE;
}

static void move_cursor(CopTableView *self, gint64 line, gint64 field)
{
    CopSheetPage *page = &self->page;
    page->cursor_line = CLAMP(line, 0, self->sheet->n_lines - 1);
    page->cursor_field = CLAMP(field, 0, self->sheet->n_fields - 1);
    gtk_adjustment_clamp_page(self->lines, (double)page->cursor_line,
                              (double)page->cursor_line + 1);
    gint64 least = cop_sheet_first_field_to_show(self->sheet, page->cursor_field, page->room.width);
    gint64 first = lround(gtk_adjustment_get_value(self->fields)) + 1;
    gtk_adjustment_set_value(self->fields,
                             (double)CLAMP(first, least, MAX(page->cursor_field, least)) - 1);
    redraw(self);
}

static void select_at_cursor(CopTableView *self, GdkModifierType keys)
{
    if (!(keys & GDK_SHIFT_MASK))
        self->anchor = self->page.cursor_line;
    select_lines(self, self->anchor, self->page.cursor_line, keys);
}

static void click(CopLinkedView *view, CopPoint point, int presses, GdkModifierType keys)
{
    CopTableView *self = COP_TABLE_VIEW(view);
    gint64 line, field;
    if (!self->sheet || !cop_sheet_page_find(&self->page, point, &line, &field))
        return;
    if (line < 0) {
        sort_by(self, field);
        return;
    }
    move_cursor(self, line,
                field > 0 ? field : MIN(self->page.cursor_field, self->page.first_field));
    select_at_cursor(self, keys);
}

static char *describe(CopLinkedView *view, CopPoint point)
{
    CopTableView *self = COP_TABLE_VIEW(view);
    gint64 line, field;
    if (!self->sheet || !cop_sheet_page_find(&self->page, point, &line, &field) ||
        (line >= 0 && field >= self->sheet->first_value))
        return NULL;
    g_autofree char *text = line < 0 ? cop_sheet_dup_heading(self->sheet, field)
                                     : cop_sheet_dup_text(self->sheet, line, field, ALL_DIGITS);
    gboolean is_cut_short = cop_text_measure(text, (CopFont){12, line < 0}) + 8 >
                            cop_sheet_measure_field(self->sheet, field);
    return is_cut_short ? g_steal_pointer(&text) : NULL;
}

static gboolean on_key(CopTableView *self, guint key, guint code, GdkModifierType keys)
{
    static const struct {
        guint key;
        int lines, pages, fields;
    } moves[] = {
        {GDK_KEY_Up, -1, 0, 0},       {GDK_KEY_Down, 1, 0, 0},        {GDK_KEY_Page_Up, 0, -1, 0},
        {GDK_KEY_Page_Down, 0, 1, 0}, {GDK_KEY_Home, 0, G_MININT, 0}, {GDK_KEY_End, 0, G_MAXINT, 0},
        {GDK_KEY_Left, 0, 0, -1},     {GDK_KEY_Right, 0, 0, 1},       {GDK_KEY_space, 0, 0, 0},
    };
    const CopSheetPage *page = &self->page;
    for (gsize i = 0; self->sheet && !(keys & GDK_ALT_MASK) && i < G_N_ELEMENTS(moves); i++) {
        if (moves[i].key != key)
            continue;
        gint64 line = page->cursor_line < 0 ? page->first_line : page->cursor_line + moves[i].lines;
        move_cursor(self, line + moves[i].pages * page->n_lines,
                    page->cursor_field + moves[i].fields);
        if (key == GDK_KEY_space || (moves[i].fields == 0 && !(keys & GDK_CONTROL_MASK)))
            select_at_cursor(self, keys);
        return GDK_EVENT_STOP;
    }
    return GDK_EVENT_PROPAGATE;
}

static gboolean on_scroll(CopTableView *self, double x, double y,
                          GtkEventControllerScroll *controller)
{
    gboolean is_wheel = gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL;
    gboolean is_across =
        (gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(controller)) &
         GDK_SHIFT_MASK) != 0;
    double fields = (is_across ? x + y : x) / (is_wheel ? 1 : POINTS_PER_FIELD);
    double lines = is_across ? 0 : is_wheel ? y * LINES_PER_NOTCH : y / COP_SHEET_LINE_HEIGHT;
    gtk_adjustment_set_value(self->fields, gtk_adjustment_get_value(self->fields) + fields);
    gtk_adjustment_set_value(self->lines, gtk_adjustment_get_value(self->lines) + lines);
    return GDK_EVENT_STOP;
}

static void on_command(GtkWidget *widget, const char *name, GVariant *unused)
{
    CopTableView *self = COP_TABLE_VIEW(widget);
    if (!self->sheet)
        return;
    if (g_str_equal(name, "table.sort"))
        sort_by(self, self->page.cursor_field);
    else if (g_str_equal(name, "table.select-all"))
        select_lines(self, 0, self->sheet->n_lines - 1, 0);
    else if (g_str_equal(name, "table.copy"))
        cop_sheet_copy(widget, self->sheet, cop_linked_view_get_selected(self));
    else
        cop_sheet_save(widget, cop_linked_view_get_session(self), self->sheet);
}

static CopFigureRequest *dup_figure(CopLinkedView *view)
{
    CopTableView *self = COP_TABLE_VIEW(view);
    CopFigureRequest *request = cop_figure_request_new("table");
    g_autofree char *order = self->sheet ? cop_sheet_dup_order(self->sheet) : NULL;
    g_autofree char *line = g_strdup_printf("%" G_GINT64_FORMAT, self->page.first_line + 1);
    g_autofree char *field = g_strdup_printf("%" G_GINT64_FORMAT, self->page.first_field);
    cop_figure_set_axis(request, cop_linked_view_get_axis(self));
    cop_figure_set_highlight(request, cop_linked_view_get_selected(self));
    cop_figure_request_set(request, "table-sort", order);
    cop_figure_request_set(request, "table-filter", is_filtered(self) ? "true" : NULL);
    cop_figure_request_set(request, "table-line", line);
    cop_figure_request_set(request, "table-field", field);
    return request;
}

CopView *cop_table_view_new(CopSession *session, GActionMap *actions)
{
    return cop_linked_view_new(cop_table_view_get_type(), "Table", session);
}

static void cop_table_view_dispose(GObject *object)
{
    CopTableView *self = COP_TABLE_VIEW(object);
    g_clear_handle_id(&self->fit_source, g_source_remove);
    g_clear_pointer(&self->work, cop_work_free);
    g_clear_pointer(&self->sheet, cop_sheet_unref);
    G_OBJECT_CLASS(cop_table_view_parent_class)->dispose(object);
}

static void cop_table_view_class_init(CopTableViewClass *class)
{
    static const char *const commands[] = {"table.sort", "table.select-all", "table.copy",
                                           "table.save"};
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CopLinkedViewClass *view_class = COP_LINKED_VIEW_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_table_view_dispose;
    view_class->forget = forget;
    view_class->update = update;
    view_class->draw = draw;
    view_class->dup_figure = dup_figure;
    view_class->describe = describe;
    view_class->click = click;
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        gtk_widget_class_install_action(widget_class, commands[i], NULL, on_command);
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/table-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopTableView, lines);
    gtk_widget_class_bind_template_child(widget_class, CopTableView, fields);
    gtk_widget_class_bind_template_child(widget_class, CopTableView, line_bar);
    gtk_widget_class_bind_template_child(widget_class, CopTableView, field_bar);
    gtk_widget_class_bind_template_child(widget_class, CopTableView, filter);
    gtk_widget_class_bind_template_child(widget_class, CopTableView, hint);
    gtk_widget_class_bind_template_callback(widget_class, start);
    gtk_widget_class_bind_template_callback(widget_class, redraw);
    gtk_widget_class_bind_template_callback(widget_class, on_key);
    gtk_widget_class_bind_template_callback(widget_class, on_scroll);
}

static void cop_table_view_init(CopTableView *self)
{
    static const CopWorkKind kind = {compute, show, free_listing};
    gtk_widget_init_template(GTK_WIDGET(self));
    self->work = cop_work_new(&kind, self);
}
