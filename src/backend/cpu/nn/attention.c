// Attention, for a block of queries at a time. Their scores stay in the cache from one product to
// the next, so memory is linear in the context, and keys that the whole block cannot see are
// skipped. The gradient computes a block's weights again.
#include <string.h>

#include "backend/cpu/drivers.h"
#include "backend/cpu/matrices.h"
#include "backend/cpu/pool.h"

enum { QUERY, KEY, VALUE, MASK };

// Short blocks skip more of a causal mask, and tall ones pack the keys less often.
enum { SHORT_BLOCK = 32, TALL_BLOCK = 96, FEW_KEYS = 256 };

typedef struct {
  const AttentionAttrs *attrs;
  const Lane *lane;
  const Tensor *in[MASK + 1];
  const Tensor *grad; // NULL in the forward pass
  Tensor *const *out;
  int ndim;
  int64_t n_heads, n_queries, n_keys, key_width, value_width;
  int64_t block_rows, n_blocks;
  const Tensor *scratch;
} Attention;

// The queries from `row` on, of one head, and the keys that they see.
typedef struct {
  int64_t head, row, rows, keys;
  void *weights, *slopes; // rows by keys
} Block;

// A head's matrix in a tensor that broadcasts to the queries, from a row on.
static Matrix rows_of(const Attention *a, const Tensor *t, int64_t head, int64_t row) {
  int64_t row_stride = broadcast_stride(t, a->ndim, a->ndim - 2), offset = row * row_stride;
  for (int d = a->ndim - 3; d >= 0; head /= a->in[QUERY]->shape[d--]) {
    offset += head % a->in[QUERY]->shape[d] * broadcast_stride(t, a->ndim, d);
  }
  return (Matrix){address_in(t, offset), row_stride, t->strides[t->ndim - 1]};
}

static void multiply(const Attention *a, Product product, Matrix c) {
  product.c = (void *)c.data;
  product.c_stride = c.row_stride;
  a->lane->multiply(&product);
}

static int64_t keys_seen(const Attention *a, int64_t query) {
  return max_int64(min_int64(query + a->attrs->horizon, a->n_keys), 0);
}

static Block weigh_block(const Attention *a, int64_t head, int64_t number, int part) {
  Block b = {.head = head, .row = number * a->block_rows};
  b.rows = min_int64(a->block_rows, a->n_queries - b.row);
  b.keys = keys_seen(a, b.row + b.rows - 1);
  b.weights = address_in(a->scratch, part * a->scratch->shape[1]);
  b.slopes = address_in(a->scratch, part * a->scratch->shape[1] + b.rows * b.keys);
  Matrix queries = rows_of(a, a->in[QUERY], head, b.row), keys = rows_of(a, a->in[KEY], head, 0);
  multiply(a, (Product){b.rows, b.keys, a->key_width, queries, .b = transposed(keys)},
           (Matrix){b.weights, b.keys, 1});
  Matrix mask = a->in[MASK] ? rows_of(a, a->in[MASK], head, b.row) : (Matrix){0};
  int64_t size = dtype_size(a->lane->dtype);
  for (int64_t i = 0; i < b.rows; i++) {
    Scores scores = {(char *)b.weights + i * b.keys * size, NULL, keys_seen(a, b.row + i), b.keys,
                     a->attrs->scale};
    if (mask.data) scores.mask = (const char *)mask.data + i * mask.row_stride * size;
    a->lane->weigh_scores(&scores);
  }
  return b;
}

// The items are the blocks of all the heads. Later blocks see more, so the ends take turns.
static void forward_share(const void *job, Share share) {
  const Attention *a = job;
  for (int64_t item = share.begin; item < share.end; item++) {
    int64_t turn = item % a->n_blocks, number = turn % 2 ? a->n_blocks - 1 - turn / 2 : turn / 2;
    Block b = weigh_block(a, item / a->n_blocks, number, share.part);
    Matrix weights = {b.weights, b.keys, 1}, values = rows_of(a, a->in[VALUE], b.head, 0);
    multiply(a, (Product){b.rows, a->value_width, b.keys, weights, .b = values},
             rows_of(a, a->out[0], b.head, b.row));
  }
}

