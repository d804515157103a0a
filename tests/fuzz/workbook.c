/* The parts of an xlsx workbook, zipped here: a changed archive would only fail its checksums. */
#include "harness.h"

#include <archive.h>
#include <archive_entry.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {
        "xl/workbook.xml",
        "xl/_rels/workbook.xml.rels",
        "xl/worksheets/sheet1.xml",
        "xl/sharedStrings.xml",
        "xl/styles.xml",
        "_rels/.rels",
    };
    Part parts[G_N_ELEMENTS(names)];
    split_input(data, size, parts, G_N_ELEMENTS(parts));

    size_t capacity = size + 4096, length = 0;
    g_autofree char *bytes = g_malloc(capacity);
    struct archive *zip = archive_write_new();
    archive_write_set_format_zip(zip);
    archive_write_zip_set_compression_store(zip);
    archive_write_open_memory(zip, bytes, capacity, &length);
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, names[i]);
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, (la_int64_t)parts[i].length);
        archive_write_header(zip, entry);
        archive_write_data(zip, parts[i].bytes, parts[i].length);
        archive_entry_free(entry);
    }
    g_assert_cmpint(archive_write_free(zip), ==, ARCHIVE_OK);
    read_checked(write_part("input", (Part){bytes, length}), NULL);
    return 0;
}
