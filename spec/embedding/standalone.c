// Checks of wick.h in a program without Lua. It lists their names, or runs the one that is named.
#include <dlpack/dlpack.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wick.h>

#define CHECK(condition) check(condition, #condition, __LINE__)

static wick_engine *e;

static void check(bool holds, const char *condition, int line) {
  if (holds) return;
  printf("line %d: not %s; the last error is '%s'\n", line, condition, wick_error(e));
  exit(EXIT_FAILURE);
}

static bool says(const char *text) { return strstr(wick_error(e), text) != NULL; }

static wick_array matrix(float *data) {
  static const int64_t shape[] = {2, 3};
  return (wick_array){.data = data, .dtype = WICK_FLOAT32, .ndim = 2, .shape = shape};
}

static wick_tensor *one_to_six(void) {
  wick_array array = matrix((float[]){1, 2, 3, 4, 5, 6});
  return wick_new(e, &array);
}

static bool holds(wick_tensor *tensor, int64_t count, const float *values) {
  wick_array array;
  return wick_view(e, wick_call(e, "contiguous", tensor), &array) && array.dtype == WICK_FLOAT32 &&
         wick_numel(&array) == count &&
         memcmp(array.data, values, (size_t)count * sizeof(float)) == 0;
}

static void count_release(void *counter) { ++*(int *)counter; }

static void patterns(void) {
  wick_tensor *x = one_to_six();
  CHECK(holds(wick_einops(e, x, "a b -> b a"), 6, (float[]){1, 4, 2, 5, 3, 6}));
  CHECK(holds(wick_einops(e, x, "sum(a) b -> b"), 3, (float[]){5, 7, 9}));
  CHECK(
      holds(wick_einsum(e, "ij,kj->ik", 2, (wick_tensor *[]){x, x}), 4, (float[]){14, 32, 32, 77}));
  CHECK(!wick_einops(e, x, "a b -> a") && says("einops: "));
}

static void new_copies_and_wrap_does_not(void) {
  float data[] = {1, 2, 3, 4, 5, 6};
  wick_array array = matrix(data);
  array.strides = (int64_t[]){1, 2};
  wick_tensor *copy = wick_new(e, &array), *wrapped = wick_wrap(e, &array, NULL, NULL);
  CHECK(wick_call(e, "mul_", wrapped, wick_number(e, 2)) && data[5] == 12);
  CHECK(holds(copy, 6, (float[]){1, 3, 5, 2, 4, 6}));
  array.data = NULL;
  CHECK(holds(wick_new(e, &array), 6, (float[6]){0}));
  array.shape = (int64_t[]){0, 3};
  CHECK(holds(wick_call(e, "sum", wick_wrap(e, &array, NULL, NULL)), 1, (float[]){0}));
}

static void memory_is_released_once_unused(void) {
  float data[6] = {0};
  int count = 0;
  wick_array array = matrix(data);
  wick_tensor *x = wick_wrap(e, &array, count_release, &count);
  wick_tensor *view = wick_einops(e, x, "a b -> (a b)");
  wick_release(x);
  CHECK(count == 0);
  wick_release(view);
  CHECK(count == 1);
  uint64_t mark = wick_mark(e);
  wick_wrap(e, &array, count_release, &count);
  wick_release_since(e, mark);
  CHECK(count == 2);
  wick_wrap(e, &array, count_release, &count);
  wick_close(e);
  e = NULL;
  CHECK(count == 3);
}

static void kept_tensors_outlast_marks(void) {
  float data[] = {1, 2, 3, 4, 5, 6};
  int count = 0;
  wick_array array = matrix(data);
  uint64_t mark = wick_mark(e);
  wick_tensor *x = wick_wrap(e, &array, count_release, &count);
  wick_tensor *total = wick_keep(wick_call(e, "sum", wick_call(e, "neg", x)));
  wick_tensor *last = wick_keep(wick_keep(wick_wrap(e, &array, count_release, &count)));
  wick_release_since(e, mark);
  CHECK(count == 1 && holds(total, 1, (float[]){-21}) && holds(last, 6, data) && !wick_keep(NULL));
  wick_release(total);
  wick_close(e);
  e = NULL;
  CHECK(count == 2);
  wick_release(last);
}

