// A progression, in float64 or int64.
typedef RangeSettings Params;

FUNCTION void run(const Buffer *buffers, const Params *p, LOCAL int64_t *shared) {
  int64_t i = thread_number();
  if (i >= p->count) return;
  real value = OF(plus)(OF(unpack)(p->start), OF(times)((real)i, OF(unpack)(p->step)));
  TENSOR(element, 0)[i] = store(value);
}
