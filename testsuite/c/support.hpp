#pragma once

#include <doppio.h>
#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <vector>

#define EXPECT_STATUS(call, status) \
  EXPECT_STREQ(doppio_status_name(call), #status) << doppio_last_error()

namespace doppio::test {

using Arguments = std::initializer_list<doppio_argument>;

inline void check(doppio_status status) {
  if (status != DOPPIO_SUCCESS) throw std::runtime_error(doppio_last_error());
}

inline bool last_error_has(char const* text) {
  return std::string(doppio_last_error()).find(text) != std::string::npos;
}

inline doppio_status try_create(char const* class_name, Arguments arguments, doppio_handle* made) {
  return doppio_create(class_name, static_cast<int>(arguments.size()), arguments.begin(), made);
}

inline doppio_status try_call(doppio_handle object, char const* method, Arguments arguments = {},
                              doppio_value* result = nullptr) {
  return doppio_call(object, method, static_cast<int>(arguments.size()), arguments.begin(), result);
}

// What these return is left to doppio_finalize, unless a test is about its end.

inline doppio_handle create(char const* class_name, Arguments arguments = {}) {
  doppio_handle object = nullptr;
  check(try_create(class_name, arguments, &object));
  return object;
}

inline doppio_value call(doppio_handle object, char const* method, Arguments arguments = {}) {
  doppio_value result{};
  check(try_call(object, method, arguments, &result));
  return result;
}

inline doppio_value get(doppio_handle object, char const* parameter) {
  doppio_value result{};
  check(doppio_get(object, parameter, &result));
  return result;
}

inline std::string text_of(doppio_value const& text) {
  return {static_cast<char const*>(text.data), static_cast<std::size_t>(text.shape[0])};
}

template <class T> std::vector<T> elements_of(doppio_value const& value) {
  std::int64_t count = value.shape[0];
  for (int axis = 1; axis < value.dimensions; ++axis) count *= value.shape[axis];
  auto const* const first = static_cast<T const*>(value.data);
  return {first, first + count};
}

inline bool has_gpu() {
  int available = 0;
  check(doppio_gpu_available(&available));
  return available != 0;
}

class OnGpu : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_gpu()) GTEST_SKIP() << "no usable GPU";
  }
};

inline constexpr std::array<double, 3> box{10, 10, 10};

/// Two particles, 1.5 apart on a spring with k = 2 and r_0 = 1, in different domains.
struct Dimer {
  Dimer()
      : system(create("System", {{"box_l", doppio_real_vector(3, box.data())},
                                 {"time_step", doppio_real(0.001)}})) {
    std::array const pos{4.25, 5.0, 5.0, 5.75, 5.0, 5.0};
    ids = call(particles, "add", {{"pos", doppio_real_matrix(2, 3, pos.data())}});
    call(bonds, "add", {{"bond", doppio_object(spring)}});
    std::array<std::int64_t, 2> const link{0, 1};
    call(particles, "add_bonds",
         {{"bond", doppio_object(spring)}, {"ids", doppio_integer_matrix(1, 2, link.data())}});
  }

  doppio_handle part(char const* class_name) const {
    return create(class_name, {{"system", doppio_object(system)}});
  }
  doppio_status run(std::int64_t steps) const {
    return try_call(integrator, "run", {{"steps", doppio_integer(steps)}});
  }
  double length() const {
    auto const pos = elements_of<double>(call(particles, "read_pos", {{"id", ids}}));
    return pos[3] - pos[0];
  }

  doppio_handle system;
  doppio_handle particles = part("ParticleList");
  doppio_handle bonds = part("BondedInteractions");
  doppio_handle analysis = part("Analysis");
  doppio_handle spring = create("HarmonicBond", {{"k", doppio_real(2)}, {"r_0", doppio_real(1)}});
  doppio_handle scheme = create("VelocityVerlet");
  doppio_handle integrator = create("IntegratorHandle", {{"system", doppio_object(system)},
                                                         {"integrator", doppio_object(scheme)}});
  doppio_value ids{};
};

}  // namespace doppio::test
