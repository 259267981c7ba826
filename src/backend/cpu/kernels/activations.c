// The smooth activations, each with its gradient in one pass, and the choice that makes the others.
#include "backend/cpu/kernels/map.h"
#include "backend/cpu/kernels/vec_math.h"

SPECIALIZED vec bell(vec x) { return exponential(x * x * -0.5f); }

#ifdef LANE_f32

// The normal distribution's share below x. Its tail is the bell times a function that varies
// slowly, so the gradient needs no second exponential.
SPECIALIZED vec normal_share(vec x) {
  static const float series[] = {-0.0746918308f,  0.271812574f, -0.239199376f, 0.256423604f,
                                 -0.00150284764f, 0.106047813f, 0.0892121274f, 0.0918979252f};
  vec t = 1 / (1 + 0.23f * absolute(x));
  vec tail = polynomial(t, series, 8) * t * bell(x);
  return choose(x < 0, tail, 1 - tail);
}

#else

SPECIALIZED vec normal_share(vec x) { return SLEEF(erfc, u15)(x * -M_SQRT1_2) / 2; }

#endif

SPECIALIZED vec gelu(vec x) { return x * normal_share(x); }

SPECIALIZED vec gelu_backward(vec grad, vec x) {
  return grad * (normal_share(x) + x * (number)BELL_HEIGHT * bell(x));
}

SPECIALIZED vec gelu_gate(vec x) {
  return sigmoid(x * ((number)GELU_LINEAR + (number)GELU_CUBIC * x * x));
}

SPECIALIZED vec gelu_tanh(vec x) { return x * gelu_gate(x); }

SPECIALIZED vec gelu_tanh_backward(vec grad, vec x) {
  vec gate = gelu_gate(x);
  vec bend = x * gate * (1 - gate); // first, since it is 0 where x^2 would overflow
  return grad * (gate + bend * (number)GELU_LINEAR + bend * x * x * (number)(3 * GELU_CUBIC));
}

SPECIALIZED vec silu(vec x) { return x * sigmoid(x); }

SPECIALIZED vec silu_backward(vec grad, vec x) {
  vec gate = sigmoid(x);
  return grad * (gate + x * gate * (1 - gate));
}

SPECIALIZED vec by_sign(vec x, vec a, vec b) { return choose(x <= 0, b, a); }

void VARIANT(map_activations)(OpId id, const Tile *tile) {
  switch (id) {
  case OP_GELU: map1(tile, gelu); break;
  case OP_GELU_TANH: map1(tile, gelu_tanh); break;
  case OP_SILU: map1(tile, silu); break;
  case OP_GELU_BACKWARD: map2(tile, gelu_backward); break;
  case OP_GELU_TANH_BACKWARD: map2(tile, gelu_tanh_backward); break;
  case OP_SILU_BACKWARD: map2(tile, silu_backward); break;
  case OP_BY_SIGN: map3(tile, by_sign); break;
  default: break;
  }
}
