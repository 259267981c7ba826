// The file formats, for the Lua code that picks one and checks what users pass.
#include <string.h>

#include "binding/arguments.h"
#include "binding/functions/functions.h"
#include "binding/results.h"
#include "io/idx.h"
#include "io/safetensors.h"
#include "ops/convert.h"

#define PATH REQUIRED("path", ARG_STRING)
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

static Tensor *call_read_idx(Invocation *in) { return read_idx(in->ctx, path_of(in)); }

// Each is named for the public function whose errors it raises.
const KeyedFunction file_functions[] = {
    {"read_safetensors",
     {"load", call_read_safetensors, path_params, MECHANISM, 0, "Gives tensors and metadata."}},
    {"write_safetensors",
     {"save", call_write_safetensors, safetensors_params, MECHANISM, 0,
      "The metadata lists each key and its value."}},
    {"read_idx", {"load", call_read_idx, path_params, UNWATCHED, 0, "Reads an IDX file."}},
    {0},
};
