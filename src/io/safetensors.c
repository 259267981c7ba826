#include "io/safetensors.h"

#include <endian.h>
#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

// The first is the format's own limit. The second bounds the memory of the parsed header; a
// matrix takes nine of those values.
enum { MAX_HEADER_SIZE = 100000000, MAX_HEADER_VALUES = 2000000, LENGTH_SIZE = 8 };

static const char metadata_key[] = "__metadata__";

static const char *const dtype_codes[DTYPE_COUNT] = {
    [DTYPE_BOOL] = "BOOL",   [DTYPE_UINT8] = "U8",      [DTYPE_INT8] = "I8",
    [DTYPE_INT16] = "I16",   [DTYPE_INT32] = "I32",     [DTYPE_INT64] = "I64",
    [DTYPE_FLOAT16] = "F16", [DTYPE_BFLOAT16] = "BF16", [DTYPE_FLOAT32] = "F32",
    [DTYPE_FLOAT64] = "F64",
};

typedef struct {
  const char *name;
  const json_t *fields;
  int64_t begin, end;
} Entry;

// The place of the next byte that is outside the strings of a JSON text, or else `size`.
static int64_t skip_strings(const char *text, int64_t size, int64_t at) {
  for (; at < size && text[at] == '"'; at++) {
    for (at++; at < size && text[at] != '"'; at++) at += text[at] == '\\';
  }
  return min_int64(at, size);
}

static int64_t count_values(const char *text, int64_t size) {
  int64_t values = 0;
  for (int64_t at = 0; (at = skip_strings(text, size, at)) < size; at++) {
    values += text[at] == ',' || text[at] == '[' || text[at] == '{';
  }
  return values;
}

static bool check_header_limits(Context *ctx, const char *path, int64_t size, int64_t values) {
  if (size <= MAX_HEADER_SIZE && values <= MAX_HEADER_VALUES) return true;
  return fail(ctx, "the header of %s is too large: the limits are %d bytes and %d values", path,
              MAX_HEADER_SIZE, MAX_HEADER_VALUES);
}

// Jansson aborts at a decimal point in a locale whose own has several bytes. No field that is read
// may be a real number, so the value of one does not matter, and 1.25 becomes 1e0. The text has a
// zero byte after it.
static void remove_decimal_points(char *text, int64_t size) {
  for (int64_t at = 0; (at = skip_strings(text, size, at)) < size; at++) {
    size_t length = text[at] == '.' ? strspn(text + at + 1, "0123456789eE+-") : 0;
    if (length == 0) continue;
    memset(text + at + 1, ' ', length);
    text[at] = 'e';
    text[at + 1] = '0';
  }
}

// Jansson's lexer drops the bytes that it has no memory for, and then overruns its buffer. So this
// checks first that there is as much as it could ask for.
static bool check_memory_to_parse(const Source *source, int64_t size, int64_t values) {
  enum { PER_BYTE = 5, PER_VALUE = 192 };
  void *volatile room = malloc((size_t)(PER_BYTE * size + PER_VALUE * (values + 1)));
  bool has_room = room != NULL;
  free(room);
  return has_room || refuse_memory(source->ctx, source->name);
}

static json_t *parse_header(const Source *source, int64_t size) {
  Context *ctx = source->ctx;
  char *text = scope_zeroed(ctx, size + 1, 1);
  if (!text || !read_header_bytes(source, text, size)) return NULL;
  int64_t values = count_values(text, size);
  if (!check_header_limits(ctx, source->name, size, values) ||
      !check_memory_to_parse(source, size, values)) {
    return NULL;
  }
  remove_decimal_points(text, size);
  json_error_t error;
  errno = 0; // Jansson reports a lack of memory as bad syntax
  json_t *header = json_loadb(text, (size_t)size, JSON_REJECT_DUPLICATES, &error);
  if (json_is_object(header)) return header;
  if (!header && errno == ENOMEM) return refuse_memory(ctx, source->name), NULL;
  record_error(ctx, "%s has a damaged header: %s", source->name,
               header ? "it is not a JSON object" : error.text);
  json_decref(header);
  return NULL;
}

// Also gives how many bytes follow the header.
static json_t *read_header(const Source *source, int64_t *room) {
  uint64_t field;
  if (!read_header_bytes(source, &field, LENGTH_SIZE)) return NULL;
  uint64_t size = le64toh(field);
  if (size > MAX_HEADER_SIZE && size > (uint64_t)source->size) {
    refuse_format(source, "a safetensors", &field, LENGTH_SIZE);
    return NULL;
  }
  if (!check_header_limits(source->ctx, source->name, (int64_t)size, 0)) return NULL;
  *room = source->size - LENGTH_SIZE - (int64_t)size;
  if (*room < 0) {
    return fail(source->ctx, "%s is truncated: it ends within its header", source->name);
  }
  Scope scope = scope_open(source->ctx);
  json_t *header = parse_header(source, (int64_t)size);
  scope_close(source->ctx, scope);
  return header;
}

