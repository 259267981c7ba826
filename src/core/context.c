#include "core/context.h"

#include <stdarg.h>
#include <stdio.h>

void record_error(Context *ctx, const char *format, ...) {
  if (ctx->has_failed) return;
  ctx->has_failed = true;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(ctx->error, sizeof ctx->error, format, arguments);
  va_end(arguments);
}