static void differentiate_block(const Attention *a, const Block *b, bool adds) {
  Matrix weights = {b->weights, b->keys, 1}, slopes = {b->slopes, b->keys, 1};
  Matrix grad = rows_of(a, a->grad, b->head, b->row);
  Matrix queries = rows_of(a, a->in[QUERY], b->head, b->row);
  Matrix keys = rows_of(a, a->in[KEY], b->head, 0), values = rows_of(a, a->in[VALUE], b->head, 0);
  multiply(a, (Product){b->rows, b->keys, a->value_width, grad, .b = transposed(values)}, slopes);
  int64_t row_bytes = b->keys * dtype_size(a->lane->dtype);
  for (int64_t i = 0; i < b->rows; i++) {
    Scores scores = {(char *)b->slopes + i * row_bytes, .width = b->keys, .scale = a->attrs->scale};
    a->lane->score_slopes(&scores, (const char *)b->weights + i * row_bytes);
  }
  multiply(a, (Product){b->rows, a->key_width, b->keys, slopes, .b = keys},
           rows_of(a, a->out[QUERY], b->head, b->row));
  multiply(a, (Product){b->keys, a->key_width, b->rows, transposed(slopes), queries, .adds = adds},
           rows_of(a, a->out[KEY], b->head, 0));
  multiply(a, (Product){b->keys, a->value_width, b->rows, transposed(weights), grad, .adds = adds},
           rows_of(a, a->out[VALUE], b->head, 0));
}

// The items are the heads. The last block, which sees the most, starts the keys' and values' sums.
static void backward_share(const void *job, Share share) {
  const Attention *a = job;
  for (int64_t head = share.begin; head < share.end; head++) {
    for (int64_t number = a->n_blocks - 1; number >= 0; number--) {
      Block block = weigh_block(a, head, number, share.part);
      differentiate_block(a, &block, number < a->n_blocks - 1);
    }
  }
}

static bool stage(Context *ctx, const Call *call, int first, Attention *a) {
  Tensor *const *in = call->inputs + first;
  DType dtype = in[QUERY]->dtype;
  int ndim = in[QUERY]->ndim;
  *a = (Attention){.attrs = call->attrs,
                   .lane = lane_for(dtype),
                   .out = call->outputs,
                   .ndim = ndim,
                   .n_heads = 1,
                   .n_queries = in[QUERY]->shape[ndim - 2],
                   .n_keys = in[KEY]->shape[ndim - 2],
                   .key_width = in[KEY]->shape[ndim - 1],
                   .value_width = in[VALUE]->shape[ndim - 1]};
  for (int d = 0; d < ndim - 2; d++) a->n_heads *= in[QUERY]->shape[d];
  a->block_rows =
      min_int64(a->n_keys <= FEW_KEYS ? SHORT_BLOCK : TALL_BLOCK, max_int64(a->n_queries, 1));
  a->n_blocks = divide_up(a->n_queries, a->block_rows);
  for (int i = 0; i < call->n_inputs; i++) {
    Tensor *t = call->inputs[i];
    bool has_rows = t->strides[t->ndim - 1] == 1 || t->shape[t->ndim - 1] <= 1;
    *(i < first ? &a->grad : &a->in[i - first]) = has_rows ? t : stage_input(ctx, t, dtype);
  }
  return !ctx->has_failed;
}

// Each item has so many queries.
static bool run(Context *ctx, Attention *a, int64_t count, int64_t queries, Task task) {
  double cost = (double)queries * (double)a->n_keys * (double)(a->key_width + a->value_width + 16);
  int64_t grain = (int64_t)(GRAIN_PRODUCT / (cost + TILE)) + 1;
  Shape scratch = {2, {count_parts(ctx, count, grain), 0}};
  if (!multiply_extents(ctx, a->block_rows * (a->grad ? 2 : 1), a->n_keys, &scratch.dims[1]))
    return false;
  a->scratch = tensor_empty(ctx, &host_backend, a->lane->dtype, &scratch);
  if (a->scratch) parallel_for(ctx, count, grain, task, a);
  return a->scratch != NULL;
}

bool cpu_attention(Context *ctx, const Call *call) {
  Attention a;
  return stage(ctx, call, 0, &a) &&
         run(ctx, &a, a.n_heads * a.n_blocks, a.block_rows, forward_share);
}

bool cpu_attention_backward(Context *ctx, const Call *call) {
  Attention a;
  if (!stage(ctx, call, 1, &a)) return false;
  bool has_unseen_keys = a.n_queries == 0 || keys_seen(&a, a.n_queries - 1) < a.n_keys;
  for (int i = KEY; i <= VALUE && has_unseen_keys; i++)
    clear_elements(a.out[i], 0, a.out[i]->numel);
  return run(ctx, &a, a.n_heads, a.n_queries, backward_share);
}
