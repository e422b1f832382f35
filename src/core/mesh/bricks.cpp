#include "mesh/bricks.hpp"

#include <algorithm>
#include <functional>

namespace doppio {
namespace {

/// Calls `visit(index in the brick's plane, values in the mesh, count)` for runs along z.
template <class Visit>
void for_each_run(Brick const& brick, Transforms const& mesh, int plane, Visit visit) {
  Vec3i const& size = mesh.size();
  int const first_z = wrapped(brick.first.z, size.z);
  for (int y = 0; y < brick.extent.y; ++y) {
    double* const row = mesh.row(plane, wrapped(brick.first.y + y, size.y));
    for (int z = 0, at = first_z; z < brick.extent.z; at = 0) {
      int const count = std::min(brick.extent.z - z, size.z - at);
      visit(static_cast<std::size_t>(y) * brick.extent.z + z, row + at, count);
      z += count;
    }
  }
}

}  // namespace

template <class Visit>
void BrickExchange::for_each_plane(Brick const& brick, Peer const& owner, Visit visit) const {
  for (int x = 0; x < brick.extent.x; ++x) {
    int const plane = wrapped(brick.first.x + x, size_x_) - owner.first_plane;
    if (plane >= 0 && plane < owner.planes) visit(x, plane);
  }
}

void BrickExchange::connect(Brick const& own, Transforms const& mesh) {
  std::array const told{own.first.x,  own.first.y,  own.first.z,        own.extent.x,
                        own.extent.y, own.extent.z, mesh.first_plane(), mesh.planes()};
  std::vector<double> all(told.size() * ranks_.size());
  std::ranges::copy(told, &all[told.size() * ranks_.rank()]);
  ranks_.sum(all);

  size_x_ = mesh.size().x;
  peers_.resize(ranks_.size());
  auto next = [number = all.begin()]() mutable { return static_cast<int>(*number++); };
  for (Peer& peer : peers_) {
    peer.brick = {{next(), next(), next()}, {next(), next(), next()}};
    peer.first_plane = next();
    peer.planes = next();
  }
  auto const shared = [&](Brick const& brick, Peer const& owner) {
    std::size_t count = 0;
    for_each_plane(brick, owner, [&](int /*x*/, int /*plane*/) { count += brick.plane(); });
    return count;
  };
  for (int const rank : ranks_.others()) {
    peers_[rank].of_own_brick.resize(shared(own, peers_[rank]));
    peers_[rank].of_own_planes.resize(shared(peers_[rank].brick, peers_[ranks_.rank()]));
  }
}

void BrickExchange::transfer(std::vector<double> Peer::* sent,
                             std::vector<double> Peer::* received) {
  std::vector<Communicator::Transfer<double const>> sends;
  std::vector<Communicator::Transfer<double>> receives;
  for (int const rank : ranks_.others()) {
    sends.push_back({rank, peers_[rank].*sent});
    receives.push_back({rank, peers_[rank].*received});
  }
  ranks_.exchange(sends, receives);
}

void BrickExchange::collect(double const* brick, Transforms const& mesh) {
  Peer const& own = peers_[ranks_.rank()];
  std::size_t const area = own.brick.plane();
  for (int const rank : ranks_.others()) {
    double* next = peers_[rank].of_own_brick.data();
    for_each_plane(own.brick, peers_[rank],
                   [&](int x, int /*plane*/) { next = std::copy_n(brick + x * area, area, next); });
  }
  transfer(&Peer::of_own_brick, &Peer::of_own_planes);

  mesh.clear();
  for (Peer const& peer : peers_) {
    std::size_t arrived = 0;
    for_each_plane(peer.brick, own, [&](int x, int plane) {
      double const* const from =
          &peer == &own ? brick + x * area : &peer.of_own_planes[peer.brick.plane() * arrived++];
      for_each_run(peer.brick, mesh, plane, [&](std::size_t k, double* values, int count) {
        std::transform(values, values + count, from + k, values, std::plus());
      });
    });
  }
}

void BrickExchange::distribute(Transforms const& mesh, double* brick) {
  Peer const& own = peers_[ranks_.rank()];
  std::size_t const area = own.brick.plane();
  for (Peer& peer : peers_) {
    std::size_t packed = 0;
    for_each_plane(peer.brick, own, [&](int x, int plane) {
      double* const to =
          &peer == &own ? brick + x * area : &peer.of_own_planes[peer.brick.plane() * packed++];
      for_each_run(peer.brick, mesh, plane, [&](std::size_t k, double const* values, int count) {
        std::copy_n(values, count, to + k);
      });
    });
  }
  transfer(&Peer::of_own_planes, &Peer::of_own_brick);

  for (int const rank : ranks_.others()) {
    std::size_t arrived = 0;
    for_each_plane(own.brick, peers_[rank], [&](int x, int /*plane*/) {
      std::copy_n(&peers_[rank].of_own_brick[area * arrived++], area, brick + x * area);
    });
  }
}

}  // namespace doppio
