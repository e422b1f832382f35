#include "parallel/communicator.hpp"

#include "base/error.hpp"

#include <boost/mpi/collectives/broadcast.hpp>
#include <boost/mpi/communicator.hpp>
#include <boost/mpi/datatype.hpp>
#include <boost/mpi/operations.hpp>

#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

namespace doppio {
namespace {

constexpr int root = 0;
constexpr int size_tag = 1;
constexpr int data_tag = 2;

/// Calls `handle(data, count)` for successive pieces, since MPI counts with an `int`.
template <class T, class Handle> void for_each_piece(std::span<T> values, Handle handle) {
  using Char = std::conditional_t<std::is_const_v<T>, char const, char>;
  constexpr std::size_t largest_piece = 1U << 30U;
  auto* const data = reinterpret_cast<Char*>(values.data());
  for (std::size_t done = 0; done < values.size_bytes(); done += largest_piece) {
    handle(data + done, static_cast<int>(std::min(largest_piece, values.size_bytes() - done)));
  }
}

/// Point-to-point messages that are in flight together.
class Round {
 public:
  explicit Round(boost::mpi::communicator const* ranks, int tag) : ranks_(ranks), tag_(tag) {}

  template <class T> void send(int rank, std::span<T> values) {
    for_each_piece(values, [&](char const* data, int count) {
      requests_.push_back(ranks_->isend(rank, tag_, data, count));
    });
  }
  template <class T> void receive(int rank, std::span<T> values) {
    for_each_piece(values, [&](char* data, int count) {
      requests_.push_back(ranks_->irecv(rank, tag_, data, count));
    });
  }
  void finish() {
    for (auto& request : requests_) request.wait();
  }

 private:
  boost::mpi::communicator const* ranks_;
  int tag_;
  std::vector<boost::mpi::request> requests_;
};

template <class T, class Operation>
void reduce(boost::mpi::communicator const* ranks, std::span<T> values, Operation /*operation*/) {
  if (ranks == nullptr || values.empty()) return;
  // Boost's all_reduce in place binds a reference to MPI_IN_PLACE, which is undefined behaviour.
  BOOST_MPI_CHECK_RESULT(
      MPI_Allreduce,
      (MPI_IN_PLACE, values.data(), static_cast<int>(values.size()),
       boost::mpi::get_mpi_datatype<T>(), boost::mpi::is_mpi_op<Operation, T>::op(), *ranks));
}

std::vector<int> ranks_below(int count) {
  std::vector<int> ranks(count);
  std::iota(ranks.begin(), ranks.end(), 0);
  return ranks;
}

}  // namespace

Communicator::Communicator(boost::mpi::communicator const& ranks)
    : ranks_(ranks.size() > 1 ? std::make_shared<boost::mpi::communicator>(ranks) : nullptr),
      rank_(ranks.rank()),
      size_(ranks.size()) {}

std::vector<int> Communicator::others() const {
  std::vector<int> ranks = ranks_below(size_);
  std::erase(ranks, rank_);
  return ranks;
}

bool Communicator::reaches_device_memory() const {
// No standard asks this. Open MPI and MPICH have the same extension, and announce it differently.
#if defined(OMPI_HAVE_MPI_EXT_CUDA) || defined(MPIX_GPU_SUPPORT_CUDA)
  return ranks_ && MPIX_Query_cuda_support() != 0;
#else
  return false;
#endif
}

// Boost.MPI maps `std::plus<T>` to MPI_SUM, but not the transparent `std::plus<>`.
// NOLINTBEGIN(modernize-use-transparent-functors)
void Communicator::sum(std::span<double> values) const {
  reduce(ranks_.get(), values, std::plus<double>());
}

std::int64_t Communicator::sum(std::int64_t value) const {
  reduce(ranks_.get(), std::span(&value, 1), std::plus<std::int64_t>());
  return value;
}
// NOLINTEND(modernize-use-transparent-functors)

void Communicator::max(std::span<double> values) const {
  reduce(ranks_.get(), values, boost::mpi::maximum<double>());
}

double Communicator::max(double value) const {
  max(std::span(&value, 1));
  return value;
}

void Communicator::broadcast(Bytes& bytes) const {
  if (!ranks_) return;
  std::size_t size = bytes.size();
  boost::mpi::broadcast(*ranks_, size, root);
  bytes.resize(size);
  for_each_piece(std::span(bytes),
                 [&](char* data, int count) { boost::mpi::broadcast(*ranks_, data, count, root); });
}

std::vector<Bytes> Communicator::gather(Bytes bytes) const {
  std::vector<Parcel> parcels;
  parcels.push_back({root, std::move(bytes)});
  return exchange(std::move(parcels), ranks_below(is_root() ? size_ : 0));
}

std::vector<Bytes> Communicator::all_gather(Bytes const& bytes) const {
  Bytes joined;
  for (Bytes const& part : gather(bytes)) append_list(joined, std::span(part));
  broadcast(joined);
  std::vector<Bytes> parts;
  for (ByteReader reader(joined); !reader.done();) parts.push_back(reader.read_list<std::byte>());
  return parts;
}

std::vector<Bytes> Communicator::exchange(std::vector<Parcel> parcels,
                                          std::span<int const> senders) const {
  std::vector<std::size_t> sent(parcels.size());
  std::vector<std::size_t> expected(senders.size());
  Round sizes(ranks_.get(), size_tag);
  Round data(ranks_.get(), data_tag);
  Bytes own;
  for (std::size_t k = 0; k < parcels.size(); ++k) {
    auto& [rank, bytes] = parcels[k];
    if (rank == rank_) {
      own = std::move(bytes);
      continue;
    }
    sent[k] = bytes.size();
    sizes.send(rank, std::span(&sent[k], 1));
    data.send(rank, std::span(bytes));
  }
  for (std::size_t k = 0; k < senders.size(); ++k) {
    if (senders[k] != rank_) sizes.receive(senders[k], std::span(&expected[k], 1));
  }
  sizes.finish();

  std::vector<Bytes> received(senders.size());
  for (std::size_t k = 0; k < senders.size(); ++k) {
    if (senders[k] == rank_) {
      received[k].swap(own);
    } else {
      received[k].resize(expected[k]);
      data.receive(senders[k], std::span(received[k]));
    }
  }
  data.finish();
  return received;
}

void Communicator::exchange(std::span<Transfer<double const> const> sends,
                            std::span<Transfer<double> const> receives) const {
  Round round(ranks_.get(), data_tag);
  for (auto const& [rank, values] : receives) round.receive(rank, values);
  for (auto const& [rank, values] : sends) round.send(rank, values);
  round.finish();
}

void Communicator::fail_together(std::function<void()> const& local_work) const {
  if (!ranks_) {
    local_work();
    return;
  }
  Bytes report;
  try {
    local_work();
  } catch (...) {
    std::string const packed = current_error().pack();
    append_list(report, std::span(packed));
  }
  if (!any(!report.empty())) return;
  for (Bytes const& failure : all_gather(report)) {
    if (failure.empty()) continue;
    auto const packed = ByteReader(failure).read_list<char>();
    throw Error::unpack({packed.begin(), packed.end()});
  }
}

}  // namespace doppio
