// The file formats, for the Lua code that picks one and checks what users pass.
#include <inttypes.h>
#include <string.h>

#include "binding/arguments.h"
#include "binding/functions/functions.h"
#include "binding/results.h"
#include "io/csv/table.h"
#include "io/idx.h"
#include "io/npz.h"
#include "io/output.h"
#include "io/safetensors.h"
#include "ops/convert.h"
#include "ops/view.h"

#define PATH REQUIRED("path", ARG_STRING)
#define TENSOR REQUIRED("the value", ARG_TENSOR)
#define NAMED_TENSORS REQUIRED("names", ARG_ANY), REQUIRED("the value", ARG_TENSORS)

static const char *path_of(const Invocation *in) { return in->args[0].text; }

// A list of strings, which its table keeps alive.
static const char **read_texts(Invocation *in, int index, int64_t *count) {
  lua_State *L = in->L;
  if (!lua_istable(L, index)) return refuse_value(in, "names", "a list", index), NULL;
  *count = (int64_t)lua_rawlen(L, index);
  const char **texts = scope_allocate(in->ctx, *count, sizeof(char *));
  for (int64_t i = 0; texts && i < *count; i++) {
    if (lua_rawgeti(L, index, i + 1) != LUA_TSTRING) {
      return refuse_value(in, "names", "made of strings", -1), NULL;
    }
    texts[i] = lua_tostring(L, -1);
    lua_pop(L, 1);
  }
  return texts;
}

static Tensor *savable(Context *ctx, Tensor *tensor) {
  return tensor_detach(ctx, readable(ctx, tensor));
}

static bool read_named_tensors(Invocation *in, NamedList *list) {
  TensorList tensors = in->args[2].tensors;
  int64_t count;
  const char **names = read_texts(in, in->args[1].index, &count);
  *list = named_list_new(in->ctx, tensors.count);
  if (!names || !list->items) return false;
  if (count != tensors.count) return fail(in->ctx, "needs one name for each tensor");
  for (int i = 0; i < tensors.count; i++) {
    Tensor *tensor = savable(in->ctx, tensors.items[i]);
    if (!add_named(in->ctx, list, names[i], strlen(names[i]), tensor)) return false;
  }
  return true;
}

typedef struct {
  NamedList tensors;
  Metadata metadata;
} Archive;

static int push_archive(lua_State *L, const Invocation *in) {
  const Archive *archive = in->elements;
  lua_newtable(L);
  for (int64_t i = 0; i < archive->tensors.count; i++) {
    push_tensor(L, in->binding, archive->tensors.items[i].tensor);
    lua_setfield(L, -2, archive->tensors.items[i].name);
  }
  lua_newtable(L);
  for (int64_t i = 0; i < archive->metadata.count; i += 2) {
    set_string_field(L, archive->metadata.texts[i], archive->metadata.texts[i + 1]);
  }
  return 2;
}

// Readers give nil for a pickle, which Lua code then tells the user how to convert.
static Tensor *give_pickled(Invocation *in) {
  clear_error(in->ctx);
  return give_nil(in);
}

static const Param path_params[] = {PATH, END};

static Tensor *call_read_safetensors(Invocation *in) {
  Archive *archive = scope_zeroed(in->ctx, 1, sizeof *archive);
  if (!archive) return NULL;
  read_safetensors(in->ctx, path_of(in), &archive->tensors, &archive->metadata);
  in->elements = archive;
  return give_pushed(in, push_archive);
}

static const Param safetensors_params[] = {PATH, NAMED_TENSORS, REQUIRED("metadata", ARG_ANY), END};

static Tensor *call_write_safetensors(Invocation *in) {
  NamedList tensors;
  Metadata metadata = {0};
  metadata.texts = read_texts(in, in->args[3].index, &metadata.count);
  metadata.count -= metadata.count % 2;
  if (metadata.texts && read_named_tensors(in, &tensors)) {
    write_safetensors(in->ctx, path_of(in), tensors, metadata);
  }
  return NULL;
}

static Tensor *call_read_npz(Invocation *in) {
  Archive *archive = scope_zeroed(in->ctx, 1, sizeof *archive);
  if (!archive) return NULL;
  bool is_pickled = false;
  read_npz(in->ctx, path_of(in), &archive->tensors, &is_pickled);
  in->elements = archive;
  return is_pickled ? give_pickled(in) : give_pushed(in, push_archive);
}

static const Param npz_params[] = {PATH, NAMED_TENSORS, END};

static Tensor *call_write_npz(Invocation *in) {
  NamedList tensors;
  if (read_named_tensors(in, &tensors)) write_npz(in->ctx, path_of(in), tensors);
  return NULL;
}

static Tensor *call_read_npy(Invocation *in) {
  bool is_pickled = false;
  Tensor *tensor = read_npy(in->ctx, path_of(in), &is_pickled);
  return is_pickled ? give_pickled(in) : give_several(in, 1, &tensor);
}

static const Param npy_params[] = {PATH, TENSOR, END};

static Tensor *call_write_npy(Invocation *in) {
  const Tensor *tensor = savable(in->ctx, in->args[1].tensor);
  if (tensor) write_npy(in->ctx, path_of(in), tensor);
  return NULL;
}

static Tensor *call_read_idx(Invocation *in) { return read_idx(in->ctx, path_of(in)); }

static const Param idx_params[] = {PATH, TENSOR, REQUIRED("is_gzipped", ARG_BOOLEAN), END};

static Tensor *call_write_idx(Invocation *in) {
  const Tensor *tensor = savable(in->ctx, in->args[1].tensor);
  if (tensor) write_idx(in->ctx, path_of(in), tensor, in->args[2].boolean);
  return NULL;
}

