#include "cuda/linked_pairs.hpp"

#include "gpu/status.hpp"

#include <algorithm>
#include <vector>

// The build makes these of kernels/linked_step.cu. From 9.0 on, launches may overlap.
#define DOPPIO_EMBED_STEP(capability)                                             \
  asm(".pushsection .rodata\n.balign 16\nlinked_step_" #capability                \
      ":\n"                                                                       \
      ".incbin \"linked_step_" #capability                                        \
      ".fatbin\"\n"                                                               \
      "linked_step_end_" #capability ":\n.popsection");                           \
  extern "C" [[gnu::visibility("hidden")]] char const linked_step_##capability[], \
      linked_step_end_##capability[]

DOPPIO_EMBED_STEP(75);
DOPPIO_EMBED_STEP(90);

namespace doppio::cuda {
namespace {

/// The potentials of a pair of classes, as the linked step takes them.
struct Split {
  ExpressionPair const* expression = nullptr;
  TwelveSix rest{.cutoff2 = -1};

  explicit Split(PairMatrix::Entry const& entry) {
    PairMatrix::Entry others = entry;
    std::erase_if(others.potentials, [](PairPotential const& potential) {
      return std::holds_alternative<ExpressionPair>(potential);
    });
    if (auto const twelve_six = others.twelve_six()) {
      expression = entry.find<ExpressionPair>();
      rest = *twelve_six;
    }
  }
};

std::size_t number_of(Samples const& program, std::vector<Samples>& programs) {
  auto const found = std::ranges::find_if(programs, [&](Samples const& known) {
    return std::equal(known.data, known.data + known.size, program.data,
                      program.data + program.size);
  });
  auto const number = static_cast<std::size_t>(found - programs.begin());
  if (number == programs.size()) programs.push_back(program);
  return number;
}

}  // namespace

gpu::Program linked_program(LinkedShape const& shape, Precision precision, int capability) {
  return {.source = linked_source(shape),
          .options = {"--prec-div=false", "--prec-sqrt=false"},
          .capability = capability,
          .caller = capability >= 90 ? std::string_view(linked_step_90, linked_step_end_90)
                                     : std::string_view(linked_step_75, linked_step_end_75),
          .kernel = precision == Precision::mixed ? "step_in_float" : "step_in_double"};
}

template <class Real>
void* LinkedPairs::update(PairMatrix const& matrix, std::span<int const> present,
                          LinkedTable<Real>& table) {
  if (!matrix.has<ExpressionPair>()) return nullptr;
  std::size_t const side = matrix.classes() + 1;
  std::map<std::size_t, Split> splits;
  std::size_t width = 0;
  for (int const a : present) {
    for (int const b : present) {
      Split const& split = splits.emplace(a * side + b, matrix(a, b)).first->second;
      if (split.expression != nullptr)
        width = std::max(width, 2 + split.expression->constants.size);
    }
  }
  if (width == 0) return nullptr;

  LinkedShape shape{.pairs_are_alike = width <= LinkedTable<Real>::widest_common_row};
  std::vector<Samples> programs;
  std::vector<Real> rows(side * side * width);
  std::vector<TwelveSixForce<Real>> rests(side * side);
  std::size_t const first = splits.begin()->first;
  for (auto const& [k, split] : splits) {
    Real* const row = &rows[k * width];
    rests[k] = force_terms<Real>(split.rest);
    if (ExpressionPair const* const formula = split.expression) {
      row[0] = static_cast<Real>(formula->cutoff * formula->cutoff);
      row[1] = static_cast<Real>(number_of(formula->program, programs));
      std::copy_n(formula->constants.data, formula->constants.size, row + 2);
    }
    shape.has_twelve_six |= split.rest.cutoff2 > 0;
    shape.has_unlinked_pairs |= split.rest.cutoff2 < 0;
    shape.pairs_are_alike &=
        rests[k] == rests[first] && std::equal(row, row + width, &rows[first * width]);
  }
  shape.programs = programs;

  auto& on_device = std::get<gpu::Buffer<Real>>(rows_);
  auto& rests_on_device = std::get<gpu::Buffer<TwelveSixForce<Real>>>(rests_);
  on_device.assign(rows, context_.stream());
  rests_on_device.assign(rests, context_.stream());
  table = {.rows = on_device.data(),
           .width = static_cast<int>(width),
           .rests = rests_on_device.data(),
           .common_rest = rests[first]};
  if (shape.pairs_are_alike) std::copy_n(&rows[first * width], width, table.common_row);
  Precision const precision = std::is_same_v<Real, float> ? Precision::mixed : Precision::fp64;
  return kernel_of(linked_program(shape, precision, context_.device().capability));
}

void* LinkedPairs::kernel_of(gpu::Program const& program) {
  auto& library = loaded_[program.kernel + program.source];
  if (!library) {
    std::string const code = context_.compile({&program, 1}).code.front();
    cudaLibrary_t handle = nullptr;
    gpu::check(cudaLibraryLoadData(&handle, code.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
               "loading the step with the pair expressions");
    library.reset(handle, cudaLibraryUnload);
  }
  cudaKernel_t kernel = nullptr;
  gpu::check(cudaLibraryGetKernel(&kernel, library.get(), program.kernel.c_str()),
             "finding the step with the pair expressions");
  return kernel;
}

template void* LinkedPairs::update(PairMatrix const&, std::span<int const>, LinkedTable<float>&);
template void* LinkedPairs::update(PairMatrix const&, std::span<int const>, LinkedTable<double>&);

}  // namespace doppio::cuda
