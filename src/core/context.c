#include "core/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void record_error(Context *ctx, const char *format, ...) {
  if (ctx->has_failed) return;
  ctx->has_failed = true;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(ctx->error, sizeof ctx->error, format, arguments);
  va_end(arguments);
}

void extend_error(Context *ctx, const char *format, ...) {
  size_t length = strlen(ctx->error);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(ctx->error + length, sizeof ctx->error - length, format, arguments);
  va_end(arguments);
}
