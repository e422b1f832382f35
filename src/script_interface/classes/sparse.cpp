#include "script_interface/classes/sparse.hpp"

#include "script_interface/object/given_arguments.hpp"
#include "sparse/operator.hpp"

#include <optional>

namespace doppio::script {
namespace {

using sparse::Algorithm;
using sparse::Format;
using sparse::Matrix;

constexpr Choices<Format, 2> formats{"format", {{{"csr", Format::csr}, {"coo", Format::coo}}}};
constexpr Choices<sparse::Triangle, 2> triangles{
    "triangle", {{{"lower", sparse::Triangle::lower}, {"upper", sparse::Triangle::upper}}}};
constexpr Choices<Algorithm, 9> algorithms{"algorithm",
                                           {{{"default", Algorithm::repeatable},
                                             {"alg_default", Algorithm::alg_default},
                                             {"csr_alg1", Algorithm::csr_alg1},
                                             {"csr_alg2", Algorithm::csr_alg2},
                                             {"csr_alg3", Algorithm::csr_alg3},
                                             {"coo_alg1", Algorithm::coo_alg1},
                                             {"coo_alg2", Algorithm::coo_alg2},
                                             {"coo_alg3", Algorithm::coo_alg3},
                                             {"coo_alg4", Algorithm::coo_alg4}}}};

/// Only the root has the entries and multiplies, since that is where a script's arrays are.
class Operator final : public Object {
 public:
  Operator(Context const& call, int size, std::vector<int> const& rows,
           std::vector<int> const& columns, std::vector<double> const& values,
           std::string const& format, std::optional<std::shared_ptr<GpuContext>> const& context) {
    if (rows.size() != values.size() || columns.size() != values.size()) {
      fail(ErrorKind::invalid_value, "rows, columns and values must have the same length");
    }
    sparse::Layout const layout{formats.parse(format)};
    Matrix matrix;
    if (call.communicator.is_root()) {
      std::vector<sparse::Entry> entries(values.size());
      for (std::size_t k = 0; k < entries.size(); ++k)
        entries[k] = {rows[k], columns[k], {values[k]}};
      matrix = Matrix::of<1>(size, entries);
    }
    become(std::make_shared<Matrix>(std::move(matrix)), layout, context.value_or(nullptr));
  }

  /// Only while nobody else has the object, since it changes the mutex.
  void become(std::shared_ptr<Matrix const> matrix, sparse::Layout const& layout,
              std::shared_ptr<GpuContext> const& context) {
    core_ = std::make_unique<sparse::Operator>(std::move(matrix), layout,
                                               context ? context->shared_core() : nullptr);
    context_ = context;
  }

  std::mutex& mutex() override { return context_ ? context_->mutex() : Object::mutex(); }
  sparse::Operator& core() const { return *core_; }
  Matrix const& matrix() const { return *core_->matrix(); }
  sparse::Layout const& layout() const { return core_->layout(); }
  /// Null on the host.
  std::shared_ptr<GpuContext> const& context() const { return context_; }

