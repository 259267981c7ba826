#include "io/npy.h"

#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAGIC_SIZE = 6, PREAMBLE_SIZE = 10, ALIGNMENT = 64, MAX_HEADER_SIZE = 1 << 20 };

static const char magic[] = "\x93NUMPY";

// NULL where the format has none.
static const char *const dtype_codes[DTYPE_COUNT] = {
    [DTYPE_BOOL] = "b1",    [DTYPE_UINT8] = "u1",   [DTYPE_INT8] = "i1",
    [DTYPE_INT16] = "i2",   [DTYPE_INT32] = "i4",   [DTYPE_INT64] = "i8",
    [DTYPE_FLOAT16] = "f2", [DTYPE_FLOAT32] = "f4", [DTYPE_FLOAT64] = "f8",
};

// NumPy's names for the others, by how their codes begin.
static const char *const foreign_dtypes[][2] = {
    {"u2", "uint16"},     {"u4", "uint32"},      {"u8", "uint64"},      {"f16", "float128"},
    {"c8", "complex64"},  {"c16", "complex128"}, {"c32", "complex256"}, {"M", "datetime64"},
    {"m", "timedelta64"}, {"U", "str"},          {"S", "bytes"},        {"V", "void"},
};

// The header's dict, as it is parsed.
typedef struct {
  const char *at;
  char descr[32];
  bool is_structured, is_fortran, has_order, has_shape;
  int64_t rank; // may be more than the shape has room for
  Shape shape;
} Dict;

static bool take(Dict *dict, const char *token) {
  dict->at += strspn(dict->at, " \t\r\n");
  bool is_there = strncmp(dict->at, token, strlen(token)) == 0;
  if (is_there) dict->at += strlen(token);
  return is_there;
}

static bool take_string(Dict *dict, char *text, size_t capacity) {
  if (!take(dict, "'") && !take(dict, "\"")) return false;
  const char *end = strchr(dict->at, dict->at[-1]);
  if (!end || (size_t)(end - dict->at) >= capacity) return false;
  snprintf(text, capacity, "%.*s", (int)(end - dict->at), dict->at);
  dict->at = end + 1;
  return true;
}

static bool take_shape(Dict *dict) {
  if (!take(dict, "(")) return false;
  for (dict->rank = 0; !take(dict, ")"); dict->rank++) {
    if (*dict->at < '0' || *dict->at > '9') return false;
    char *end;
    errno = 0;
    int64_t extent = strtoll(dict->at, &end, 10);
    if (dict->rank < MAX_RANK) dict->shape.dims[dict->rank] = extent;
    dict->at = end + (*end == 'L'); // as Python 2 wrote them
    if (errno != 0 || (!take(dict, ",") && *dict->at != ')')) return false;
  }
  return true;
}

static bool take_field(Dict *dict) {
  char key[16];
  if (!take_string(dict, key, sizeof key) || !take(dict, ":")) return false;
  if (strcmp(key, "shape") == 0) return dict->has_shape = take_shape(dict);
  if (strcmp(key, "fortran_order") == 0) {
    dict->is_fortran = take(dict, "True");
    return dict->has_order = dict->is_fortran || take(dict, "False");
  }
  if (strcmp(key, "descr") != 0) return false;
  dict->is_structured = take(dict, "[");
  return !dict->is_structured && take_string(dict, dict->descr, sizeof dict->descr);
}

static bool take_dict(Dict *dict) {
  if (!take(dict, "{")) return false;
  while (!take(dict, "}")) {
    if (!take_field(dict) || (!take(dict, ",") && *dict->at != '}')) return false;
  }
  return take(dict, "") && !*dict->at && dict->descr[0] && dict->has_order && dict->has_shape;
}

static bool read_dtype(const Source *source, const char *descr, NpyArray *array, bool *is_pickled) {
  const char *code = descr + (strchr("<>|=", descr[0]) != NULL);
  array->order = descr[0] == '>' ? HIGH_BYTE_FIRST : HOST_BYTE_ORDER;
  if (descr[0] == '<') array->order = LOW_BYTE_FIRST;
  for (DType dtype = 0; dtype < DTYPE_COUNT; dtype++) {
    array->layout.dtype = dtype;
    if (dtype_codes[dtype] && strcmp(dtype_codes[dtype], code) == 0) return true;
  }
  *is_pickled = code[0] == 'O';
  const char *name = *is_pickled ? "object" : "of an unknown kind";
  for (size_t i = 0; i < sizeof foreign_dtypes / sizeof *foreign_dtypes; i++) {
    const char *start = foreign_dtypes[i][0];
    if (strncmp(code, start, strlen(start)) == 0) name = foreign_dtypes[i][1];
  }
  return fail(source->ctx, "%s has the dtype %s ('%s'), which wick lacks", source->name, name,
              descr);
}