static bool is_refused(wick_array array, const char *reason) {
  int count = 0;
  return !wick_wrap(e, &array, count_release, &count) && says(reason) && count == 0;
}

static void bad_arrays_are_refused(void) {
  float data[6];
  const int64_t *shape = matrix(data).shape, ones[17] = {1};
  CHECK(is_refused(matrix(NULL), "the data is NULL"));
  CHECK(is_refused((wick_array){(char *)data + 1, WICK_FLOAT32, 2, shape, NULL}, "not aligned"));
  CHECK(is_refused((wick_array){data, (wick_dtype)10, 2, shape, NULL}, "no dtype"));
  CHECK(is_refused((wick_array){data, WICK_FLOAT32, -1, shape, NULL}, "rank"));
  CHECK(is_refused((wick_array){data, WICK_FLOAT32, 17, ones, NULL}, "16"));
  CHECK(is_refused((wick_array){data, WICK_FLOAT32, 2, NULL, NULL}, "shape is NULL"));
  CHECK(is_refused((wick_array){data, WICK_FLOAT32, 1, (int64_t[]){-2}, NULL}, "negative"));
  CHECK(is_refused((wick_array){data, WICK_FLOAT32, 2, shape, (int64_t[]){3, -1}}, "negative"));
  CHECK(is_refused((wick_array){data, WICK_FLOAT32, 2, shape, (int64_t[]){INT64_MAX, 1}}, "past"));
}

static void a_formula_keeps_its_first_error(void) {
  wick_tensor *x = one_to_six(), *gradient = x;
  CHECK(strcmp(wick_error(e), "") == 0);
  wick_tensor *y = wick_call(e, "tanh", wick_call(e, "add", wick_call(e, "matmul", x, x), x));
  CHECK(!y && !wick_gradients(e, y, 1, &x, &gradient) && !gradient && !wick_to_dlpack(e, y));
  CHECK(!wick_require_grad(e, y) && !wick_view(e, y, &(wick_array){0}));
  CHECK(says("matmul: cannot multiply [2, 3] by [2, 3]"));
  CHECK(!wick_call(e, "tanj", x) && says("no function 'tanj'"));
  CHECK(!wick_call(e, "", x) && !wick_call(e, "_", x) && says("no function '_'"));
  CHECK(!wick_call(e, "add", x) && says("add: takes 2 inputs, not 1"));
  CHECK(!wick_apply(e, "add", -1, NULL) && says("at least one tensor"));
  CHECK(!wick_call(e, "add_", wick_number(e, 1), x) && says("the target is a number"));
  CHECK(!wick_set_num_threads(e, 0) && wick_set_num_threads(e, 3));
  CHECK(holds(wick_call(e, "sum", x), 1, (float[]){21}));
}

static void gradients(void) {
  wick_tensor *inputs[] = {one_to_six(), one_to_six()}, *found[2];
  CHECK(wick_require_grad(e, inputs[0]) && wick_require_grad(e, inputs[1]));
  wick_tensor *y = wick_call(e, "mul", wick_call(e, "square", inputs[0]), inputs[1]);
  CHECK(wick_gradients(e, y, 2, inputs, found));
  CHECK(holds(found[0], 6, (float[]){2, 8, 18, 32, 50, 72}));
  CHECK(holds(found[1], 6, (float[]){1, 4, 9, 16, 25, 36}));
  CHECK(!wick_gradients(e, y, 2, inputs, found) && says("released") && !found[1]);
}

static void engines_share_only_by_dlpack(void) {
  wick_engine *other = wick_open();
  wick_tensor *x = one_to_six();
  CHECK(!wick_call(other, "neg", x) && strstr(wick_error(other), "another engine"));
  CHECK(wick_call(other, "neg_", wick_from_dlpack(other, wick_to_dlpack(e, x))));
  wick_close(other);
  CHECK(holds(x, 6, (float[]){-1, -2, -3, -4, -5, -6}));
}

static void *delete_managed(void *managed) {
  ((DLManagedTensor *)managed)->deleter(managed);
  return NULL;
}

