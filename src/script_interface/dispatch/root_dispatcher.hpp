#pragma once

#include "parallel/communicator.hpp"
#include "script_interface/dispatch/channel.hpp"
#include "script_interface/dispatch/dispatcher.hpp"
#include "script_interface/dispatch/message.hpp"

#include <atomic>
#include <boost/mpi/communicator.hpp>
#include <memory>
#include <mutex>
#include <vector>

namespace doppio::script {

/// The dispatcher on rank 0 of several. All other ranks call serve() when it is made.
class RootDispatcher final : public Dispatcher {
 public:
  explicit RootDispatcher(boost::mpi::communicator const& ranks);

  /// Lets serve() return. A long call on another thread is interrupted, and later calls throw.
  void stop();

  /// Makes later calls throw, without a word to the other ranks. For the child of a fork.
  void disown() noexcept { disowned_ = true; }

 private:
  /// Objects that the script has dropped. Its garbage collector runs at any time and on any
  /// thread, so they are kept until the next call, which destroys them in order on all ranks.
  struct Dropped {
    std::mutex mutex;
    std::vector<ObjectRef> objects;
  };

  Value dispatch(Method const& method, Object* self, List& arguments,
                 std::function<bool()> const& interrupted) override;
  Value run_replicated(Method const& method, Object* self, List const& arguments,
                       Context const& context);
  Value run_collective(Method const& method, Object* self, List const& arguments,
                       Context const& context);
  ObjectRef adopt(ObjectRef object, Class const& class_info);
  void release_dropped();
  void post(Command const& command, List const& arguments, bool urgent);

  Channel channel_;
  Communicator communicator_;
  std::mutex mutex_;  ///< one call at a time, since the other ranks replay a single sequence
  MessageWriter queue_;
  Handle last_handle_ = 0;
  std::shared_ptr<Dropped> dropped_ = std::make_shared<Dropped>();
  std::atomic<bool> stopped_ = false;
  std::atomic<bool> disowned_ = false;
};

}  // namespace doppio::script
