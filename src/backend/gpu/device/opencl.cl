// The words that differ between the two languages, in OpenCL C 1.2.
#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef char int8_t;
typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;

#define ENTRY __kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#define FUNCTION static inline
#define GLOBAL __global
#define LOCAL __local
#define SHARED __local

#define group_number() get_group_id(0)
#define place_in_group() get_local_id(0)
#define wait_for_group() barrier(CLK_LOCAL_MEM_FENCE)
#define compare_and_swap atomic_cmpxchg
#define high_product mul_hi
#define float_to_bits as_uint
#define float_from_bits as_float
#define double_from_bits as_double