 private:
  std::shared_ptr<GpuContext> context_;
  std::unique_ptr<sparse::Operator> core_;
};

ObjectRef start_operator(Dispatcher& dispatcher, List& arguments,
                         std::function<ObjectRef()> const& construct) {
  ObjectRef made = construct();
  if (!arguments.back().is_none()) dispatcher.call(made->class_info().method("_acquire"), &*made);
  return made;
}

void set_algorithm(Operator& self, std::string const& name) {
  sparse::Layout layout = self.layout();
  layout.algorithm = algorithms.parse(name);
  if (!fits(layout.algorithm, layout.format)) {
    fail(ErrorKind::invalid_value, "the algorithm '", name, "' does not fit the format '",
         formats.name_of(layout.format), "'");
  }
  self.core().set_layout(layout);
}

void set_index_bits(Operator& self, int bits) {
  if (bits != 32 && bits != 64) {
    fail(ErrorKind::invalid_value, "index_bits must be 32 or 64, not ", bits);
  }
  sparse::Layout layout = self.layout();
  layout.has_wide_indices = bits == 64;
  self.core().set_layout(layout);
}

List arrays_of(Matrix const& matrix, Format format, int base) {
  auto const from_base = [base](std::vector<std::int64_t> const& indices) {
    Array array = Array::copy_of<std::int64_t>(indices);
    for (std::int64_t& index : array.writable<std::int64_t>()) index += base;
    return array;
  };
  return {from_base(format == Format::csr ? matrix.row_starts : matrix.rows()),
          from_base(matrix.columns), encode(matrix.values)};
}

List arrays(Operator& self, int base, std::optional<std::string> const& triangle) {
  if (!triangle) return arrays_of(self.matrix(), self.layout().format, base);
  return arrays_of(self.matrix().part(triangles.parse(*triangle)), self.layout().format, base);
}

Record entries(Operator& self) {
  List const all = arrays_of(self.matrix(), Format::coo, 0);
  return {{"rows", all[0]}, {"columns", all[1]}, {"values", all[2]}};
}

Array multiply(Operator& self, Value const& operand) {
  Array const x = to_array(operand, Dtype::real, "x");
  Shape const& shape = x.shape();
  if (shape.empty() || shape.size() > 2 || std::cmp_not_equal(shape[0], self.matrix().size())) {
    fail(ErrorKind::invalid_value, "the operand x must be a vector or a matrix with ",
         self.matrix().size(), " rows, not of shape ", to_text(shape));
  }
  Array y(Dtype::real, shape);
  self.core().multiply(x.elements<double>().data(), y.writable<double>().data(),
                       shape.size() == 2 ? static_cast<std::int64_t>(shape[1]) : 1);
  return y;
}

void multiply_on_device(Operator& self, std::int64_t x, std::int64_t y, std::int64_t width,
                        std::optional<std::int64_t> row_stride, std::int64_t column_stride) {
  if ((x == 0 || y == 0) && self.matrix().size() > 0 && width > 0) {
    fail(ErrorKind::invalid_value, "x and y must not be null");
  }
  // NOLINTBEGIN(performance-no-int-to-ptr)
  self.core().multiply_on_device(
      {reinterpret_cast<double const*>(x), width, row_stride.value_or(width), column_stride},
      reinterpret_cast<double*>(y));
  // NOLINTEND(performance-no-int-to-ptr)
}

void derive(Operator& self, std::shared_ptr<Operator> const& target, bool transposes,
            std::optional<std::string> const& format) {
  sparse::Layout layout = self.layout();
  if (format) layout.format = formats.parse(*format);
  if (!fits(layout.algorithm, layout.format)) layout.algorithm = Algorithm::repeatable;
  target->become(
      transposes ? std::make_shared<Matrix>(self.matrix().transposed()) : self.core().matrix(),
      layout, self.context());
}

Value derived(Dispatcher& dispatcher, Object* self, bool transposes, Value const& format) {
  Class const& table = self->class_info();
  Value made = dispatcher.call(*table.constructor, nullptr);
  dispatcher.call(table.method("_derive"), self, {made, transposes, format});
  return made;
}

void add_parameters(ClassBuilder<Operator>& builder, Field const& size, Field const& format) {
  using Self = Operator;
  builder.read_only(size, [](Self& self) { return self.matrix().size(); })
      .read_only({"nnz", "The number of stored entries."},
                 [](Self& self) { return self.matrix().entry_count(); })
      .read_only(format, [](Self& self) { return formats.name_of(self.layout().format); })
      .read_only({"device", "The id of its GPU; None on the host."},
                 [](Self& self) -> std::optional<int> {
                   if (!self.context()) return std::nullopt;
                   return self.context()->core().device().id;
                 })
      .read_only(
          {"stream", "The address of the stream that orders its products; None on the host."},
          [](Self& self) -> std::optional<std::int64_t> {
            if (!self.context()) return std::nullopt;
            return gpu::address_of(self.context()->core().stream());
          })
      .parameter(
          {"algorithm",
           "Of products on a GPU: 'default', which is repeatable, or one of cuSPARSE's that fits "
           "the format: 'alg_default', 'csr_alg1' to 'csr_alg3', or 'coo_alg1' to 'coo_alg4'."},
          [](Self& self) { return algorithms.name_of(self.layout().algorithm); }, &set_algorithm,
          Dispatch::root)
      .parameter(
          {"index_bits", "32 or 64; at first the fewer that its size allows."},
          [](Self& self) { return self.layout().has_wide_indices ? 64 : 32; }, &set_index_bits,
          Dispatch::root)
      .arguments(&entries);
}

void add_products(ClassBuilder<Operator>& builder) {
  builder
      .method({"multiply",
               "The product with an array in host memory.",
               Dispatch::root,
               {{"x", "A vector or a matrix with `size` rows."}}},
              &multiply)
      .method({"multiply_on_device",
               "Puts y = A x into its stream, and does not wait.",
               Dispatch::root,
               {{"x", "The address of `size` rows of doubles on its GPU.", non_negative},
                {"y", "The same for the result, which is row-major.", non_negative},
                {"width", "The number of columns of both.", non_negative, 1},
                {"row_stride", "Of x, in elements; by default the width.", {.lowest = 1}},
                {"column_stride", "Of x, in elements.", {.lowest = 1}, 1}}},
              &multiply_on_device);
}

void add_conversions(ClassBuilder<Operator>& builder, Field const& format) {
  builder
      .method({"arrays",
               "A list of the row starts (CSR) or rows (COO), the columns and the values.",
               Dispatch::root,
               {{"base", "The first index.", {0, 1}, 0},
                {"triangle", "'lower' or 'upper', with the diagonal; None for all entries."}}},
              &arrays)
      .method({"_derive",
               "Fills a new Operator from this one.",
               Dispatch::root,
               {{"target", "A new one."}, {"transposes", "Whether it does."}, format}},
              &derive)
      .method({.name = "transpose",
               .help = "The transposed Operator, in the same place.",
               .compose = [](Dispatcher& dispatcher, Object* self,
                             List const&) { return derived(dispatcher, self, true, {}); }})
      .method({.name = "asformat",
               .help = "The Operator in a format, in the same place. It keeps an algorithm that "
                       "fits.",
               .arguments = {field_of<std::string>(format.name, format.help)},
               .compose = [](Dispatcher& dispatcher, Object* self, List const& arguments) {
                 return derived(dispatcher, self, false, arguments[0]);
               }});
}

}  // namespace

std::shared_ptr<GpuContext> sparse_context_of(System& system) {
  if (!is_gpu(system.simulation.mode().in_use)) return nullptr;
  system.gpu_context->core().acquire();
  return system.gpu_context;
}

void detail::fill_operator(Value const& target, sparse::Matrix matrix, System& system) {
  decode<std::shared_ptr<Operator>>(target)->become(std::make_shared<Matrix>(std::move(matrix)), {},
                                                    sparse_context_of(system));
}

void add_sparse_classes(Registry& registry) {
  Field const size{"size", "The number of rows, and of columns.", non_negative, 0};
  Field const format{"format", "'csr' or 'coo'.", {}, "csr"};
  ClassBuilder<Operator> builder(
      registry, {.name = "Operator",
                 .help = "A square sparse matrix that multiplies on the host or on a GPU.",
                 .construction = start_operator});
  builder
      .constructor<int, std::vector<int>, std::vector<int>, std::vector<double>, std::string,
                   std::optional<std::shared_ptr<GpuContext>>>(
          {size,
           {"rows", "Of each entry, from 0.", non_negative, List{}},
           {"columns", "Of each entry, from 0.", non_negative, List{}},
           {"values", "The entries, in any order. Those in one place add up.", {}, List{}},
           format,
           {"context", "On whose GPU it multiplies. Without one it is on the host."}})
      .method({"_acquire", "The collective part of the constructor.", Dispatch::collective},
              [](Operator& self) {
                if (self.context()) self.context()->core().acquire();
              });
  add_parameters(builder, size, format);
  add_products(builder);
  add_conversions(builder, format);
}

}  // namespace doppio::script