static bool refuse_entry(const Source *source, const Entry *entry, const char *fault) {
  return fail(source->ctx, "%s has a damaged header: '%.200s' %s", source->name, entry->name,
              fault);
}

static bool read_sizes(const json_t *list, int64_t *sizes) {
  for (size_t i = 0; i < json_array_size(list); i++) {
    const json_t *item = json_array_get(list, i);
    if (!json_is_integer(item) || json_integer_value(item) < 0) return false;
    sizes[i] = json_integer_value(item);
  }
  return json_is_array(list);
}

static bool read_layout(const Source *source, const Entry *entry, Layout *layout) {
  const char *code = json_string_value(json_object_get(entry->fields, "dtype"));
  if (!code) return refuse_entry(source, entry, "has no dtype");
  layout->dtype = 0;
  while (layout->dtype < DTYPE_COUNT && strcmp(dtype_codes[layout->dtype], code) != 0) {
    layout->dtype++;
  }
  if (layout->dtype == DTYPE_COUNT) {
    return fail(source->ctx, "'%.200s' in %s has the dtype %.40s, which wick lacks", entry->name,
                source->name, code);
  }
  const json_t *shape = json_object_get(entry->fields, "shape");
  if (json_array_size(shape) > MAX_RANK) {
    return fail(source->ctx, "'%.200s' in %s has %zu dimensions, and a tensor at most %d",
                entry->name, source->name, json_array_size(shape), MAX_RANK);
  }
  layout->shape.ndim = (int)json_array_size(shape);
  if (!read_sizes(shape, layout->shape.dims)) {
    return refuse_entry(source, entry, "has no shape of integers from 0 up");
  }
  layout_make_row_major(layout);
  return true;
}

static bool read_range(const Source *source, Entry *entry) {
  Layout layout;
  if (!read_layout(source, entry, &layout)) return false;
  const json_t *offsets = json_object_get(entry->fields, "data_offsets");
  int64_t range[2] = {0};
  if (json_array_size(offsets) != 2 || !read_sizes(offsets, range) || range[0] > range[1]) {
    return refuse_entry(source, entry, "has no data_offsets that are a range of bytes");
  }
  entry->begin = range[0];
  entry->end = range[1];
  if (size_in_bytes(layout.dtype, &layout.shape) == entry->end - entry->begin) return true;
  return fail(source->ctx, "%s is inconsistent: '%.200s' has %" PRId64 " bytes, not those of %s %s",
              source->name, entry->name, entry->end - entry->begin, shape_text(&layout.shape).text,
              dtype_name(layout.dtype));
}

static int compare_ranges(const void *first, const void *second) {
  const Entry *a = first;
  const Entry *b = second;
  if (a->begin != b->begin) return a->begin < b->begin ? -1 : 1;
  return (a->end > b->end) - (a->end < b->end);
}

// The ranges, in order, must cover the data exactly once. So the tensors are no larger than it.
static bool check_coverage(const Source *source, const Entry *entries, int64_t count,
                           int64_t room) {
  int64_t covered = 0;
  for (const Entry *entry = entries; entry < entries + count; entry++) {
    if (entry->end > room) {
      return fail(source->ctx,
                  "%s is truncated: it has %" PRId64 " bytes of data, and its header announces "
                  "%" PRId64,
                  source->name, room, max_int64(entry->end, entries[count - 1].end));
    }
    if (entry->begin != covered) {
      return fail(source->ctx, "%s is inconsistent: the bytes of '%.200s' %s", source->name,
                  entry->name, entry->begin < covered ? "overlap another's" : "come after a gap");
    }
    covered = entry->end;
  }
  return covered == room ||
         fail(source->ctx, "%s has more data than its header announces", source->name);
}

static bool read_tensors(const Source *source, json_t *header, int64_t room, NamedList *tensors) {
  Context *ctx = source->ctx;
  int64_t count = (int64_t)json_object_size(header);
  Entry *entries = scope_allocate(ctx, count, sizeof *entries);
  *tensors = named_list_new(ctx, count);
  if (!entries || !tensors->items) return false;
  void *next = json_object_iter(header);
  for (Entry *entry = entries; next; entry++, next = json_object_iter_next(header, next)) {
    *entry = (Entry){.name = json_object_iter_key(next), .fields = json_object_iter_value(next)};
    if (!read_range(source, entry)) return false;
  }
  qsort(entries, (size_t)count, sizeof *entries, compare_ranges);
  if (!check_coverage(source, entries, count, room)) return false;
  for (const Entry *entry = entries; entry < entries + count; entry++) {
    Layout layout;
    if (!read_layout(source, entry, &layout)) return false;
    Tensor *tensor = read_tensor(source, &layout, LOW_BYTE_FIRST);
    if (!add_named(ctx, tensors, entry->name, strlen(entry->name), tensor)) return false;
  }
  return true;
}

static bool add_text(Context *ctx, Metadata *metadata, const char *text) {
  size_t size = strlen(text) + 1;
  char *copy = scope_allocate(ctx, (int64_t)size, 1);
  if (copy) metadata->texts[metadata->count++] = memcpy(copy, text, size);
  return copy != NULL;
}

