// A layer for OpenCL's loader, under which a device has no float64 and compiles no `double`.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <string.h>

static cl_icd_dispatch layer;
static const cl_icd_dispatch *below;

static cl_int get_device_info(cl_device_id device, cl_device_info what, size_t room, void *value,
                              size_t *size) {
  cl_int status = below->clGetDeviceInfo(device, what, room, value, size);
  if (what == CL_DEVICE_DOUBLE_FP_CONFIG && value) memset(value, 0, room);
  return status;
}

static cl_program create_program(cl_context context, cl_uint count, const char **strings,
                                 const size_t *lengths, cl_int *status) {
  if (count > 1 || lengths) {
    return below->clCreateProgramWithSource(context, count, strings, lengths, status);
  }
  const char *parts[] = {"#define double no_such_type\n", strings[0]};
  return below->clCreateProgramWithSource(context, 2, parts, NULL, status);
}

cl_int clGetLayerInfo(cl_layer_info what, size_t room, void *value, size_t *size) {
  cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (what != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  if (value && room >= sizeof version) memcpy(value, &version, sizeof version);
  if (size) *size = sizeof version;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *n_given,
                   const cl_icd_dispatch **given) {
  below = target;
  layer = *target;
  layer.clGetDeviceInfo = get_device_info;
  layer.clCreateProgramWithSource = create_program;
  *given = &layer;
  *n_given = count;
  return CL_SUCCESS;
}
