/* rhipcc's hipRTC: compiles HIP source to AMDGPU code objects, inside the calling process.
 *
 * Any thread may call any function. Strings and arrays are copied before the call returns. */
#ifndef RHIPCC_HIPRTC_H
#define RHIPCC_HIPRTC_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum hiprtcResult {
  HIPRTC_SUCCESS = 0,
  HIPRTC_ERROR_OUT_OF_MEMORY = 1,
  HIPRTC_ERROR_PROGRAM_CREATION_FAILURE = 2,
  HIPRTC_ERROR_INVALID_INPUT = 3,
  HIPRTC_ERROR_INVALID_PROGRAM = 4,
  HIPRTC_ERROR_INVALID_OPTION = 5,
  HIPRTC_ERROR_COMPILATION = 6,
  HIPRTC_ERROR_BUILTIN_OPERATION_FAILURE = 7,
  HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION = 8,
  HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION = 9,
  HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID = 10,
  HIPRTC_ERROR_INTERNAL_ERROR = 11,
  HIPRTC_ERROR_LINKING = 100
} hiprtcResult;

typedef struct _hiprtcProgram *hiprtcProgram;
typedef struct ihiprtcLinkState *hiprtcLinkState;

/* The enumerator's name, as a static string. */
const char *hiprtcGetErrorString(hiprtcResult result);
hiprtcResult hiprtcVersion(int *major, int *minor);

/* `name` may be null. `#include` finds headers[i] as header_names[i], before any file. */
hiprtcResult hiprtcCreateProgram(hiprtcProgram *program, const char *source, const char *name, int header_count,
                                 const char *const *headers, const char *const *header_names);
/* Sets *program to null. */
hiprtcResult hiprtcDestroyProgram(hiprtcProgram *program);

/* Before compiling: asks for a kernel, such as "sum<float, 4>", or a variable, such as "&table". */
hiprtcResult hiprtcAddNameExpression(hiprtcProgram program, const char *expression);
/* Without --offload-arch, compiles for the HIP runtime's current device. The log explains a failure. */
hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int option_count, const char *const *options);
/* After compiling: the symbol of an expression, valid until the program is destroyed or compiled again. */
hiprtcResult hiprtcGetLoweredName(hiprtcProgram program, const char *expression, const char **symbol);

/* Each buffer below needs the size that its function gives. An empty log has size 0; any other ends in a zero. */
hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, size_t *size);
hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char *log);
/* The code object, for hipModuleLoadData. */
hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t *size);
hiprtcResult hiprtcGetCode(hiprtcProgram program, char *code);
/* What -fgpu-rdc gives in its place, for the linker. */
hiprtcResult hiprtcGetBitcodeSize(hiprtcProgram program, size_t *size);
hiprtcResult hiprtcGetBitcode(hiprtcProgram program, char *bitcode);

/* A number is passed in place of its pointer. The options without a comment have no effect, as in ROCm. */
typedef enum hiprtcJIT_option {
  HIPRTC_JIT_MAX_REGISTERS = 0,
  HIPRTC_JIT_THREADS_PER_BLOCK,
  HIPRTC_JIT_WALL_TIME,
  HIPRTC_JIT_INFO_LOG_BUFFER,             /* Gets the warnings. It must outlive the link. */
  HIPRTC_JIT_INFO_LOG_BUFFER_SIZE_BYTES,  /* Its size. */
  HIPRTC_JIT_ERROR_LOG_BUFFER,            /* Gets the errors. It must outlive the link. */
  HIPRTC_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, /* Its size. */
  HIPRTC_JIT_OPTIMIZATION_LEVEL,          /* As -O. */
  HIPRTC_JIT_TARGET_FROM_HIPCONTEXT,
  HIPRTC_JIT_TARGET,
  HIPRTC_JIT_FALLBACK_STRATEGY,
  HIPRTC_JIT_GENERATE_DEBUG_INFO,
  HIPRTC_JIT_LOG_VERBOSE,
  HIPRTC_JIT_GENERATE_LINE_INFO,
  HIPRTC_JIT_CACHE_MODE,
  HIPRTC_JIT_NEW_SM3X_OPT,
  HIPRTC_JIT_FAST_COMPILE,
  HIPRTC_JIT_GLOBAL_SYMBOL_NAMES,
  HIPRTC_JIT_GLOBAL_SYMBOL_ADDRESS,
  HIPRTC_JIT_GLOBAL_SYMBOL_COUNT,
  HIPRTC_JIT_LTO,
  HIPRTC_JIT_FTZ,
  HIPRTC_JIT_PREC_DIV,
  HIPRTC_JIT_PREC_SQRT,
  HIPRTC_JIT_FMA,
  HIPRTC_JIT_NUM_OPTIONS,
  HIPRTC_JIT_IR_TO_ISA_OPT_EXT = 10000, /* An array of flags for the link. */
  HIPRTC_JIT_IR_TO_ISA_OPT_COUNT_EXT    /* Its length. */
} hiprtcJIT_option;

/* The linker takes object files and the three kinds of LLVM input. */
typedef enum hiprtcJITInputType {
  HIPRTC_JIT_INPUT_CUBIN = 0,
  HIPRTC_JIT_INPUT_PTX,
  HIPRTC_JIT_INPUT_FATBINARY,
  HIPRTC_JIT_INPUT_OBJECT,
  HIPRTC_JIT_INPUT_LIBRARY,
  HIPRTC_JIT_INPUT_NVVM,
  HIPRTC_JIT_NUM_LEGACY_INPUT_TYPES,
  HIPRTC_JIT_INPUT_LLVM_BITCODE = 100,
  HIPRTC_JIT_INPUT_LLVM_BUNDLED_BITCODE,
  HIPRTC_JIT_INPUT_LLVM_ARCHIVES_OF_BUNDLED_BITCODE,
  HIPRTC_JIT_NUM_INPUT_TYPES = 9
} hiprtcJITInputType;

/* Only the options given here count; those given with an input have no effect. */
hiprtcResult hiprtcLinkCreate(unsigned option_count, hiprtcJIT_option *options, void **values, hiprtcLinkState *link);
hiprtcResult hiprtcLinkAddFile(hiprtcLinkState link, hiprtcJITInputType type, const char *path, unsigned option_count,
                               hiprtcJIT_option *options, void **values);
hiprtcResult hiprtcLinkAddData(hiprtcLinkState link, hiprtcJITInputType type, void *bytes, size_t size,
                               const char *name, unsigned option_count, hiprtcJIT_option *options, void **values);
/* Links for the GPU of the first input. The code object is valid until the link is destroyed. */
hiprtcResult hiprtcLinkComplete(hiprtcLinkState link, void **code, size_t *size);
hiprtcResult hiprtcLinkDestroy(hiprtcLinkState link);

#ifdef __cplusplus
}
#endif
#endif