// Removes it from the header.
static bool take_metadata(const Source *source, json_t *header, Metadata *metadata) {
  Context *ctx = source->ctx;
  json_t *fields = json_object_get(header, metadata_key);
  int64_t capacity = 2 * (int64_t)json_object_size(fields);
  *metadata = (Metadata){.texts = scope_allocate(ctx, capacity, sizeof(char *))};
  if (!metadata->texts) return false;
  bool is_sound = !fields || json_is_null(fields) || json_is_object(fields);
  for (void *at = json_object_iter(fields); at && is_sound;
       at = json_object_iter_next(fields, at)) {
    const char *value = json_string_value(json_object_iter_value(at));
    is_sound = value && add_text(ctx, metadata, json_object_iter_key(at)) &&
               add_text(ctx, metadata, value);
  }
  json_object_del(header, metadata_key);
  return is_sound || refuse_entry(source, &(Entry){.name = metadata_key}, "is no map of strings");
}

bool read_safetensors(Context *ctx, const char *path, NamedList *tensors, Metadata *metadata) {
  Source source;
  if (!open_source(ctx, path, &source)) return false;
  int64_t room = 0;
  json_t *header = read_header(&source, &room);
  bool ok = header && take_metadata(&source, header, metadata) &&
            read_tensors(&source, header, room, tensors);
  json_decref(header);
  close_source(&source);
  return ok;
}

// Wider elements go first, so that every tensor is aligned for a reader that maps the file.
static int compare_placement(const void *first, const void *second) {
  const Named *a = first;
  const Named *b = second;
  int64_t narrower = dtype_size(b->tensor->dtype) - dtype_size(a->tensor->dtype);
  return narrower ? (int)narrower : strcmp(a->name, b->name);
}

static json_t *describe_tensor(const Tensor *tensor, int64_t *offset) {
  json_t *shape = json_array();
  for (int d = 0; d < tensor->ndim; d++) {
    if (json_array_append_new(shape, json_integer(tensor->shape[d])) != 0) {
      json_decref(shape);
      return NULL;
    }
  }
  json_int_t begin = *offset;
  *offset += tensor->numel * dtype_size(tensor->dtype);
  return json_pack("{s:s, s:o, s:[I, I]}", "dtype", dtype_codes[tensor->dtype], "shape", shape,
                   "data_offsets", begin, (json_int_t)*offset);
}

// Jansson's functions fail on NULL, and release what they were given.
static json_t *describe_all(NamedList tensors, Metadata metadata) {
  json_t *header = json_object();
  bool ok = metadata.count == 0 || json_object_set_new(header, metadata_key, json_object()) == 0;
  for (int64_t i = 0; ok && i < metadata.count; i += 2) {
    ok = json_object_set_new(json_object_get(header, metadata_key), metadata.texts[i],
                             json_string(metadata.texts[i + 1])) == 0;
  }
  int64_t offset = 0;
  for (const Named *item = tensors.items; ok && item < tensors.items + tensors.count; item++) {
    ok = json_object_set_new(header, item->name, describe_tensor(item->tensor, &offset)) == 0;
  }
  if (ok) return header;
  json_decref(header);
  return NULL;
}

// Not by json_dumps, which leaves out of a key what it has no memory for.
static char *compose_header(Context *ctx, const char *path, NamedList tensors, Metadata metadata) {
  json_t *header = describe_all(tensors, metadata);
  size_t size = json_dumpb(header, NULL, 0, JSON_COMPACT);
  char *text = size ? scope_zeroed(ctx, (int64_t)size + 1, 1) : NULL;
  bool ok = text && json_dumpb(header, text, size, JSON_COMPACT) == size;
  json_decref(header);
  if (!ok) return refuse_memory(ctx, path), NULL;
  ok = check_header_limits(ctx, path, (int64_t)size, count_values(text, (int64_t)size));
  return ok ? text : NULL;
}

static bool write_contents(const Output *output, const char *header, NamedList tensors) {
  size_t length = strlen(header);
  size_t padding = -length % LENGTH_SIZE;
  uint64_t field = htole64(length + padding);
  bool ok = write_bytes(output, &field, LENGTH_SIZE) && write_bytes(output, header, length) &&
            write_bytes(output, "       ", padding);
  for (int64_t i = 0; ok && i < tensors.count; i++) {
    ok = write_tensor(output, tensors.items[i].tensor, LOW_BYTE_FIRST);
  }
  return ok;
}

bool write_safetensors(Context *ctx, const char *path, NamedList tensors, Metadata metadata) {
  for (int64_t i = 0; i < tensors.count; i++) {
    if (strcmp(tensors.items[i].name, metadata_key) == 0) {
      return fail(ctx, "no tensor can be named %s, which the format reserves", metadata_key);
    }
  }
  qsort(tensors.items, (size_t)tensors.count, sizeof(Named), compare_placement);
  const char *header = compose_header(ctx, path, tensors, metadata);
  Output output;
  return header && open_output(ctx, path, &output) &&
         close_output(&output, write_contents(&output, header, tensors));
}
