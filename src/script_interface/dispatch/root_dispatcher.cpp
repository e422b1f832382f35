#include "script_interface/dispatch/root_dispatcher.hpp"

#include "base/error.hpp"

#include <cstddef>
#include <optional>
#include <utility>

namespace doppio::script {
namespace {

/// Bounds the memory of the queue, and lets the other ranks replay while the script goes on.
constexpr std::size_t longest_queue = std::size_t{1} << 20U;

}  // namespace

RootDispatcher::RootDispatcher(boost::mpi::communicator const& ranks)
    : channel_(ranks), communicator_(boost::mpi::communicator(ranks, boost::mpi::comm_duplicate)) {}

void RootDispatcher::stop() {
  if (disowned_ || stopped_.exchange(true)) return;
  std::scoped_lock const lock(mutex_);
  release_dropped();
  post({.action = Command::Action::stop}, {}, true);
}

Value RootDispatcher::dispatch(Method const& method, Object* self, List& arguments,
                               std::function<bool()> const& interrupted) {
  // Before the lock: a fork may have copied it while another thread held it.
  if (disowned_) {
    fail(ErrorKind::invalid_state,
         "this process was forked from an MPI rank and cannot run simulations; "
         "start it with multiprocessing's 'spawn' method");
  }
  std::scoped_lock const lock(mutex_);
  if (stopped_) fail(ErrorKind::invalid_state, "the other MPI ranks have already stopped");
  release_dropped();

  if (method.prepare) method.prepare(self, arguments);
  std::function<bool()> const should_end = [&] { return stopped_ || interrupted(); };
  Context const context{communicator_, should_end};
  if (method.dispatch == Dispatch::root) return method.run(self, arguments, context);
  if (method.dispatch == Dispatch::replicated) {
    return run_replicated(method, self, arguments, context);
  }
  return run_collective(method, self, arguments, context);
}

Value RootDispatcher::run_replicated(Method const& method, Object* self, List const& arguments,
                                     Context const& context) {
  Value result = method.run(self, arguments, context);
  if (method.is_constructor()) {
    result = adopt(result.as<ObjectRef>(), *method.owner);
    self = result.as<ObjectRef>().get();
  }
  post({Command::Action::call, self->handle(), method.id}, arguments, false);
  return result;
}

Value RootDispatcher::run_collective(Method const& method, Object* self, List const& arguments,
                                     Context const& context) {
  post({Command::Action::call, self->handle(), method.id}, arguments, true);
  Value result;
  std::optional<Error> failure;
  try {
    result = method.run(self, arguments, context);
  } catch (...) {
    failure = current_error();
  }
  if (auto const error = channel_.agree(failure)) throw Error(*error);
  return result;
}

/// A reference to `object` that, when its last copy goes, hands the object to `dropped_`.
ObjectRef RootDispatcher::adopt(ObjectRef object, Class const& class_info) {
  object->enrol(class_info, ++last_handle_);
  Object* const address = object.get();
  return {address, [object = std::move(object), dropped = dropped_](Object*) mutable {
            std::scoped_lock const lock(dropped->mutex);
            dropped->objects.push_back(std::move(object));
          }};
}

void RootDispatcher::release_dropped() {
  // An object that goes may drop others in turn.
  while (true) {
    std::vector<ObjectRef> objects;
    {
      std::scoped_lock const lock(dropped_->mutex);
      objects.swap(dropped_->objects);
    }
    if (objects.empty()) return;
    for (ObjectRef const& object : objects) {
      post({Command::Action::release, object->handle()}, {}, false);
    }
  }
}

void RootDispatcher::post(Command const& command, List const& arguments, bool urgent) {
  try {
    queue_.write(command, arguments);
    if (!urgent && queue_.attachments().empty() && queue_.bytes().size() < longest_queue) return;
    channel_.send(queue_.bytes());
    for (Array const& array : queue_.attachments()) {
      channel_.send_buffer(array.data(), array.size_bytes());
    }
    queue_.clear();
  } catch (...) {
    // The root has done something that the others will never hear of.
    channel_.abort(current_error());
  }
}

}  // namespace doppio::script
