/* The cells are written as tab-separated text, so that one reader serves every table. */
#include "io/table/builder.h"

#include "core/memory.h"

typedef struct {
    char *bytes;
    gint64 length, capacity;
} Buffer;

typedef struct {
    gint64 offset, line, cells;
} Row;

struct CopGridBuilder {
    CopSource *source;
    CopContext *context;
    Buffer text, rows;
    gint64 n_rows, width;
};

CopGridBuilder *cop_grid_builder_new(CopSource *source, CopContext *context)
{
    CopGridBuilder *builder = g_new0(CopGridBuilder, 1);
    builder->source = source;
    builder->context = context;
    return builder;
}

void cop_grid_builder_free(CopGridBuilder *builder)
{
    g_free(builder->text.bytes);
    g_free(builder->rows.bytes);
    g_free(builder);
}

static gboolean reserve(CopGridBuilder *builder, Buffer *buffer, gint64 more, GError **error)
{
    if (buffer->length + more <= buffer->capacity)
        return TRUE;
    const gint64 capacity = buffer->length + more + buffer->capacity / 4 + 4096;
    const gint64 held = builder->text.capacity + builder->rows.capacity - buffer->capacity;
    if (!cop_context_continue(builder->context, error) ||
        !cop_source_check_memory(builder->source, (double)(held + capacity), error))
        return FALSE;
    char *grown = g_try_realloc(buffer->bytes, capacity);
    if (!grown)
        return cop_fail(error, COP_ERROR_MEMORY, "not enough memory to read %s",
                        cop_source_get_name(builder->source));
    *buffer = (Buffer){grown, buffer->length, capacity};
    return TRUE;
}

static Row *get_row(const CopGridBuilder *builder, gint64 index)
{
    return (Row *)(void *)builder->rows.bytes + index;
}

static Row *reach_row(CopGridBuilder *builder, gint64 line, GError **error)
{
    if (builder->n_rows == 0 || get_row(builder, builder->n_rows - 1)->line < line) {
        if (!reserve(builder, &builder->rows, sizeof(Row), error))
            return NULL;
        builder->rows.length += sizeof(Row);
        *get_row(builder, builder->n_rows++) = (Row){builder->text.length, line, 0};
    }
    return get_row(builder, builder->n_rows - 1);
}

static char *write_cell(char *out, const char *text, gint64 length)
{
    gboolean needs_quotes = FALSE;
    for (gint64 i = 0; i < length; i++)
        needs_quotes |= text[i] == '"' || (guchar)text[i] < ' ';
    if (!needs_quotes)
        return mempcpy(out, text, length);
    *out++ = '"';
    for (gint64 i = 0; i < length; i++) {
        if (text[i] == '"')
            *out++ = '"';
        *out++ = (char)((guchar)text[i] < ' ' ? ' ' : text[i]);
    }
    *out++ = '"';
    return out;
}

gboolean cop_grid_builder_add(CopGridBuilder *builder, gint64 line, gint64 column, const char *text,
                              gssize length, GError **error)
{
    length = length < 0 ? (gssize)strlen(text) : length;
    if (length == 0)
        return TRUE;
    Row *row = reach_row(builder, line, error);
    if (!row)
        return FALSE;
    if (row->line != line || column < row->cells)
        return cop_source_fail(builder->source, error,
                               "the cells of row %" G_GINT64_FORMAT " are out of order", line);
    const gint64 tabs = column - MAX(row->cells - 1, 0);
    if (!reserve(builder, &builder->text, tabs + 2 * length + 2, error))
        return FALSE;
    char *out = memset(builder->text.bytes + builder->text.length, '\t', tabs);
    builder->text.length = write_cell(out + tabs, text, length) - builder->text.bytes;
    row->cells = column + 1;
    builder->width = MAX(builder->width, row->cells);
    return TRUE;
}

gboolean cop_grid_builder_finish(CopGridBuilder *builder, CopGrid *grid, GError **error)
{
    *grid = (CopGrid){.source = builder->source,
                      .context = builder->context,
                      .delimiter = '\t',
                      .width = builder->width,
                      .is_built = TRUE};
    gint64 added = 0;
    for (gint64 i = 0; i < builder->n_rows; i++)
        added += builder->width - get_row(builder, i)->cells + 1;
    if (!cop_source_check_memory(builder->source,
                                 (double)builder->n_rows * (double)builder->width * sizeof(double),
                                 error) ||
        !reserve(builder, &builder->text, added + COP_SOURCE_SPARE, error) ||
        !(grid->rows = cop_new(CopRow, builder->n_rows, error)))
        return FALSE;

    /* From the last row back, each moves up to make room for the ends of those before it. */
    gint64 end = builder->text.length;
    grid->text = (CopText){.bytes = g_steal_pointer(&builder->text.bytes), .length = end + added};
    char *out = grid->text.bytes + grid->text.length;
    *out = '\0';
    for (gint64 i = builder->n_rows - 1; i >= 0; i--) {
        const Row *row = get_row(builder, i);
        *--out = '\n';
        out -= builder->width - row->cells;
        memset(out, '\t', builder->width - row->cells);
        out -= end - row->offset;
        memmove(out, grid->text.bytes + row->offset, end - row->offset);
        grid->rows[i] = (CopRow){out, row->line};
        end = row->offset;
    }
    grid->n_rows = builder->n_rows;
    return TRUE;
}
