#include "script_interface/c/results.hpp"

#include "script_interface/c/handles.hpp"
#include "script_interface/c/status.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <deque>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace doppio::c {
namespace {

using script::Value;
using script::ValueKind;

static_assert(script::max_dimensions <= DOPPIO_MAX_DIMENSIONS);
static_assert(sizeof(bool) == sizeof(std::uint8_t));

// Compiled programs and other languages rely on this layout.
static_assert(sizeof(doppio_value) == 72 && offsetof(doppio_value, handle) == 64);

doppio_value view_of_array(script::Array const& array) {
  // In the order of Dtype.
  constexpr std::array types{DOPPIO_TYPE_BOOLEAN, DOPPIO_TYPE_INTEGER, DOPPIO_TYPE_REAL};
  doppio_value view{.type = types.at(static_cast<std::size_t>(array.dtype())),
                    .dimensions = static_cast<std::int32_t>(array.shape().size()),
                    .data = array.data()};
  std::ranges::copy(array.shape(), std::begin(view.shape));
  return view;
}

/// All that the C view of a value points into.
class Storage {
 public:
  explicit Storage(Value value) : value_(std::move(value)) {}
  Storage(Storage const&) = delete;
  Storage& operator=(Storage const&) = delete;
  ~Storage() { std::ranges::for_each(objects_, handles::discard); }

  doppio_value view() { return view_of(value_); }

 private:
  doppio_value view_of(Value const& value) {
    switch (value.kind()) {
      case ValueKind::none:
        break;
      case ValueKind::boolean:
        return doppio_boolean(value.as<bool>());
      case ValueKind::integer:
        return doppio_integer(value.as<std::int64_t>());
      case ValueKind::real:
        return doppio_real(value.as<double>());
      case ValueKind::text: {
        auto const& text = value.as<std::string>();
        return {.type = DOPPIO_TYPE_TEXT, .shape = {std::ssize(text)}, .data = text.c_str()};
      }
      case ValueKind::array: {
        auto const& array = value.as<script::Array>();
        if (!array.shape().empty()) return view_of_array(array);
        return view_of(script::unwrap_scalar(array));
      }
      case ValueKind::object: {
        doppio_handle& handle = objects_.emplace_back();
        handle = handles::add_object(value.as<script::ObjectRef>());
        return doppio_object(handle);
      }
      case ValueKind::list: {
        auto& members = lists_.emplace_back();
        for (Value const& member : value.as<script::List>()) members.push_back(view_of(member));
        return doppio_list(std::ssize(members), members.data());
      }
      case ValueKind::record: {
        script::List pairs;
        for (auto const& [name, member] : value.as<script::Record>()) {
          pairs.emplace_back(script::List{name, member});
        }
        return view_of(records_.emplace_back(std::move(pairs)));
      }
    }
    return doppio_none();
  }

  Value value_;
  std::deque<Value> records_;  ///< as lists of [name, value]
  std::deque<std::vector<doppio_value>> lists_;
  std::vector<doppio_handle> objects_;
};

}  // namespace

doppio_value to_result(Value value) {
  if (auto const* object = value.as_if<script::ObjectRef>()) {
    return doppio_object(handles::add_object(*object));
  }
  auto const storage = std::make_shared<Storage>(std::move(value));
  doppio_value result = storage->view();
  if (result.data != nullptr || result.type == DOPPIO_TYPE_LIST) {
    result.handle = handles::add_memory(storage);
  }
  return result;
}

}  // namespace doppio::c

using namespace doppio::c;

doppio_status doppio_release(doppio_value* result) {
  return guarded([&] {
    if (non_null(result, "result")->handle != nullptr) handles::remove(result->handle, "result");
    *result = doppio_none();
  });
}
