#include "core/interrupt.h"

Interrupts interrupts;

void record_interrupt(Context *ctx) {
  atomic_store(&interrupts.is_pending, false);
  clear_error(ctx);
  record_error(ctx, "interrupted!");
}
