#include "app/session/search.h"

#include "app/session/describe.h"
#include "data/matrix.h"

#define SEPARATORS "\n\r\t,;"
#define ALIAS_SEPARATOR "///" /* as microarray platforms list a probe's genes */

typedef struct {
    char *text, *key;
    GPatternSpec *pattern; /* NULL unless it has a wildcard */
    gboolean is_found;
} Term;

typedef struct {
    GPtrArray *all, *patterned;
    GHashTable *by_key;
    gboolean matches_inside;
} Terms;

typedef struct {
    const CopMatrix *matrix;
    GCancellable *cancellable;
    CopSearch *search;
} Scan;

static char *fold(const char *text)
{
    return g_strstrip(g_str_is_ascii(text) ? g_ascii_strdown(text, -1) : g_utf8_casefold(text, -1));
}

static void free_term(gpointer data)
{
    Term *term = data;
    g_free(term->text);
    g_free(term->key);
    g_clear_pointer(&term->pattern, g_pattern_spec_free);
    g_free(term);
}

static Terms *terms_new(void)
{
    Terms *terms = g_new(Terms, 1);
    *terms = (Terms){g_ptr_array_new_with_free_func(free_term), g_ptr_array_new(),
                     g_hash_table_new(g_str_hash, g_str_equal), FALSE};
    return terms;
}

static void terms_free(Terms *terms)
{
    g_hash_table_unref(terms->by_key);
    g_ptr_array_unref(terms->patterned);
    g_ptr_array_unref(terms->all);
    g_free(terms);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Terms, terms_free)

static void add_term(Terms *terms, const char *text, gboolean allows_wildcards)
{
    g_autofree char *valid = g_strstrip(g_utf8_make_valid(text, -1));
    g_autofree char *key = fold(valid);
    if (*key == '\0' || g_hash_table_contains(terms->by_key, key))
        return;
    Term *term = g_new0(Term, 1);
    term->text = g_steal_pointer(&valid);
    term->key = g_steal_pointer(&key);
    if (allows_wildcards && strchr(term->key, '*')) {
        term->pattern = g_pattern_spec_new(term->key);
        g_ptr_array_add(terms->patterned, term);
    }
    g_ptr_array_add(terms->all, term);
    g_hash_table_insert(terms->by_key, term->key, term);
}

