#include "level/document.h"

#include "level/bulk.h"

/* ---- Paths ----------------------------------------------------------------------------------- */

static bool path_is_slash(char c) { return c == '/' || c == '\\'; }

static bool path_is_absolute(const char *path) {
    return path_is_slash(path[0]) || (path[0] && path[1] == ':' && path_is_slash(path[2]));
}

/* The length of all that comes before the last name in the first `size` bytes. */
static size_t path_folder_size(const char *path, size_t size) {
    while (size > 0 && !path_is_slash(path[size - 1])) size--;
    return size;
}

/* Adds one name and a slash to a path of `size` bytes that ends in one. Returns the new size. */
static size_t path_step(char *path, size_t size, const char *name, size_t length) {
    if (length == 1 && name[0] == '.') return size;
    if (length == 0 && size > 0 && (size > 1 || path[0] != '/')) return size;
    if (length == 2 && name[0] == '.' && name[1] == '.' && size > 0) {
        const size_t parent = path_folder_size(path, size - 1), last = size - 1 - parent;
        if (last > 0 && !(last == 2 && strncmp(path + parent, "..", 2) == 0)) return parent;
    }
    memmove(path + size, name, length);
    path[size + length] = '/';
    return size + length + 1;
}

/* The disk is left to work out ".." itself, since only it knows where a linked folder leads. */
static void path_tidy(char *path, bool resolve_dots) {
    for (char *slash = strchr(path, '\\'); slash; slash = strchr(slash, '\\')) *slash = '/';
    if (!resolve_dots) return;
    size_t size = 0;
    for (const char *name = path, *end = path + strlen(path); name < end;) {
        const size_t length = strcspn(name, "/");
        size = path_step(path, size, name, length);
        name += length + 1;
    }
    path[size > 0 ? size - 1 : 0] = '\0';
}

void document_resolve(Loader *loader, const char *reference, Path *path) {
    const char *from =
        loader->document && !path_is_absolute(reference) ? loader->document->path : "";
    const size_t folder = path_folder_size(from, strlen(from)), size = strlen(reference);
    path->text[0] = '\0';
    if (folder + size + 2 > sizeof path->text) {
        loader_fail(loader, SHOVE_ERROR_LIMIT,
                    "the path \"%.80s...\" is past the limit of %d bytes", reference,
                    DOCUMENT_MAX_PATH - 2);
        return;
    }
    memcpy(path->text, from, folder);
    memcpy(path->text + folder, reference, size + 1);
    path_tidy(path->text, loader->def->files.open != NULL);
}

/* Whether two paths read the same once their dots are worked out. */
static bool path_same(const char *a, const char *b) {
    Path tidy_a, tidy_b;
    memcpy(tidy_a.text, a, strlen(a) + 1);
    memcpy(tidy_b.text, b, strlen(b) + 1);
    path_tidy(tidy_a.text, true);
    path_tidy(tidy_b.text, true);
    return strcmp(tidy_a.text, tidy_b.text) == 0;
}

/* ---- Documents ------------------------------------------------------------------------------- */

/* What cJSON takes for a value and its key, with the allocator's overhead. */
enum { DOCUMENT_BYTES_A_VALUE = 104 };

static void document_parse_json(Loader *loader, Document *document, Text *text) {
    TextError error;
    size_t values = 0;
    bulk_pack(text);
    const shove_status status = json_parse(text, &values, &document->root, &error);
    if (status != SHOVE_OK) loader_fail(loader, status, "%s", error.cause);
    else if (loader_charge(loader, values * DOCUMENT_BYTES_A_VALUE))
        document->charged = values * DOCUMENT_BYTES_A_VALUE;
}

static void document_push(Loader *loader, Document *document, const char *path) {
    *document = (Document){.path = path,
                           .arena.allocator = loader->def->allocator,
                           .outer = loader->document,
                           .outer_place = loader->place};
    loader->document = document;
}

/* Takes over the outcome of reading the text. From here on, faults are this file's. */
static void document_parse(Loader *loader, Document *document, shove_status status, Text *text,
                           const TextError *error) {
    loader->place = (Place){.file = *document->path ? document->path : NULL};
    if (status != SHOVE_OK) {
        loader_fail(loader, status, "%s", error->cause);
        return;
    }
    document->xml = *text_skip_space(text->data) == '<';
    if (document->xml) document->root = tiled_xml_parse(loader, &document->arena, text);
    else document_parse_json(loader, document, text);
    text_free(text);
}

static shove_status document_read(const shove_level_files *files, const char *path, Text *text,
                                  TextError *error) {
    if (!files->open) return text_from_file(path, text, error);
    const void *bytes = NULL;
    size_t size = 0;
    if (!files->open(files->context, path, &bytes, &size)) {
        text_describe(error, NULL, 0, "the file callback does not have the file");
        return SHOVE_ERROR_FILE;
    }
    const shove_status status = text_from_bytes(bytes, bytes ? size : 0, text, error);
    if (files->close) files->close(files->context, bytes, size);
    return status;
}

static void document_check_reference(Loader *loader, const char *path, const char *what) {
    int depth = 0;
    for (const Document *open = loader->document; open; open = open->outer, depth++)
        if (path_same(open->path, path))
            loader_fail(loader, SHOVE_ERROR_FORMAT, "%s \"%.300s\" closes a cycle of references",
                        what, path);
    if (depth >= DOCUMENT_MAX_DEPTH)
        loader_fail(loader, SHOVE_ERROR_LIMIT,
                    "past the limit of %d files that each refer to the next: is it a cycle?",
                    DOCUMENT_MAX_DEPTH);
    if (++loader->files >= SHOVE_LEVEL_MAX_FILES)
        loader_fail(loader, SHOVE_ERROR_LIMIT, "past the limit of %d files", SHOVE_LEVEL_MAX_FILES);
}

void document_open(Loader *loader, Document *document, const char *path, const char *what) {
    if (what) document_check_reference(loader, path, what);
    document_push(loader, document, path);
    if (!loader_ok(loader)) return;
    Text text = {0};
    TextError error;
    const shove_status status = document_read(&loader->def->files, path, &text, &error);
    if (status == SHOVE_ERROR_FILE && what)
        loader_fail(loader, status, "%s \"%.300s\": %s", what, path, error.cause);
    document_parse(loader, document, status, &text, &error);
}

void document_open_bytes(Loader *loader, Document *document, const char *path, const void *bytes,
                         size_t size) {
    document_push(loader, document, path);
    Text text;
    TextError error;
    document_parse(loader, document, text_from_bytes(bytes, size, &text, &error), &text, &error);
}

void document_close(Loader *loader, Document *document) {
    if (!document->xml) cJSON_Delete(document->root);
    arena_free(loader, &document->arena);
    loader->bytes -= document->charged;
    loader->document = document->outer;
    loader->place = document->outer_place;
}
