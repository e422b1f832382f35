#include "gpu/jit.hpp"

#include "base/error.hpp"
#include "gpu/cache_directory.hpp"

#include <sched.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>

namespace doppio::gpu {
namespace {

/// NVRTC tells no patch level, but a patch changes its file.
std::string identity_of(Library const& nvrtc) {
  return concat(nvrtc.version()[0], '.', nvrtc.version()[1], ' ', file_size(nvrtc.path()));
}

/// Each text comes with its length, so that no two programs give the same key.
std::string key_of(Program const& program, std::string const& compiler) {
  std::string key = concat(compiler, " sm_", program.capability);
  for (std::string const& option : program.options) key += concat(' ', option.size(), ':', option);
  if (!program.caller.empty()) {
    key += concat(" in ", program.kernel, ' ',
                  XXH3_64bits(program.caller.data(), program.caller.size()));
  }
  return concat(key, '\n', program.source);
}

}  // namespace

Compilation compile_cached(std::span<Program const> programs, Library& nvrtc,
                           std::filesystem::path const& directory, int threads) {
  CacheDirectory const cache(directory);
  nvrtc.load();
  std::string const compiler = identity_of(nvrtc);

  Compilation result{.code = std::vector<std::string>(programs.size())};
  std::mutex counting;
  int at_work = 0;
  auto const provide = [&](Program const& program) {
    std::string const key = key_of(program, compiler);
    if (auto cached = cache.find(key)) return std::move(*cached);
    {
      std::scoped_lock const lock(counting);
      ++result.compiled;
      result.most_at_once = std::max(result.most_at_once, ++at_work);
    }
    std::string code = compile_with(nvrtc, program);
    cache.store(key, code);
    std::scoped_lock const lock(counting);
    --at_work;
    return code;
  };

  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> workers(std::min<std::size_t>(threads, programs.size()));
  for (auto& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (std::size_t k = next++; k < programs.size(); k = next++) {
        result.code[k] = provide(programs[k]);
      }
    });
  }
  for (auto& worker : workers) worker.get();
  return result;
}

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace doppio::gpu