static bool parse_header(const Source *source, const char *text, NpyArray *array,
                         bool *is_pickled) {
  Context *ctx = source->ctx;
  Dict dict = {.at = text};
  if (!take_dict(&dict)) {
    return fail(ctx, "%s has %s", source->name,
                dict.is_structured
                    ? "a structured dtype, which wick lacks; save each field as an array"
                    : "a damaged header: it is no dict of descr, fortran_order and shape");
  }
  if (!read_dtype(source, dict.descr, array, is_pickled)) return false;
  if (dict.rank > MAX_RANK) {
    return fail(ctx, "%s has %d dimensions, and a tensor at most %d", source->name, (int)dict.rank,
                MAX_RANK);
  }
  Layout *layout = &array->layout;
  layout->shape = shape_of((int)dict.rank, dict.shape.dims);
  int64_t order[MAX_RANK];
  for (int d = 0; d < MAX_RANK; d++) order[d] = dict.is_fortran ? d + 1 : MAX_RANK - d;
  layout_make_dense_like(layout, order);
  return true;
}

// Reads up to the dict, and gives the sizes of what it has read and of the dict.
static bool read_preamble(const Source *source, int64_t *own_size, int64_t *dict_size) {
  uint8_t start[MAGIC_SIZE + 2];
  if (!read_header_bytes(source, start, sizeof start)) return false;
  if (memcmp(start, magic, MAGIC_SIZE) != 0) {
    return refuse_format(source, "a .npy", start, sizeof start);
  }
  int version = start[MAGIC_SIZE];
  if (version < 1 || version > 3) {
    return fail(source->ctx, "%s has version %d of the .npy format, and wick reads 1 to 3",
                source->name, version);
  }
  uint32_t field = 0;
  int64_t field_size = version == 1 ? 2 : 4;
  if (!read_header_bytes(source, &field, field_size)) return false;
  *own_size = (int64_t)sizeof start + field_size;
  *dict_size = le32toh(field);
  return *dict_size <= MAX_HEADER_SIZE ||
         fail(source->ctx, "the header of %s is too large: the limit is %d bytes", source->name,
              MAX_HEADER_SIZE);
}

bool read_npy_header(const Source *source, NpyArray *array, bool *is_pickled) {
  Context *ctx = source->ctx;
  int64_t preamble_size = 0;
  int64_t dict_size = 0;
  if (!read_preamble(source, &preamble_size, &dict_size)) return false;
  Scope scope = scope_open(ctx);
  char *text = scope_zeroed(ctx, dict_size + 1, 1);
  bool ok = text && read_header_bytes(source, text, dict_size) &&
            parse_header(source, text, array, is_pickled);
  scope_close(ctx, scope);
  return ok && check_exact_room(source, &array->layout, source->size - preamble_size - dict_size);
}

Tensor *read_npy_from(const Source *source, bool *is_pickled) {
  NpyArray array;
  if (!read_npy_header(source, &array, is_pickled)) return NULL;
  Tensor *tensor = read_tensor(source, &array.layout, array.order);
  return tensor && check_ended(source, &array.layout) ? tensor : NULL;
}

Tensor *read_npy(Context *ctx, const char *path, bool *is_pickled) {
  Source source;
  if (!open_source(ctx, path, &source)) return NULL;
  Tensor *tensor = read_npy_from(&source, is_pickled);
  close_source(&source);
  return tensor;
}

bool compose_npy_header(Context *ctx, const Tensor *tensor, NpyHeader *header) {
  const char *code = dtype_codes[tensor->dtype];
  if (!code) {
    return fail(ctx, "NumPy's formats cannot hold %s; convert to float32, or save as .safetensors",
                dtype_name(tensor->dtype));
  }
  ShapeText list = tensor_shape_text(tensor);
  char *dict = header->bytes + PREAMBLE_SIZE;
  size_t length =
      (size_t)snprintf(dict, sizeof header->bytes - PREAMBLE_SIZE,
                       "{'descr': '%c%s', 'fortran_order': False, 'shape': (%.*s%s), }",
                       dtype_size(tensor->dtype) == 1 ? '|' : '<', code, (int)strlen(list.text) - 2,
                       list.text + 1, tensor->ndim == 1 ? "," : "");
  while ((PREAMBLE_SIZE + length + 1) % ALIGNMENT != 0) dict[length++] = ' ';
  dict[length++] = '\n';
  uint8_t version_and_length[] = {1, 0, (uint8_t)length, (uint8_t)(length >> 8)};
  memcpy(header->bytes, magic, MAGIC_SIZE);
  memcpy(header->bytes + MAGIC_SIZE, version_and_length, sizeof version_and_length);
  header->size = PREAMBLE_SIZE + length;
  return true;
}

bool write_npy(Context *ctx, const char *path, const Tensor *tensor) {
  NpyHeader header;
  Output output;
  return compose_npy_header(ctx, tensor, &header) && open_output(ctx, path, &output) &&
         close_output(&output, write_bytes(&output, header.bytes, header.size) &&
                                   write_tensor(&output, tensor, LOW_BYTE_FIRST));
}
