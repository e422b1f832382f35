#include "script_interface/object/array.hpp"

#include "base/huge_pages.hpp"

#include <functional>
#include <new>
#include <numeric>

namespace doppio::script {

std::string to_text(Shape const& shape) {
  std::string text = "(";
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (axis > 0) text += ", ";
    text += std::to_string(shape[axis]);
  }
  return text + (shape.size() == 1 ? ",)" : ")");
}

Array::Array(Dtype dtype, Shape shape) : shape_(std::move(shape)), dtype_(dtype) {
  storage_.reset(::operator new(size_bytes()), [](void* memory) { ::operator delete(memory); });
  data_ = storage_.get();
  prefer_huge_pages(storage_.get(), size_bytes());
}

std::size_t Array::size() const {
  return std::accumulate(shape_.begin(), shape_.end(), std::size_t{1}, std::multiplies{});
}

}  // namespace doppio::script
