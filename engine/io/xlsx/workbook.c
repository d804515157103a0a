/* Finding the parts of a workbook through their relationships, and reading its shared strings. */
#include "io/xlsx/workbook.h"

enum {
    MOST_PARTS = 100000,
    BYTES_FOR_A_STRING = 40, /* besides its text */
};

typedef struct {
    const char *folder; /* that targets start from */
    GHashTable *parts;  /* by type, which is the last word of its URI, and worksheets also by id */
} Relations;

static gboolean add_relation(void *data, const char *element, const char **attributes,
                             GError **error)
{
    const Relations *relations = data;
    const char *id = cop_xml_get(attributes, "Id"), *type = cop_xml_get(attributes, "Type");
    const char *target = cop_xml_get(attributes, "Target");
    if (!id || !type || !target || !strrchr(type, '/'))
        return TRUE;
    g_autofree char *path = g_canonicalize_filename(target, relations->folder);
    type = strrchr(type, '/');
    g_hash_table_insert(relations->parts, g_strdup(g_str_equal(type, "/worksheet") ? id : type),
                        g_strdup(path + 1));
    return g_hash_table_size(relations->parts) < MOST_PARTS;
}

/* `part` is "" for the package itself. */
static GHashTable *read_relations(const CopPackage *package, const char *part, GError **error)
{
    const char *slash = strrchr(part, '/'), *name = slash ? slash + 1 : part;
    g_autofree char *folder = g_strdup_printf("/%.*s", (int)(name - part), part);
    g_autofree char *list = g_strconcat(folder + 1, "_rels/", name, ".rels", NULL);
    g_autoptr(GHashTable) parts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (!cop_package_parse(package, list, &(CopXmlHandlers){.start = add_relation},
                           &(Relations){folder, parts}, error))
        return NULL;
    return g_steal_pointer(&parts);
}

typedef struct {
    CopWorkbook *book;
    GHashTable *parts;
} Listing;

static gboolean add_sheet(void *data, const char *element, const char **attributes, GError **error)
{
    const Listing *listing = data;
    const char *is_1904 = cop_xml_get(attributes, "date1904");
    if (is_1904 && g_str_equal(element, "workbookPr"))
        listing->book->starts_in_1904 = *is_1904 == '1' || *is_1904 == 't';

    const char *name = cop_xml_get(attributes, "name"), *id = cop_xml_get(attributes, "id");
    const char *state = cop_xml_get(attributes, "state");
    const char *part = id ? g_hash_table_lookup(listing->parts, id) : NULL;
    if (g_str_equal(element, "sheet") && name && part) {
        CopSheet sheet = {g_strdup(name), g_strdup(part), state && !g_str_equal(state, "visible")};
        g_array_append_val(listing->book->sheets, sheet);
    }
    return listing->book->sheets->len < MOST_PARTS;
}

static void clear_sheet(gpointer data)
{
    g_free(((CopSheet *)data)->name);
    g_free(((CopSheet *)data)->part);
}

gboolean cop_workbook_open(CopWorkbook *book, CopSource *source, CopContext *context,
                           GError **error)
{
    *book = (CopWorkbook){
        .package = {.source = source, .context = context},
        .sheets = g_array_new(FALSE, FALSE, sizeof(CopSheet)),
        .strings = g_ptr_array_new_with_free_func(g_free),
        .styles = g_array_new(FALSE, FALSE, sizeof(CopNumberStyle)),
    };
    g_array_set_clear_func(book->sheets, clear_sheet);
    book->package.bytes = cop_source_read_all(source, &book->package.length, error);
    g_autoptr(GHashTable) top =
        book->package.bytes ? read_relations(&book->package, "", error) : NULL;
    if (!top)
        return FALSE;
    const char *main_part = g_hash_table_lookup(top, "/officeDocument");
    if (main_part && g_str_has_suffix(main_part, ".bin"))
        return cop_source_fail(source, error, "this is a binary workbook; save it as .xlsx or CSV");

    main_part = main_part ? main_part : "xl/workbook.xml";
    g_autoptr(GHashTable) parts = read_relations(&book->package, main_part, error);
    if (!parts ||
        !cop_package_parse(&book->package, main_part, &(CopXmlHandlers){.start = add_sheet},
                           &(Listing){book, parts}, error))
        return FALSE;
    book->strings_part = g_strdup(g_hash_table_lookup(parts, "/sharedStrings"));
    book->styles_part = g_strdup(g_hash_table_lookup(parts, "/styles"));
    return book->sheets->len > 0 ||
           cop_source_fail(source, error, "this Office document has no worksheet");
}

typedef struct {
    CopWorkbook *book;
    CopXmlText gathered;
    double bytes, checked_bytes;
} Strings;

static gboolean start_in_string(void *data, const char *element, const char **attributes,
                                GError **error)
{
    cop_xml_text_mark(&((Strings *)data)->gathered, element, TRUE);
    return TRUE;
}

static gboolean gather_string(void *data, const char *text, int length, GError **error)
{
    Strings *strings = data;
    return cop_xml_text_append(&strings->gathered, strings->book->package.source, text, length,
                               error);
}

static gboolean end_in_string(void *data, const char *element, GError **error)
{
    Strings *strings = data;
    cop_xml_text_mark(&strings->gathered, element, FALSE);
    if (!g_str_equal(element, "si"))
        return TRUE;
    strings->bytes += (double)(strings->gathered.text->len + BYTES_FOR_A_STRING);
    if (strings->bytes > strings->checked_bytes) {
        strings->checked_bytes = 1.5 * strings->bytes;
        if (!cop_source_check_memory(strings->book->package.source, strings->checked_bytes, error))
            return FALSE;
    }
    g_ptr_array_add(strings->book->strings, g_strdup(cop_xml_text_unescape(&strings->gathered)));
    g_string_truncate(strings->gathered.text, 0);
    return TRUE;
}

gboolean cop_workbook_load(CopWorkbook *book, GError **error)
{
    static const CopXmlHandlers handlers = {start_in_string, end_in_string, gather_string, FALSE};
    g_autoptr(GString) text = g_string_new(NULL);
    Strings strings = {.book = book, .gathered = {.text = text}};
    return (!book->strings_part ||
            cop_package_parse(&book->package, book->strings_part, &handlers, &strings, error)) &&
           (!book->styles_part || cop_workbook_read_styles(book, error));
}

void cop_workbook_clear(CopWorkbook *book)
{
    g_free(book->package.bytes);
    g_free(book->strings_part);
    g_free(book->styles_part);
    g_clear_pointer(&book->sheets, g_array_unref);
    g_clear_pointer(&book->strings, g_ptr_array_unref);
    g_clear_pointer(&book->styles, g_array_unref);
}
