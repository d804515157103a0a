#include "ui/gtk/views/tool-row.h"

#define SPACING 6
#define LINE_SPACING 2

struct _CopToolRow {
    GtkWidget parent_instance;
};

G_DEFINE_FINAL_TYPE(CopToolRow, cop_tool_row, GTK_TYPE_WIDGET)

/* Returns a GtkRequestedSize with the widths of each tool that shows. */
static GArray *list_tools(GtkWidget *row)
{
    GArray *tools = g_array_new(FALSE, FALSE, sizeof(GtkRequestedSize));
    for (GtkWidget *child = gtk_widget_get_first_child(row); child;
         child = gtk_widget_get_next_sibling(child)) {
        if (!gtk_widget_should_layout(child))
            continue;
        GtkRequestedSize tool = {.data = child};
        gtk_widget_measure(child, GTK_ORIENTATION_HORIZONTAL, -1, &tool.minimum_size,
                           &tool.natural_size, NULL, NULL);
        g_array_append_val(tools, tool);
    }
    return tools;
}

static gboolean names_next(GtkWidget *tool)
{
    return GTK_IS_LABEL(tool) && gtk_label_get_mnemonic_widget(GTK_LABEL(tool));
}

typedef struct {
    GtkRequestedSize *tools;
    guint count;
    int least_width, height;
} Line;

/* The tools from `first` on that fit in `width`, or else the first with its label. */
static Line fill_line(GArray *tools, guint first, int width)
{
    Line line = {&g_array_index(tools, GtkRequestedSize, first), 0, -SPACING, 0}, longer = line;
    while (first + longer.count < tools->len) {
        const GtkRequestedSize *tool = &line.tools[longer.count++];
        int height;
        gtk_widget_measure(tool->data, GTK_ORIENTATION_VERTICAL, -1, NULL, &height, NULL, NULL);
        longer.height = MAX(longer.height, height);
        longer.least_width += SPACING + tool->minimum_size;
        if (longer.least_width > width && line.count > 0)
            return line;
        if (!names_next(tool->data))
            line = longer;
    }
    return longer;
}

static void place_line(const Line *line, int y, int width, int height)
{
    int spare = gtk_distribute_natural_allocation(MAX(width - line->least_width, 0), line->count,
                                                  line->tools);
    int expanding = 0, x = 0;
    for (guint i = 0; i < line->count; i++)
        expanding += gtk_widget_compute_expand(line->tools[i].data, GTK_ORIENTATION_HORIZONTAL);
    for (guint i = 0; i < line->count; i++) {
        GtkAllocation place = {x, y, line->tools[i].minimum_size, height};
        if (gtk_widget_compute_expand(line->tools[i].data, GTK_ORIENTATION_HORIZONTAL))
            place.width += spare / MAX(expanding, 1);
        gtk_widget_size_allocate(line->tools[i].data, &place, -1);
        x += place.width + SPACING;
    }
}

static void cop_tool_row_size_allocate(GtkWidget *row, int width, int height, int baseline)
{
    g_autoptr(GArray) tools = list_tools(row);
    int y = 0;
    for (guint first = 0; first < tools->len;) {
        Line line = fill_line(tools, first, width);
        place_line(&line, y, width, line.height);
        y += line.height + LINE_SPACING;
        first += line.count;
    }
}

/* It asks for no width, so that it never widens its view. */
static void cop_tool_row_measure(GtkWidget *row, GtkOrientation orientation, int width, int *least,
                                 int *natural, int *least_baseline, int *natural_baseline)
{
    g_autoptr(GArray) tools = list_tools(row);
    int height = 0;
    for (guint first = 0; orientation == GTK_ORIENTATION_VERTICAL && first < tools->len;) {
        Line line = fill_line(tools, first, width < 0 ? G_MAXINT : width);
        height += (first > 0 ? LINE_SPACING : 0) + line.height;
        first += line.count;
    }
    *least = *natural = height;
}

static GtkSizeRequestMode cop_tool_row_get_request_mode(GtkWidget *row)
{
    return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void cop_tool_row_dispose(GObject *object)
{
    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(object)));)
        gtk_widget_unparent(child);
    G_OBJECT_CLASS(cop_tool_row_parent_class)->dispose(object);
}

static void cop_tool_row_class_init(CopToolRowClass *class)
{
    G_OBJECT_CLASS(class)->dispose = cop_tool_row_dispose;
    GTK_WIDGET_CLASS(class)->get_request_mode = cop_tool_row_get_request_mode;
    GTK_WIDGET_CLASS(class)->measure = cop_tool_row_measure;
    GTK_WIDGET_CLASS(class)->size_allocate = cop_tool_row_size_allocate;
}

static void cop_tool_row_init(CopToolRow *self)
{
    gtk_widget_set_overflow(GTK_WIDGET(self), GTK_OVERFLOW_HIDDEN);
}
