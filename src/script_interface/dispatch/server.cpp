#include "script_interface/dispatch/server.hpp"

#include "base/error.hpp"
#include "parallel/communicator.hpp"
#include "script_interface/dispatch/channel.hpp"
#include "script_interface/dispatch/message.hpp"

#include <functional>
#include <optional>
#include <unordered_map>

namespace doppio::script {
namespace {

class Server {
 public:
  Server(Registry const& registry, boost::mpi::communicator const& ranks)
      : registry_(&registry),
        channel_(ranks),
        communicator_(boost::mpi::communicator(ranks, boost::mpi::comm_duplicate)) {}

  void run() {
    MessageReader reader([this](Handle handle) { return objects_.at(handle); },
                         [this](Array& array) {
                           channel_.receive_buffer(array.writable_data(), array.size_bytes());
                         });
    try {
      while (true) {
        if (reader.at_end()) reader.open(channel_.receive());
        Command const command = reader.read_command();
        List const arguments = reader.read_list();
        if (command.action == Command::Action::stop) return;
        if (command.action == Command::Action::release) {
          objects_.erase(command.target);
        } else {
          call(registry_->method(command.method), command.target, arguments);
        }
      }
    } catch (...) {
      // The call has succeeded on the root long ago, so the ranks now differ for good.
      channel_.abort(current_error());
    }
  }

 private:
  void call(Method const& method, Handle target, List const& arguments) {
    Context const context{communicator_, never_};
    if (method.is_constructor()) {
      ObjectRef const object = method.run(nullptr, arguments, context).as<ObjectRef>();
      object->enrol(*method.owner, target);
      objects_.emplace(target, object);
    } else if (method.dispatch == Dispatch::replicated) {
      method.run(objects_.at(target).get(), arguments, context);
    } else {
      std::optional<Error> failure;
      try {
        method.run(objects_.at(target).get(), arguments, context);
      } catch (...) {
        failure = current_error();
      }
      channel_.agree(failure);
    }
  }

  Registry const* registry_;
  Channel channel_;
  Communicator communicator_;
  std::function<bool()> never_ = [] { return false; };
  std::unordered_map<Handle, ObjectRef> objects_;
};

}  // namespace

void serve(Registry const& registry, boost::mpi::communicator const& ranks) {
  Server(registry, ranks).run();
}

}  // namespace doppio::script
