#include "parallel/cores.hpp"

#include "base/environment.hpp"

#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <map>

namespace doppio {
namespace {

std::vector<int> allowed_cores() {
  std::vector<int> cores;
  // With places, OpenMP has bound this thread to the first of them already.
  for (int place = 0; place < omp_get_num_places(); ++place) {
    cores.resize(cores.size() + omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, cores.data() + cores.size() - omp_get_place_num_procs(place));
  }
  cpu_set_t allowed;
  if (!cores.empty() || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed)) cores.push_back(core);
  }
  return cores;
}

/// A container may see all cores of its machine, and have the time of a few.
double quota_of_container() {
  double time = 0;
  double period = 0;
  return std::ifstream("/sys/fs/cgroup/cpu.max") >> time >> period ? time / period : HUGE_VAL;
}

}  // namespace

int fair_share(std::span<CoreClaim const> claims) {
  std::map<std::string, std::map<int, int>> users;
  std::map<std::string, int> ranks;
  for (CoreClaim const& claim : claims) {
    ++ranks[claim.host];
    for (int const core : claim.cores) ++users[claim.host][core];
  }
  double least = HUGE_VAL;
  for (CoreClaim const& claim : claims) {
    double share = 0;
    for (int const core : claim.cores) share += 1.0 / users[claim.host][core];
    least = std::min({least, share, claim.quota / ranks[claim.host]});
  }
  return std::max(1, static_cast<int>(least + 1e-6));
}

int available_threads(Communicator const& ranks) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  std::vector<int> const cores = allowed_cores();
  Bytes own;
  append(own, host);
  append_list(own, std::span(cores));
  append(own, quota_of_container());
  std::vector<CoreClaim> claims;
  for (Bytes const& part : ranks.all_gather(own)) {
    ByteReader reader(part);
    claims.push_back(
        {reader.read<decltype(host)>().data(), reader.read_list<int>(), reader.read<double>()});
  }
  int const wanted = environment("OMP_NUM_THREADS") ? omp_get_max_threads() : fair_share(claims);
  bool const may_start_any = omp_get_dynamic() == 0 && omp_in_parallel() == 0;
  return static_cast<int>(ranks.min(may_start_any ? std::min(wanted, omp_get_thread_limit()) : 1));
}

}  // namespace doppio