static bool read_column_choices(Invocation *in, int index, CsvOptions *options) {
  lua_State *L = in->L;
  if (!lua_istable(L, index)) return refuse_value(in, "columns", "a list", index);
  options->n_columns = (int64_t)lua_rawlen(L, index);
  ColumnChoice *choices = scope_zeroed(in->ctx, options->n_columns, sizeof *choices);
  for (int64_t i = 0; choices && i < options->n_columns; i++) {
    if (lua_rawgeti(L, index, i + 1) == LUA_TSTRING) {
      choices[i].name = lua_tostring(L, -1);
    } else if (!read_integer(in, "a column's position", -1, &choices[i].position)) {
      return false;
    }
    lua_pop(L, 1);
  }
  options->columns = choices;
  return choices != NULL;
}

static bool read_header_choice(Invocation *in, const Arg *arg, int64_t *header) {
  *header = HEADER_UNKNOWN;
  if (!arg->is_given) return true;
  if (!lua_isboolean(in->L, arg->index)) return read_integer(in, "header", arg->index, header);
  *header = lua_toboolean(in->L, arg->index) ? HEADER_PRESENT : HEADER_ABSENT;
  return true;
}

static int push_matrix_and_names(lua_State *L, const Invocation *in) {
  const char *const *names = in->elements;
  push_tensor(L, in->binding, in->result.tensor);
  if (!names) return 1;
  lua_newtable(L);
  for (int64_t i = 0; i < in->result.tensor->shape[1]; i++) {
    lua_pushstring(L, names[i]);
    lua_rawseti(L, -2, i + 1);
  }
  return 2;
}

static const Param read_csv_params[] = {PATH,
                                        REQUIRED("dtype", ARG_DTYPE),
                                        REQUIRED("delimiter", ARG_STRING),
                                        OPTIONAL("header", ARG_ANY),
                                        OPTIONAL("columns", ARG_ANY),
                                        END};

static Tensor *call_read_csv(Invocation *in) {
  const Arg *args = in->args;
  CsvOptions options = {.dtype = args[1].dtype, .delimiter = args[2].text[0]};
  if (!read_header_choice(in, &args[3], &options.header)) return NULL;
  if (args[4].is_given && !read_column_choices(in, args[4].index, &options)) return NULL;
  const char **names = NULL;
  in->result.tensor = read_csv(in->ctx, path_of(in), &options, &names);
  in->elements = names;
  return give_pushed(in, push_matrix_and_names);
}

static const Param write_csv_params[] = {PATH, TENSOR, REQUIRED("delimiter", ARG_STRING),
                                         OPTIONAL("names", ARG_ANY), END};

static Tensor *call_write_csv(Invocation *in) {
  Context *ctx = in->ctx;
  Tensor *matrix = savable(ctx, in->args[1].tensor);
  if (matrix && matrix->ndim == 1) matrix = op_unsqueeze(ctx, matrix, 1);
  if (!matrix) return NULL;
  if (matrix->ndim != 2 || matrix->shape[1] == 0) {
    return fail(ctx, "needs a vector, or a matrix that has columns, not shape %s; reshape it",
                tensor_shape_text(matrix).text);
  }
  int64_t count = matrix->shape[1];
  const char **names = in->args[3].is_given ? read_texts(in, in->args[3].index, &count) : NULL;
  if (count != matrix->shape[1]) {
    return fail(ctx, "there are %" PRId64 " names for %" PRId64 " columns", count,
                matrix->shape[1]);
  }
  if (!ctx->has_failed) write_csv(ctx, path_of(in), matrix, names, in->args[2].text[0]);
  return NULL;
}

static const Param write_file_params[] = {PATH, REQUIRED("bytes", ARG_ANY), END};

static Tensor *call_write_file(Invocation *in) {
  int index = in->args[1].index;
  if (lua_type(in->L, index) != LUA_TSTRING) {
    return refuse_value(in, "bytes", "a string", index), NULL;
  }
  size_t size;
  const char *bytes = lua_tolstring(in->L, index, &size);
  Output output;
  if (open_output(in->ctx, path_of(in), &output)) {
    close_output(&output, write_bytes(&output, bytes, size));
  }
  return NULL;
}

// Each is named for the public function whose errors it raises.
const KeyedFunction file_functions[] = {
    {"read_safetensors",
     {"load", call_read_safetensors, path_params, MECHANISM, 0, "Gives tensors and metadata."}},
    {"write_safetensors",
     {"save", call_write_safetensors, safetensors_params, MECHANISM, 0,
      "The metadata lists each key and its value."}},
    {"read_npz", {"load", call_read_npz, path_params, MECHANISM, 0, "Gives tensors by name."}},
    {"write_npz", {"save", call_write_npz, npz_params, MECHANISM, 0, "Writes a .npz file."}},
    {"read_npy", {"load", call_read_npy, path_params, MECHANISM, 0, "Reads a .npy file."}},
    {"write_npy", {"save", call_write_npy, npy_params, MECHANISM, 0, "Writes a .npy file."}},
    {"read_idx", {"load", call_read_idx, path_params, UNWATCHED, 0, "Reads an IDX file."}},
    {"write_idx", {"save", call_write_idx, idx_params, MECHANISM, 0, "Writes an IDX file."}},
    {"read_csv",
     {"read_csv", call_read_csv, read_csv_params, MECHANISM, 0,
      "An empty delimiter is to be found out."}},
    {"write_csv", {"write_csv", call_write_csv, write_csv_params, MECHANISM, 0, "Writes CSV."}},
    {"write_file",
     {"save", call_write_file, write_file_params, MECHANISM, 0, "Saves a string as a whole file."}},
    {0},
};
