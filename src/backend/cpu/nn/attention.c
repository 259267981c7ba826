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
enum { WIDEST_VECTOR = 16 };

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

// One head's matrices.
typedef struct {
  Matrix in[MASK + 1], grad, out[VALUE + 1];
} Head;

// The queries from `row` on, and their weights for the keys that they see.
typedef struct {
  int64_t row;
  Scores scores;
} Block;

static int64_t padded(int64_t keys) { return divide_up(keys, WIDEST_VECTOR) * WIDEST_VECTOR; }

// The tensor broadcasts to the queries.
static Matrix matrix_at(const Attention *a, const Tensor *t, const int64_t *index) {
  int64_t offset = 0;
  for (int d = 0; d < a->ndim - 2; d++) offset += index[d] * broadcast_stride(t, a->ndim, d);
  return (Matrix){address_in(t, offset), broadcast_stride(t, a->ndim, a->ndim - 2), 1};
}

static Head find_head(const Attention *a, int64_t number) {
  int64_t index[MAX_RANK];
  for (int d = a->ndim - 3; d >= 0; number /= a->in[QUERY]->shape[d--]) {
    index[d] = number % a->in[QUERY]->shape[d];
  }
  Head head = {0};
  for (int i = QUERY; i <= MASK && a->in[i]; i++) head.in[i] = matrix_at(a, a->in[i], index);
  for (int i = 0; i <= (a->grad ? VALUE : 0); i++) head.out[i] = matrix_at(a, a->out[i], index);
  if (a->grad) head.grad = matrix_at(a, a->grad, index);
  return head;
}

static Matrix from_row(const Attention *a, Matrix m, int64_t row) {
  m.data = (const char *)m.data + row * m.row_stride * dtype_size(a->lane->dtype);
  return m;
}

static void multiply(const Attention *a, Product product, Matrix c) {
  product.c = (void *)c.data;
  product.c_stride = c.row_stride;
  a->lane->multiply(&product);
}

static int64_t keys_seen(const Attention *a, int64_t query) {
  return max_int64(min_int64(query + a->attrs->horizon, a->n_keys), 0);
}

static Matrix as_matrix(const Scores *s) { return (Matrix){s->scores, s->stride, 1}; }

static Block weigh_block(const Attention *a, const Head *head, int64_t number, int thread) {
  int64_t row = number * a->block_rows, rows = min_int64(a->block_rows, a->n_queries - row);
  Scores s = {.scores = address_in(a->scratch, thread * a->scratch->strides[0]),
              .rows = rows,
              .width = keys_seen(a, row + rows - 1),
              .visible = row + a->attrs->horizon,
              .mask = a->in[MASK] ? from_row(a, head->in[MASK], row).data : NULL,
              .mask_stride = head->in[MASK].row_stride,
              .scale = a->attrs->scale};
  s.stride = padded(s.width);
  Matrix queries = from_row(a, head->in[QUERY], row);
  multiply(a, (Product){rows, s.width, a->key_width, queries, .b = transposed(head->in[KEY])},
           as_matrix(&s));
  if (!is_interrupted()) a->lane->weigh_scores(&s);
  return (Block){row, s};
}

// The items are the blocks of all the heads.
static void forward_share(const void *job, Share share) {
  const Attention *a = job;
  for (int64_t item = share.begin; item < share.end && !is_interrupted(); item++) {
    Head head = find_head(a, item / a->n_blocks);
    Block b = weigh_block(a, &head, a->n_blocks - 1 - item % a->n_blocks, share.part);
    const Scores *s = &b.scores;
    multiply(a, (Product){s->rows, a->value_width, s->width, as_matrix(s), .b = head.in[VALUE]},
             from_row(a, head.out[0], b.row));
  }
}

static void differentiate_block(const Attention *a, const Head *head, const Block *b, bool adds) {
  Scores s = b->scores;
  s.scores = (char *)s.scores + s.rows * s.stride * dtype_size(a->lane->dtype);
  Matrix weights = as_matrix(&b->scores), slopes = as_matrix(&s);
  Matrix grad = from_row(a, head->grad, b->row), queries = from_row(a, head->in[QUERY], b->row);
  multiply(a, (Product){s.rows, s.width, a->value_width, grad, .b = transposed(head->in[VALUE])},
           slopes);
  a->lane->score_slopes(&s, weights.data);
  multiply(a, (Product){s.rows, a->key_width, s.width, slopes, .b = head->in[KEY]},
           from_row(a, head->out[QUERY], b->row));
  multiply(a, (Product){s.width, a->key_width, s.rows, transposed(slopes), queries, .adds = adds},
           head->out[KEY]);
  multiply(a, (Product){s.width, a->value_width, s.rows, transposed(weights), grad, .adds = adds},
           head->out[VALUE]);
}

// The items are the heads. The last block, which sees the most, starts the keys' and values' sums.
static void backward_share(const void *job, Share share) {
  const Attention *a = job;
  for (int64_t item = share.begin; item < share.end && !is_interrupted(); item++) {
    Head head = find_head(a, item);
    for (int64_t number = a->n_blocks - 1; number >= 0 && !is_interrupted(); number--) {
      Block block = weigh_block(a, &head, number, share.part);
      differentiate_block(a, &head, &block, number < a->n_blocks - 1);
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
  int threads = count_parts(ctx, count, grain);
  Shape scratch = {3, {threads, a->block_rows * (a->grad ? 2 : 1), padded(a->n_keys)}};
  a->scratch = tensor_empty(ctx, &host_backend, a->lane->dtype, &scratch);
  if (a->scratch) parallel_items(count, threads, task, a);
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
  for (int i = KEY; i <= VALUE && has_unseen_keys; i++) {
    clear_elements(a.out[i], 0, a.out[i]->numel);
  }
  return run(ctx, &a, a.n_heads, a.n_queries, backward_share);
}