static void dlpack_outlives_the_engine(void) {
  wick_tensor *small = wick_einops(e, one_to_six(), "a b -> b a");
  wick_tensor *large = wick_call(e, "clone", wick_einops(e, one_to_six(), "a b -> (a b r:1000)"));
  DLManagedTensor *both[] = {wick_to_dlpack(e, small), wick_to_dlpack(e, large)};
  wick_close(e);
  e = wick_open();
  one_to_six();
  const DLTensor *t = &both[0]->dl_tensor;
  CHECK(t->ndim == 2 && t->shape[0] == 3 && t->strides[0] == 1 && t->strides[1] == 3);
  CHECK(t->device.device_type == kDLCPU && ((float *)t->data)[5] == 6);
  CHECK(((float *)both[1]->dl_tensor.data)[5999] == 6);
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, delete_managed, both[0]) == 0);
  delete_managed(both[1]);
  CHECK(pthread_join(thread, NULL) == 0);
}

static void count_deletion(DLManagedTensor *managed) { count_release(managed->manager_ctx); }

static void dlpack_from_elsewhere(void) {
  float data[] = {9, 1, 2, 3};
  int count = 0;
  DLTensor tensor = {data, {kDLCUDA, 0}, 1, {kDLComplex, 64, 1}, (int64_t[]){3},
                     NULL, sizeof(float)};
  DLManagedTensor managed = {tensor, &count, count_deletion};
  CHECK(!wick_from_dlpack(e, &managed) && says("move it to the CPU"));
  managed.dl_tensor.device.device_type = kDLCPU;
  CHECK(!wick_from_dlpack(e, &managed) && says("no dtype") && count == 0);
  managed.dl_tensor.dtype = (DLDataType){kDLFloat, 32, 1};
  uint64_t mark = wick_mark(e);
  CHECK(holds(wick_from_dlpack(e, &managed), 3, data + 1));
  wick_release_since(e, mark);
  CHECK(count == 1);
}

static const char *twice(const wick_frame *frame) {
  const float *x = frame->output_grad.data ? frame->output_grad.data : frame->inputs[0].data;
  float *y = frame->output_grad.data ? frame->input_grads[0].data : frame->output.data;
  for (int64_t i = 0; i < wick_numel(&frame->output); i++) y[i] = 2 * x[i];
  return NULL;
}

static void ops_in_c(void) {
  static const wick_op op = {"twice", 1, 0, true, NULL, NULL, twice, twice};
  static const wick_op too_wide = {.name = "wide", .n_inputs = 9, .forward = twice};
  wick_tensor *x = one_to_six(), *gradient;
  CHECK(wick_require_grad(e, x));
  CHECK(wick_gradients(e, wick_call(e, "mul", wick_apply_op(e, &op, &x), x), 1, &x, &gradient));
  CHECK(holds(gradient, 6, (float[]){4, 8, 12, 16, 20, 24}));
  CHECK(!wick_apply_op(e, &too_wide, &x) && says("wide: an op has from 1 to 8 inputs"));
  CHECK(!wick_apply_op(e, &(wick_op){0}, &x) && says("needs a name"));
}

static const struct {
  const char *name;
  void (*run)(void);
} checks[] = {
    {"runs patterns", patterns},
    {"copies or wraps an array", new_copies_and_wrap_does_not},
    {"releases memory once it is unused", memory_is_released_once_unused},
    {"keeps tensors past marks and its own end", kept_tensors_outlast_marks},
    {"refuses bad arrays", bad_arrays_are_refused},
    {"keeps a formula's first error", a_formula_keeps_its_first_error},
    {"gives gradients", gradients},
    {"shares between engines only by DLPack", engines_share_only_by_dlpack},
    {"gives DLPack tensors that outlive it", dlpack_outlives_the_engine},
    {"takes DLPack tensors", dlpack_from_elsewhere},
    {"runs ops in C", ops_in_c},
};

int main(int argc, char **argv) {
  e = wick_open();
  CHECK(e && strcmp(wick_version(), WICK_VERSION) == 0);
  for (size_t i = 0; i < sizeof checks / sizeof *checks; i++) {
    if (argc > 1 && strcmp(argv[1], checks[i].name) != 0) continue;
    if (argc > 1) checks[i].run();
    puts(checks[i].name);
  }
  wick_close(e);
  return EXIT_SUCCESS;
}
