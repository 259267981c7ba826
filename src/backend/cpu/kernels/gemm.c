// Matrix products that BLAS does not take.
#include "backend/cpu/kernels/variant.h"

void VARIANT(multiply)(const Product *p) {
  const number *a = p->a.data;
  const number *b = p->b.data;
  const number *bias = p->bias;
  for (int64_t i = 0; i < p->m; i++) {
    number *restrict row = (number *)p->c + i * p->c_stride;
    for (int64_t j = 0; j < p->n; j++) row[j] = bias ? bias[j] : 0;
    for (int64_t l = 0; l < p->k; l++) {
      number factor = a[i * p->a.row_stride + l * p->a.column_stride];
      for (int64_t j = 0; j < p->n; j++) {
        row[j] += factor * b[l * p->b.row_stride + j * p->b.column_stride];
      }
    }
  }
}
