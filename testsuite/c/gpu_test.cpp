#include "support.hpp"

#include <cstdlib>

namespace doppio::test {
namespace {

/// The output of a function that takes it last.
template <class Output = int, class Function, class... Inputs>
Output result_of(Function function, Inputs... inputs) {
  Output output{};
  check(function(inputs..., &output));
  return output;
}

doppio_handle new_context() {
  return result_of<doppio_handle>(doppio_context_create, DOPPIO_AUTOMATIC);
}

TEST(Modes, HaveNamesAndCodes) {
  EXPECT_EQ(result_of(doppio_acceleration_parse, "GPU-Magma"), DOPPIO_ACCELERATION_GPU_LIBRARY);
  EXPECT_EQ(text_of(result_of<doppio_value>(doppio_acceleration_name, 5)), "gpu-cuda");
  EXPECT_EQ(result_of(doppio_acceleration_is_gpu, DOPPIO_ACCELERATION_CPU_SIMD), 0);
  EXPECT_EQ(result_of(doppio_acceleration_is_available, DOPPIO_ACCELERATION_GPU_CUDA), has_gpu());
  EXPECT_EQ(result_of(doppio_acceleration_fallback, DOPPIO_ACCELERATION_GPU_DEFAULT),
            has_gpu() ? DOPPIO_ACCELERATION_GPU_CUDA : DOPPIO_ACCELERATION_CPU_SIMD);
  int untouched = 77;
  EXPECT_STATUS(doppio_acceleration_is_gpu(2, &untouched), DOPPIO_INVALID_ARGUMENT);
  EXPECT_STATUS(doppio_acceleration_parse(nullptr, &untouched), DOPPIO_NULL_POINTER);
  EXPECT_STATUS(doppio_acceleration_parse("none", nullptr), DOPPIO_NULL_POINTER);
  EXPECT_EQ(untouched, 77);
}

TEST(Modes, AreSetOnASystem) {
  Dimer const dimer;
  check(doppio_system_set_acceleration(dimer.system, DOPPIO_ACCELERATION_NONE));
  if (!has_gpu()) {
    EXPECT_STATUS(doppio_system_set_acceleration(dimer.system, DOPPIO_ACCELERATION_GPU_CUDA),
                  DOPPIO_NO_DEVICE);
    EXPECT_STATUS(doppio_part_to_device(dimer.system, DOPPIO_PART_BONDS), DOPPIO_NO_DEVICE);
  }
  EXPECT_EQ(result_of(doppio_system_get_acceleration, dimer.system), DOPPIO_ACCELERATION_NONE);
  EXPECT_TRUE(text_of(result_of<doppio_value>(doppio_system_explain, dimer.system))
                  .starts_with("acceleration: none"));
}

TEST(Devices, ABadIdIsNoDevice) {
  int const count = result_of(doppio_device_count);
  doppio_value name{};
  doppio_handle context = nullptr;
  EXPECT_STATUS(doppio_device_name(count, &name), DOPPIO_NO_DEVICE);
  EXPECT_STATUS(doppio_context_create(count, &context), DOPPIO_NO_DEVICE);
  EXPECT_STATUS(doppio_context_set_device(new_context(), count), DOPPIO_NO_DEVICE);
  EXPECT_TRUE(last_error_has("CUDA error: "));
  EXPECT_EQ(result_of<doppio_value>(doppio_list_devices).shape[0], count);
}

TEST(Context, KeepsItsSettingsThroughBadOnes) {
  doppio_handle context = new_context();
  check(doppio_context_set_math_mode(context, DOPPIO_MATH_MIXED));
  check(doppio_context_set_jit_threads(context, 3));
  check(doppio_context_set_target(context, 86));
  EXPECT_STATUS(doppio_context_set_math_mode(context, 3), DOPPIO_INVALID_ARGUMENT);
  EXPECT_STATUS(doppio_context_set_jit_threads(context, 0), DOPPIO_INVALID_ARGUMENT);
  EXPECT_STATUS(doppio_context_set_target(context, 5), DOPPIO_INVALID_ARGUMENT);
  EXPECT_STATUS(doppio_context_set_jit_cache_dir(context, "/tmp"), DOPPIO_INVALID_ARGUMENT);
  EXPECT_EQ(result_of(doppio_context_get_math_mode, context), DOPPIO_MATH_MIXED);
  EXPECT_EQ(result_of(doppio_context_get_jit_threads, context), 3);
  EXPECT_EQ(result_of(doppio_context_get_target, context), 86);
  void* stream = nullptr;
  EXPECT_STATUS(doppio_context_get_stream(context, &stream), DOPPIO_INVALID_STATE);
}

// NOLINTBEGIN(concurrency-mt-unsafe): there is one thread
TEST(Context, NeedsAHomeForItsCache) {
  doppio_handle context = new_context();
  doppio_value path{};
  unsetenv("XDG_CACHE_HOME");
  unsetenv("HOME");
  EXPECT_STATUS(doppio_context_get_jit_cache_dir(context, &path), DOPPIO_HOME_NOT_FOUND);
  setenv("HOME", "/nowhere", 1);
  check(doppio_context_get_jit_cache_dir(context, &path));
  EXPECT_EQ(text_of(path), "/nowhere/.cache/doppio");
}
// NOLINTEND(concurrency-mt-unsafe)

TEST(Context, ReportsHandlesThatAreNullWrongClosedOrDestroyed) {
  Dimer const dimer;
  doppio_handle context = new_context();
  EXPECT_STATUS(doppio_context_close(nullptr), DOPPIO_NULL_POINTER);
  EXPECT_STATUS(doppio_context_close(dimer.system), DOPPIO_INVALID_TYPE);
  EXPECT_STATUS(doppio_part_from_device(context, DOPPIO_PART_BONDS), DOPPIO_INVALID_TYPE);
  EXPECT_STATUS(doppio_library_release(context, "cudnn"), DOPPIO_INVALID_ARGUMENT);
  EXPECT_EQ(result_of(doppio_library_is_loaded, context, "cufft"), 0);
  check(doppio_context_close(context));
  EXPECT_STATUS(doppio_library_load(context, "nvrtc"), DOPPIO_INVALID_STATE);
  check(doppio_destroy(context));
  EXPECT_STATUS(doppio_context_close(context), DOPPIO_INVALID_HANDLE);
}

TEST(Placement, StoresLaunchShapes) {
  Dimer const dimer;
  check(doppio_part_set_threads(dimer.system, DOPPIO_PART_ANGLES, 64));
  EXPECT_STATUS(doppio_part_set_threads(dimer.system, DOPPIO_PART_ANGLES, 2048),
                DOPPIO_INVALID_ARGUMENT);
  EXPECT_STATUS(doppio_part_set_blocks(dimer.system, 5, 1), DOPPIO_INVALID_ARGUMENT);
  EXPECT_EQ(result_of(doppio_part_get_threads, dimer.system, DOPPIO_PART_ANGLES), 64);
  EXPECT_EQ(result_of(doppio_part_get_blocks, dimer.system, DOPPIO_PART_ANGLES), DOPPIO_AUTOMATIC);
  EXPECT_EQ(result_of(doppio_part_get_device, dimer.system, DOPPIO_PART_ANGLES), DOPPIO_AUTOMATIC);
}

TEST_F(OnGpu, DevicesAreDescribedAndChosen) {
  EXPECT_FALSE(text_of(result_of<doppio_value>(doppio_device_name, 0)).empty());
  EXPECT_GT(result_of<std::int64_t>(doppio_device_total_memory, 0), 1 << 30);
  EXPECT_EQ(result_of(doppio_device_is_supported, 0), 1);
  EXPECT_GT(result_of<doppio_value>(doppio_architectures).shape[0], 0);

  doppio_handle context = new_context();
  auto const ranks = result_of<doppio_value>(doppio_context_list_ranks, context).shape[0];
  std::vector<int> const all_first(ranks, 0);
  check(doppio_context_set_devices(context, static_cast<int>(ranks), all_first.data()));
  check(doppio_context_check_device(context));
  EXPECT_EQ(result_of(doppio_context_get_device, context), 0);
  EXPECT_EQ(elements_of<std::int64_t>(result_of<doppio_value>(doppio_context_get_devices, context)),
            std::vector<std::int64_t>(ranks, 0));
}

TEST_F(OnGpu, LibrariesLoadOnDemand) {
  doppio_handle context = new_context();
  EXPECT_NE(result_of<void*>(doppio_library_handle, context, "cublas"), nullptr);
  EXPECT_NE(result_of<void*>(doppio_context_get_stream, context), nullptr);
  EXPECT_EQ(result_of<void*>(doppio_library_handle, context, "nvrtc"), nullptr);
  std::array<int, 3> version{};
  check(doppio_library_version(context, "cublas", version.data()));
  EXPECT_NE(text_of(result_of<doppio_value>(doppio_library_path, context, "cublas"))
                .find("libcublas.so." + std::to_string(version[0])),
            std::string::npos);
  check(doppio_library_release(context, "cublas"));
  EXPECT_EQ(result_of(doppio_library_is_loaded, context, "cublas"), 0);
}

TEST_F(OnGpu, PartsMoveAndKeepThePhysics) {
  Dimer const on_host;
  Dimer const moved;
  check(on_host.run(200));
  auto* const context = result_of<doppio_handle>(doppio_system_get_context, moved.system);
  check(doppio_context_set_math_mode(context, DOPPIO_MATH_FP64));
  for (int const part : {DOPPIO_PART_BONDS, DOPPIO_PART_ENGINE}) {
    check(doppio_part_to_device(moved.system, part));
    EXPECT_EQ(result_of(doppio_part_is_on_device, moved.system, part), 1);
    check(moved.run(50));
    check(doppio_part_refresh(moved.system, part));
    check(doppio_engine_refresh_potentials(moved.system));
    check(doppio_engine_refresh_boundary_conditions(moved.system));
    check(doppio_engine_refresh_fluxes(moved.system));
    check(moved.run(50));
  }
  EXPECT_STATUS(doppio_part_set_device(moved.system, DOPPIO_PART_BONDS, 0), DOPPIO_INVALID_STATE);
  EXPECT_NEAR(moved.length(), on_host.length(), 1e-12);
}

}  // namespace
}  // namespace doppio::test
