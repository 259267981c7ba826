// The words that differ between the two languages, in CUDA C++.
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;

#define ENTRY extern "C" __global__ __launch_bounds__(GROUP)
#define FUNCTION static __forceinline__
#define GLOBAL
#define LOCAL
#define SHARED __shared__
#define INFINITY __uint_as_float(0x7f800000u)

#define group_number() blockIdx.x
#define place_in_group() threadIdx.x
#define wait_for_group() __syncthreads()
#define compare_and_swap atomicCAS
#define high_product __umulhi
#define float_to_bits __float_as_uint
#define float_from_bits __uint_as_float
#define double_from_bits __longlong_as_double
