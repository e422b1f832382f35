/* The C interface of Doppio. It is plain C99, and C++ may include it too.
 *
 * Statuses   Every function returns one, but for the two that give the text of a failure and the
 *            inline makers of values. A function that fails leaves its outputs as they were.
 * Ownership  Doppio keeps no pointer that it is given, but for a lent stream and its handles. Give
 *            each handle that it makes to doppio_destroy, and each result to doppio_release.
 *            doppio_finalize frees the rest.
 * Threads    Any thread may call any function. Calls that concern one System take turns, and on
 *            several ranks all calls do.
 * Releases   Later ones only add functions and constants. No signature, number or layout changes.
 */
#ifndef DOPPIO_H
#define DOPPIO_H

#include <stddef.h>
#include <stdint.h>

/* NOLINTBEGIN(modernize-*, performance-enum-size): this is C */
#ifdef __cplusplus
extern "C" {
#endif

/* Statuses *************************************************************************************/

/** Zero for success. Later releases may add failures. */
typedef int doppio_status;

enum {
  DOPPIO_SUCCESS = 0,
  DOPPIO_NULL_POINTER = 1,             /**< a pointer or a handle is null */
  DOPPIO_INVALID_HANDLE = 2,           /**< a handle was destroyed, or never made */
  DOPPIO_INVALID_TYPE = 3,             /**< a handle is of another kind than is needed */
  DOPPIO_INVALID_ARGUMENT = 4,         /**< an unknown name, or a wrong type, shape or range */
  DOPPIO_INVALID_STATE = 5,            /**< the request does not fit the present state */
  DOPPIO_NO_DEVICE = 6,                /**< there is no GPU, or no driver that can run it */
  DOPPIO_UNSUPPORTED_ARCHITECTURE = 7, /**< this build has no code for the GPU */
  DOPPIO_HOME_NOT_FOUND = 8,           /**< neither XDG_CACHE_HOME nor HOME is set */
  DOPPIO_OUT_OF_MEMORY = 9,
  DOPPIO_EXCEPTION = 10,    /**< the work failed: a bond broke, say, or a call to CUDA failed */
  DOPPIO_UNKNOWN_ERROR = 11 /**< anything that Doppio did not foresee */
};

/** The message of this thread's last failed call, valid until its next; "" before the first. */
char const* doppio_last_error(void);

/** "DOPPIO_SUCCESS" and so on, in static memory; "" for a number that is no status. */
char const* doppio_status_name(doppio_status status);

/* The process **********************************************************************************/

/** The version of the library that is loaded. It needs no doppio_initialize. */
doppio_status doppio_version(int* major, int* minor, int* patch);

/** Starts Doppio, once in the life of a process. All ranks of an MPI job call it.
 *
 * On rank 0, and in a process that is alone, it returns at once with `*is_root` = 1. On the other
 * ranks it does their share of the work until rank 0 finalises, and then returns with 0.
 * It starts MPI if a launcher has started several ranks and the program has not done so itself. */
doppio_status doppio_initialize(int* is_root);

/** The same for the ranks of one communicator, in a program that has started MPI itself.
 * `communicator` is Fortran's handle, which MPI_Comm_c2f gives. Doppio works on a duplicate. */
doppio_status doppio_initialize_on(int communicator, int* is_root);

/** Destroys all handles and results, lets the other ranks go, and finalises MPI if Doppio has
 * started it. Every rank calls it. */
doppio_status doppio_finalize(void);

/** Ends the runs that are in progress after a whole step; they return DOPPIO_SUCCESS.
 * A signal handler may call it. */
doppio_status doppio_interrupt(void);

/* Handles **************************************************************************************/

/** Names an object. It is not an address, and no two handles of a process are ever equal. */
typedef struct doppio_opaque* doppio_handle;

/** Gives up a handle. The object lives on as long as others need it, so any order will do. */
doppio_status doppio_destroy(doppio_handle handle);

/* Values ***************************************************************************************/

enum {
  DOPPIO_TYPE_NONE = 0,
  DOPPIO_TYPE_BOOLEAN = 1, /**< `integer`, or an array of uint8_t; all but 0 are true */
  DOPPIO_TYPE_INTEGER = 2, /**< `integer`, or an array of int64_t */
  DOPPIO_TYPE_REAL = 3,    /**< `real`, or an array of double */
  DOPPIO_TYPE_TEXT = 4,    /**< `data` ends with a null; in a result, shape[0] is the length */
  DOPPIO_TYPE_OBJECT = 5,  /**< `handle` */
  DOPPIO_TYPE_LIST = 6     /**< `data` points to shape[0] values */
};

enum { DOPPIO_MAX_DIMENSIONS = 4 };

/** An argument or a result. Members that its type does not use are zero. */
typedef struct doppio_value {
  int32_t type;
  int32_t dimensions; /**< of an array, whose last index runs fastest; 0 for all else */
  int64_t shape[DOPPIO_MAX_DIMENSIONS];
  int64_t integer;
  double real;
  void const* data;
  doppio_handle handle; /**< the object; in any other result, the owner of `data` */
} doppio_value;

/** Frees all that a result refers to, the members of a list too, and makes it none.
 * A number or a boolean refers to nothing, so it may be left unreleased. */
doppio_status doppio_release(doppio_value* result);

/* These make arguments. They copy nothing, and are not released. */

static inline doppio_value doppio_none(void) {
  doppio_value const value = {DOPPIO_TYPE_NONE, 0, {0}, 0, 0, NULL, NULL};
  return value;
}
static inline doppio_value doppio_boolean(int flag) {
  doppio_value const value = {DOPPIO_TYPE_BOOLEAN, 0, {0}, flag, 0, NULL, NULL};
  return value;
}
static inline doppio_value doppio_integer(int64_t number) {
  doppio_value const value = {DOPPIO_TYPE_INTEGER, 0, {0}, number, 0, NULL, NULL};
  return value;
}
static inline doppio_value doppio_real(double number) {
  doppio_value const value = {DOPPIO_TYPE_REAL, 0, {0}, 0, number, NULL, NULL};
  return value;
}
static inline doppio_value doppio_text(char const* text) {
  doppio_value const value = {DOPPIO_TYPE_TEXT, 0, {0}, 0, 0, text, NULL};
  return value;
}
static inline doppio_value doppio_object(doppio_handle object) {
  doppio_value const value = {DOPPIO_TYPE_OBJECT, 0, {0}, 0, 0, NULL, object};
  return value;
}
static inline doppio_value doppio_list(int64_t length, doppio_value const* members) {
  doppio_value const value = {DOPPIO_TYPE_LIST, 0, {length}, 0, 0, members, NULL};
  return value;
}
static inline doppio_value doppio_boolean_vector(int64_t length, uint8_t const* flags) {
  doppio_value const value = {DOPPIO_TYPE_BOOLEAN, 1, {length}, 0, 0, flags, NULL};
  return value;
}
static inline doppio_value doppio_integer_vector(int64_t length, int64_t const* numbers) {
  doppio_value const value = {DOPPIO_TYPE_INTEGER, 1, {length}, 0, 0, numbers, NULL};
  return value;
}
static inline doppio_value doppio_real_vector(int64_t length, double const* numbers) {
  doppio_value const value = {DOPPIO_TYPE_REAL, 1, {length}, 0, 0, numbers, NULL};
  return value;
}
static inline doppio_value doppio_boolean_matrix(int64_t rows, int64_t width, uint8_t const* data) {
  doppio_value const value = {DOPPIO_TYPE_BOOLEAN, 2, {rows, width}, 0, 0, data, NULL};
  return value;
}
static inline doppio_value doppio_integer_matrix(int64_t rows, int64_t width, int64_t const* data) {
  doppio_value const value = {DOPPIO_TYPE_INTEGER, 2, {rows, width}, 0, 0, data, NULL};
  return value;
}
static inline doppio_value doppio_real_matrix(int64_t rows, int64_t width, double const* data) {
  doppio_value const value = {DOPPIO_TYPE_REAL, 2, {rows, width}, 0, 0, data, NULL};
  return value;
}

/* Objects **************************************************************************************/

/** Arguments without a name go by position, and come first. */
typedef struct doppio_argument {
  char const* name;
  doppio_value value;
} doppio_argument;

/** Stands for `count, arguments`, in C but not in C++:
 * DOPPIO_ARGUMENTS({"k", doppio_real(30)}, {"d_r_max", doppio_real(1.5)}) */
#define DOPPIO_ARGUMENTS(...)                                                \
  (int)(sizeof((doppio_argument[]){__VA_ARGS__}) / sizeof(doppio_argument)), \
      ((doppio_argument const[]){__VA_ARGS__})

/** Makes an object. `arguments` may be null if `count` is 0. */
doppio_status doppio_create(char const* class_name, int count, doppio_argument const* arguments,
                            doppio_handle* object);

doppio_status doppio_set(doppio_handle object, char const* parameter, doppio_value value);
doppio_status doppio_get(doppio_handle object, char const* parameter, doppio_value* result);

/** Calls a method. `result` may be null if it is not wanted. */
doppio_status doppio_call(doppio_handle object, char const* method, int count,
                          doppio_argument const* arguments, doppio_value* result);

/** The name of an object's class, in static memory. */
doppio_status doppio_class_name(doppio_handle object, char const** class_name);

/** A text for people, on the arguments, parameters and methods of a class. With a null
 * `class_name` it lists the classes. */
doppio_status doppio_help(char const* class_name, doppio_value* text);

/* Devices **************************************************************************************/

enum { DOPPIO_AUTOMATIC = -1 }; /**< in place of a device, a count or a compute capability */

/* These speak of the devices that rank 0 sees, and select none. */

/** Zero without a usable driver. */
doppio_status doppio_device_count(int* count);
doppio_status doppio_device_name(int device, doppio_value* text);
doppio_status doppio_device_total_memory(int device, int64_t* bytes);
/** Whether this build has code for the device. */
doppio_status doppio_device_is_supported(int device, int* is_supported);
/** A list of (major, minor): the compute capabilities that this build has code for. */
doppio_status doppio_architectures(doppio_value* list);

/** Whether every rank has a GPU that this build can use. */
doppio_status doppio_gpu_available(int* is_available);
/** Each physical GPU of all ranks once, as (host, id, name, (major, minor), multiprocessors,
 * bytes of memory). */
doppio_status doppio_list_devices(doppio_value* list);

/* Acceleration modes ***************************************************************************/

enum {
  DOPPIO_ACCELERATION_NONE = 0,
  DOPPIO_ACCELERATION_CPU_SIMD = 1,
  DOPPIO_ACCELERATION_GPU_DEFAULT = 3, /**< the only one that falls back */
  DOPPIO_ACCELERATION_GPU_LIBRARY = 4,
  DOPPIO_ACCELERATION_GPU_CUDA = 5
};

doppio_status doppio_acceleration_parse(char const* name, int* mode);
doppio_status doppio_acceleration_name(int mode, doppio_value* text);
doppio_status doppio_acceleration_is_gpu(int mode, int* is_gpu);
doppio_status doppio_acceleration_is_available(int mode, int* is_available);
/** The nearest mode that runs here, which may be `mode` itself. */
doppio_status doppio_acceleration_fallback(int mode, int* fallback);

doppio_status doppio_system_get_acceleration(doppio_handle system, int* mode);
doppio_status doppio_system_set_acceleration(doppio_handle system, int mode);
/** Where each part of the step runs, and why. */
doppio_status doppio_system_explain(doppio_handle system, doppio_value* text);
/** A new handle to the context that the System works in. */
doppio_status doppio_system_get_context(doppio_handle system, doppio_handle* context);

/* Contexts *************************************************************************************/

/** With DOPPIO_AUTOMATIC it takes a GPU at first need; with a device id, at once. It goes to a
 * System as the argument "context". */
doppio_status doppio_context_create(int device, doppio_handle* context);
/** Orders all work on a cudaStream_t, on one rank only. `cublas` and `cusolver` are null, or
 * handles that are bound to it. Doppio keeps all three, which must outlive the context. */
doppio_status doppio_context_create_on_stream(void* stream, void* cublas, void* cusolver,
                                              doppio_handle* context);
/** Frees all that it owns. Its handle still goes to doppio_destroy. */
doppio_status doppio_context_close(doppio_handle context);
/** DOPPIO_INVALID_STATE until it has taken a GPU. */
doppio_status doppio_context_get_stream(doppio_handle context, void** stream);

/** That of rank 0. */
doppio_status doppio_context_get_device(doppio_handle context, int* device);
/** For all ranks. */
doppio_status doppio_context_set_device(doppio_handle context, int device);
/** A vector of integers, by rank. */
doppio_status doppio_context_get_devices(doppio_handle context, doppio_value* devices);
doppio_status doppio_context_set_devices(doppio_handle context, int ranks, int const* devices);
/** Fails unless a kernel runs on the device of every rank. */
doppio_status doppio_context_check_device(doppio_handle context);
/** A list of (rank, host, device, UUID, free bytes). The last three are none without a GPU. */
doppio_status doppio_context_list_ranks(doppio_handle context, doppio_value* list);

enum { DOPPIO_MATH_DEFAULT = 0, DOPPIO_MATH_FP64 = 1, DOPPIO_MATH_MIXED = 2 };

doppio_status doppio_context_get_math_mode(doppio_handle context, int* mode);
doppio_status doppio_context_set_math_mode(doppio_handle context, int mode);
/** The compute capability that algorithms are chosen for, as 10 major + minor. */
doppio_status doppio_context_get_target(doppio_handle context, int* capability);
doppio_status doppio_context_set_target(doppio_handle context, int capability);
doppio_status doppio_context_get_jit_cache_dir(doppio_handle context, doppio_value* text);
/** Null restores the default. */
doppio_status doppio_context_set_jit_cache_dir(doppio_handle context, char const* path);
doppio_status doppio_context_get_jit_threads(doppio_handle context, int* threads);
doppio_status doppio_context_set_jit_threads(doppio_handle context, int threads);

/* CUDA's libraries: "cufft", "cusparse", "cublas", "cusolver" and "nvrtc" **********************/

doppio_status doppio_library_load(doppio_handle context, char const* name);
doppio_status doppio_library_release(doppio_handle context, char const* name);
doppio_status doppio_library_is_loaded(doppio_handle context, char const* name, int* is_loaded);
/* These three load the library if need be. */
doppio_status doppio_library_version(doppio_handle context, char const* name, int version[3]);
doppio_status doppio_library_path(doppio_handle context, char const* name, doppio_value* text);
/** Bound to the context's stream. Null for a library without handles. */
doppio_status doppio_library_handle(doppio_handle context, char const* name, void** handle);

/* Placement ************************************************************************************/

enum {
  DOPPIO_PART_ENGINE = 0, /**< pair forces and integration, and with them the particles */
  DOPPIO_PART_BONDS = 1,
  DOPPIO_PART_ANGLES = 2,
  DOPPIO_PART_DIHEDRALS = 3,
  DOPPIO_PART_ELECTROSTATICS = 4
};

doppio_status doppio_part_to_device(doppio_handle system, int part);
doppio_status doppio_part_from_device(doppio_handle system, int part);
doppio_status doppio_part_is_on_device(doppio_handle system, int part, int* is_on_device);
/** All parts share one device. It is DOPPIO_AUTOMATIC off the device, unless one is chosen. */
doppio_status doppio_part_get_device(doppio_handle system, int part, int* device);
doppio_status doppio_part_set_device(doppio_handle system, int part, int device);
/** The launch shape of the part's kernel. It can be set off the device only. */
doppio_status doppio_part_get_blocks(doppio_handle system, int part, int* blocks);
doppio_status doppio_part_set_blocks(doppio_handle system, int part, int blocks);
doppio_status doppio_part_get_threads(doppio_handle system, int part, int* threads);
doppio_status doppio_part_set_threads(doppio_handle system, int part, int threads);
/* These upload again what is on the device. No edit needs them. */
doppio_status doppio_part_refresh(doppio_handle system, int part);
doppio_status doppio_engine_refresh_potentials(doppio_handle system);
doppio_status doppio_engine_refresh_fluxes(doppio_handle system);
doppio_status doppio_engine_refresh_boundary_conditions(doppio_handle system);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size) */

#endif
