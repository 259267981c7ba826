// Special functions that neither the C library nor SLEEF has.
#ifndef WICK_CORE_SPECIAL_H
#define WICK_CORE_SPECIAL_H

// The derivative of lgamma.
double digamma(double x);

// The derivative of digamma of the given order, a whole number from 1.
double polygamma(double x, double order);

#endif