/* Lists come quoted from R, Python and spreadsheets. */
static char *unquote(char *text)
{
    gsize length = strlen(g_strstrip(text));
    if (length < 2 || !strchr("\"'", text[0]) || text[length - 1] != text[0] ||
        strchr(text + 1, text[0]) != text + length - 1)
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

static void add_terms(Terms *terms, const char *text, const char *separators)
{
    g_auto(GStrv) pieces = g_strsplit_set(text, separators, -1);
    for (char **piece = pieces; *piece; piece++)
        add_term(terms, unquote(*piece), TRUE);
}

static gboolean match_key(Terms *terms, const char *key)
{
    Term *term = g_hash_table_lookup(terms->by_key, key);
    if (terms->matches_inside && strstr(key, ((Term *)terms->all->pdata[0])->key))
        term = terms->all->pdata[0];
    gboolean matches = term != NULL;
    if (term)
        term->is_found = TRUE;
    for (guint i = 0; i < terms->patterned->len; i++) {
        term = terms->patterned->pdata[i];
        if (g_pattern_spec_match_string(term->pattern, key))
            matches = term->is_found = TRUE;
    }
    return matches;
}

static gboolean match_text(Terms *terms, const char *text)
{
    g_autofree char *key = fold(text);
    gboolean matches = *key != '\0' && match_key(terms, key);
    if (strstr(key, ALIAS_SEPARATOR)) {
        g_auto(GStrv) aliases = g_strsplit(key, ALIAS_SEPARATOR, -1);
        for (char **alias = aliases; *alias; alias++)
            matches |= match_key(terms, g_strstrip(*alias));
    }
    return matches;
}

/* With no `texts`, each index goes by its number. */
static void scan_texts(const Scan *scan, Terms *terms, CopAxis axis, const CopTextColumn *texts)
{
    CopIndexSet *found = scan->search->found[axis];
    for (gint64 i = 0; i < found->length && terms->all->len > 0; i++) {
        if (i % 4096 == 0 && g_cancellable_is_cancelled(scan->cancellable))
            return;
        char number[24];
        if (!texts)
            g_snprintf(number, sizeof number, "%" G_GINT64_FORMAT, i + 1);
        if (match_text(terms, texts ? texts->values[i] : number))
            cop_index_set_put(found, i, TRUE);
    }
}

static void scan_annotations(const Scan *scan, Terms *terms, CopAxis axis)
{
    const CopNames *names = cop_matrix_get_names(scan->matrix, axis);
    for (guint i = 0; i < cop_names_count_annotations(names); i++)
        scan_texts(scan, terms, axis, cop_names_get_annotation(names, i));
}

static void scan_names(const Scan *scan, Terms *terms, CopAxis axis)
{
    scan_texts(scan, terms, axis, cop_names_get_names(cop_matrix_get_names(scan->matrix, axis)));
}

static void scan_all(const Scan *scan, Terms *terms)
{
    for (CopAxis axis = COP_AXIS_ROWS; axis <= COP_AXIS_COLUMNS; axis++) {
        scan_names(scan, terms, axis);
        scan_annotations(scan, terms, axis);
    }
}

static CopSearch *search_new(const CopMatrix *matrix)
{
    CopSearch *search = g_new0(CopSearch, 1);
    for (CopAxis axis = COP_AXIS_ROWS; axis <= COP_AXIS_COLUMNS; axis++)
        search->found[axis] = cop_index_set_new(cop_matrix_get_length(matrix, axis));
    search->missing = g_ptr_array_new_with_free_func(g_free);
    return search;
}

static void report(CopSearch *search, const Terms *terms)
{
    for (guint i = 0; i < terms->all->len; i++) {
        const Term *term = terms->all->pdata[i];
        if (!term->is_found)
            g_ptr_array_add(search->missing, g_strdup(term->text));
    }
}

static guint count_found(const Terms *terms)
{
    guint count = 0;
    for (guint i = 0; i < terms->all->len; i++)
        count += ((Term *)terms->all->pdata[i])->is_found;
    return count;
}

/* Names may hold spaces, so a space parts terms only in a piece that matches nothing as it is. */
static void search_list(const Scan *scan, const char *query)
{
    g_autoptr(Terms) pieces = terms_new();
    add_terms(pieces, query, SEPARATORS);
    scan_all(scan, pieces);
    if (pieces->all->len == 1 && count_found(pieces) == 0) {
        pieces->matches_inside = TRUE;
        scan_all(scan, pieces);
    }

    g_autoptr(Terms) words = terms_new();
    for (guint i = 0; i < pieces->all->len; i++) {
        const Term *piece = pieces->all->pdata[i];
        if (!piece->is_found)
            add_terms(words, piece->text, " ");
    }
    scan_all(scan, words);
    scan->search->n_terms = count_found(pieces) + words->all->len;
    report(scan->search, words);
}

CopSearch *cop_search(const CopMatrix *matrix, const char *query, GCancellable *cancellable)
{
    g_autoptr(CopSearch) search = search_new(matrix);
    const Scan scan = {matrix, cancellable, search};

    /* One name may hold a separator too, as "2,3-bisphosphoglycerate mutase" does. */
    g_autoptr(Terms) whole = terms_new();
    if (strpbrk(query, ",;") && !strchr(query, '\n'))
        add_term(whole, query, FALSE);
    scan_all(&scan, whole);
    search->n_terms = count_found(whole);
    if (search->n_terms == 0)
        search_list(&scan, query);
    return g_cancellable_is_cancelled(cancellable) ? NULL : g_steal_pointer(&search);
}

CopSearch *cop_search_terms(const CopMatrix *matrix, CopAxis axis, const char *const *terms)
{
    const Scan scan = {matrix, NULL, search_new(matrix)};
    g_autoptr(Terms) all = terms_new();
    for (; *terms; terms++)
        add_term(all, *terms, FALSE);
    scan_names(&scan, all, axis);

    g_autoptr(Terms) rest = terms_new();
    for (guint i = 0; i < all->all->len; i++) {
        const Term *term = all->all->pdata[i];
        if (!term->is_found)
            add_term(rest, term->text, FALSE);
    }
    scan_annotations(&scan, rest, axis);
    scan.search->n_terms = all->all->len;
    report(scan.search, rest);
    return scan.search;
}

void cop_search_free(CopSearch *search)
{
    cop_index_set_unref(search->found[COP_AXIS_ROWS]);
    cop_index_set_unref(search->found[COP_AXIS_COLUMNS]);
    g_ptr_array_unref(search->missing);
    g_free(search);
}

static char *describe_number(gint64 count, const char *noun)
{
    g_autofree char *number = cop_describe_count(count);
    return g_strdup_printf("%s %s%s", number, noun, count == 1 ? "" : "s");
}

char *cop_describe_extent(gint64 rows, gint64 columns)
{
    g_autofree char *of_rows = describe_number(rows, "row");
    g_autofree char *of_columns = describe_number(columns, "column");
    if (rows > 0 && columns > 0)
        return g_strdup_printf("%s and %s", of_rows, of_columns);
    return g_strdup(columns > 0 ? of_columns : of_rows);
}

char *cop_search_describe(const CopSearch *search)
{
    gint64 rows = search->found[COP_AXIS_ROWS]->count;
    gint64 columns = search->found[COP_AXIS_COLUMNS]->count;
    if (rows + columns == 0)
        return g_strdup(search->n_terms > 0 ? "Not found" : "");
    g_autofree char *extent = cop_describe_extent(rows, columns);
    if (search->missing->len == 0)
        return g_steal_pointer(&extent);
    return g_strdup_printf("%s; %u of %u not found", extent, search->missing->len, search->n_terms);
}

char *cop_search_list_missing(const CopSearch *search, guint most)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(search->missing->len, most); i++)
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "", (char *)search->missing->pdata[i]);
    if (search->missing->len > most)
        g_string_append_printf(text, " and %u more", search->missing->len - most);
    return g_string_free(text, FALSE);
}
