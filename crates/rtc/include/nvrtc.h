/* rhipcc's NVRTC: compiles CUDA source to PTX, inside the calling process.
 *
 * Any thread may call any function. Strings and arrays are copied before the call returns. */
#ifndef RHIPCC_NVRTC_H
#define RHIPCC_NVRTC_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  NVRTC_SUCCESS = 0,
  NVRTC_ERROR_OUT_OF_MEMORY = 1,
  NVRTC_ERROR_PROGRAM_CREATION_FAILURE = 2,
  NVRTC_ERROR_INVALID_INPUT = 3,
  NVRTC_ERROR_INVALID_PROGRAM = 4,
  NVRTC_ERROR_INVALID_OPTION = 5,
  NVRTC_ERROR_COMPILATION = 6,
  NVRTC_ERROR_BUILTIN_OPERATION_FAILURE = 7,
  NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION = 8,
  NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION = 9,
  NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID = 10,
  NVRTC_ERROR_INTERNAL_ERROR = 11,
  NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED = 13
} nvrtcResult;

typedef struct _nvrtcProgram *nvrtcProgram;

/* The enumerator's name, as a static string. */
const char *nvrtcGetErrorString(nvrtcResult result);
nvrtcResult nvrtcVersion(int *major, int *minor);
/* The GPUs, in rising order, as 90 for sm_90. */
nvrtcResult nvrtcGetNumSupportedArchs(int *count);
nvrtcResult nvrtcGetSupportedArchs(int *architectures);

/* `name` may be null. `#include` finds headers[i] as header_names[i], before any file. */
nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name, int header_count,
                               const char *const *headers, const char *const *header_names);
/* Sets *program to null. */
nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program);

/* Before compiling: asks for a kernel, such as "sum<float, 4>", or a variable, such as "&table". */
nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression);
/* Without --gpu-architecture, compiles for compute_75. The log explains a failure. */
nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count, const char *const *options);
/* After compiling: the symbol of an expression, valid until the program is destroyed or compiled again. */
nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **symbol);

/* Each buffer below needs the size that its function gives. The log and the PTX end in a zero, which is counted. */
nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log);
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *ptx);
/* Empty unless the GPU was given as sm_NN. The first of these calls runs ptxas; if that is missing or refuses the
 * code, the result is NVRTC_ERROR_COMPILATION and the log says why. */
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *cubin);

/* Always empty: -dlto and --optix-ir are refused. */
nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetLTOIR(nvrtcProgram program, char *ir);
nvrtcResult nvrtcGetNVVMSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetNVVM(nvrtcProgram program, char *ir);
nvrtcResult nvrtcGetOptiXIRSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetOptiXIR(nvrtcProgram program, char *ir);
/* Always NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED: --pch is accepted, and makes nothing. */
nvrtcResult nvrtcGetPCHCreateStatus(nvrtcProgram program);

#ifdef __cplusplus
}
#endif
#endif
