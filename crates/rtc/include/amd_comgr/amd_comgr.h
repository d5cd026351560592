/* rhipcc's comgr: the calls of AMD's code object manager that compile, assemble and link HIP, as of its version 2.
 *
 * Any thread may call any function. Strings and arrays are copied before the call returns. */
#ifndef RHIPCC_AMD_COMGR_H
#define RHIPCC_AMD_COMGR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum amd_comgr_status_s {
  AMD_COMGR_STATUS_SUCCESS = 0,
  AMD_COMGR_STATUS_ERROR = 1,
  AMD_COMGR_STATUS_ERROR_INVALID_ARGUMENT = 2,
  AMD_COMGR_STATUS_ERROR_OUT_OF_RESOURCES = 3
} amd_comgr_status_t;

typedef enum amd_comgr_language_s { AMD_COMGR_LANGUAGE_NONE = 0, AMD_COMGR_LANGUAGE_HIP = 4 } amd_comgr_language_t;

typedef enum amd_comgr_data_kind_s {
  AMD_COMGR_DATA_KIND_SOURCE = 1,
  AMD_COMGR_DATA_KIND_INCLUDE = 2,
  AMD_COMGR_DATA_KIND_LOG = 5,
  AMD_COMGR_DATA_KIND_BC = 6,
  AMD_COMGR_DATA_KIND_RELOCATABLE = 7,
  AMD_COMGR_DATA_KIND_EXECUTABLE = 8,
  AMD_COMGR_DATA_KIND_AR = 17,
  AMD_COMGR_DATA_KIND_BC_BUNDLE = 18,
  AMD_COMGR_DATA_KIND_AR_BUNDLE = 19
} amd_comgr_data_kind_t;

/* The two links make one result from all their inputs. The others make one from each. */
typedef enum amd_comgr_action_kind_s {
  AMD_COMGR_ACTION_SOURCE_TO_PREPROCESSOR = 0,
  AMD_COMGR_ACTION_COMPILE_SOURCE_TO_BC = 2,
  AMD_COMGR_ACTION_LINK_BC_TO_BC = 4,
  AMD_COMGR_ACTION_CODEGEN_BC_TO_RELOCATABLE = 6,
  AMD_COMGR_ACTION_CODEGEN_BC_TO_ASSEMBLY = 7,
  AMD_COMGR_ACTION_LINK_RELOCATABLE_TO_EXECUTABLE = 9,
  AMD_COMGR_ACTION_ASSEMBLE_SOURCE_TO_RELOCATABLE = 10,
  AMD_COMGR_ACTION_COMPILE_SOURCE_WITH_DEVICE_LIBS_TO_BC = 15,
  AMD_COMGR_ACTION_COMPILE_SOURCE_TO_RELOCATABLE = 16,
  AMD_COMGR_ACTION_COMPILE_SOURCE_TO_EXECUTABLE = 17
} amd_comgr_action_kind_t;

typedef struct amd_comgr_data_s { uint64_t handle; } amd_comgr_data_t;
typedef struct amd_comgr_data_set_s { uint64_t handle; } amd_comgr_data_set_t;
typedef struct amd_comgr_action_info_s { uint64_t handle; } amd_comgr_action_info_t;

void amd_comgr_get_version(size_t *major, size_t *minor);
amd_comgr_status_t amd_comgr_status_string(amd_comgr_status_t status, const char **name);

/* Data is named bytes of one kind. Releasing a handle ends it; the data lives on while a set holds it. */
amd_comgr_status_t amd_comgr_create_data(amd_comgr_data_kind_t kind, amd_comgr_data_t *data);
amd_comgr_status_t amd_comgr_release_data(amd_comgr_data_t data);
amd_comgr_status_t amd_comgr_get_data_kind(amd_comgr_data_t data, amd_comgr_data_kind_t *kind);
amd_comgr_status_t amd_comgr_set_data(amd_comgr_data_t data, size_t size, const char *bytes);
amd_comgr_status_t amd_comgr_set_data_name(amd_comgr_data_t data, const char *name);
/* With a null buffer these set *size; otherwise they copy at most *size bytes. A name's size counts its final zero. */
amd_comgr_status_t amd_comgr_get_data(amd_comgr_data_t data, size_t *size, char *bytes);
amd_comgr_status_t amd_comgr_get_data_name(amd_comgr_data_t data, size_t *size, char *name);

amd_comgr_status_t amd_comgr_create_data_set(amd_comgr_data_set_t *set);
amd_comgr_status_t amd_comgr_destroy_data_set(amd_comgr_data_set_t set);
amd_comgr_status_t amd_comgr_data_set_add(amd_comgr_data_set_t set, amd_comgr_data_t data);
amd_comgr_status_t amd_comgr_action_data_count(amd_comgr_data_set_t set, amd_comgr_data_kind_t kind, size_t *count);
/* Gives a new handle, which the caller releases. */
amd_comgr_status_t amd_comgr_action_data_get_data(amd_comgr_data_set_t set, amd_comgr_data_kind_t kind, size_t index,
                                                  amd_comgr_data_t *data);

amd_comgr_status_t amd_comgr_create_action_info(amd_comgr_action_info_t *info);
amd_comgr_status_t amd_comgr_destroy_action_info(amd_comgr_action_info_t info);
amd_comgr_status_t amd_comgr_action_info_set_language(amd_comgr_action_info_t info, amd_comgr_language_t language);
/* Such as "amdgcn-amd-amdhsa--gfx90a:xnack-". */
amd_comgr_status_t amd_comgr_action_info_set_isa_name(amd_comgr_action_info_t info, const char *name);
/* With logging on, each action adds a log to its results, whether or not it succeeds. */
amd_comgr_status_t amd_comgr_action_info_set_logging(amd_comgr_action_info_t info, bool logging);
amd_comgr_status_t amd_comgr_action_info_set_option_list(amd_comgr_action_info_t info, const char *options[],
                                                         size_t count);
amd_comgr_status_t amd_comgr_do_action(amd_comgr_action_kind_t action, amd_comgr_action_info_t info,
                                       amd_comgr_data_set_t inputs, amd_comgr_data_set_t results);

#ifdef __cplusplus
}
#endif
#endif
