#include "backend/gpu/drivers/library.h"

#include <dlfcn.h>
#include <string.h>

bool load_library(Context *ctx, Library library, void *functions) {
  void *handle = dlopen(library.file, RTLD_NOW | RTLD_LOCAL);
  if (!handle) {
    return fail(ctx, "the library %s is missing, which comes with %s (%s)", library.file,
                library.origin, dlerror());
  }
  for (const Symbol *symbol = library.symbols; symbol->name; symbol++) {
    void *function = dlsym(handle, symbol->name);
    if (!function) {
      return fail(ctx, "%s is too old: it has no %s; it comes with %s", library.file, symbol->name,
                  library.origin);
    }
    memcpy((char *)functions + symbol->offset, &function, sizeof function);
  }
  return true;
}
