#include "script_interface/c/session.hpp"

#include "script_interface/c/handles.hpp"
#include "script_interface/c/status.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/dispatch/process.hpp"
#include "script_interface/object/warnings.hpp"

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <utility>

namespace doppio::c::session {
namespace {

using script::Keywords;
using script::List;
using script::ObjectRef;
using script::Value;

enum class Phase : std::uint8_t { fresh, joining, joined, over };

std::atomic<Phase> phase = Phase::fresh;
/// Written before the phase becomes `joined`. It stays null on a rank that has only served.
script::Dispatcher* dispatcher = nullptr;
/// False if Python has joined the job first, in which case it is also Python that leaves it.
bool leaves_job = false;

std::atomic<unsigned> interruptions = 0;
static_assert(decltype(interruptions)::is_always_lock_free, "a signal handler advances it");

[[noreturn]] void reject_phase(Phase found) {
  fail(ErrorKind::invalid_state, found == Phase::over ? "doppio_finalize() has been called"
                                                      : "call doppio_initialize() first");
}

void initialize(std::optional<int> communicator, int& is_root) {
  if (Phase found = Phase::fresh; !phase.compare_exchange_strong(found, Phase::joining)) {
    fail(ErrorKind::invalid_state, "Doppio can be initialised only once in a process");
  }
  try {
    leaves_job = !script::has_joined_job();
    script::Process const& process = script::join_job(script::script_classes(), communicator);
    // A program that exits early then ends all ranks in order, and with its own exit status.
    if (leaves_job && process.started_mpi) std::atexit(script::leave_job);
    dispatcher = process.dispatcher;
  } catch (...) {
    phase = Phase::fresh;
    throw;
  }
  phase = Phase::joined;
  is_root = dispatcher != nullptr ? 1 : 0;
}

void finalize() {
  if (Phase found = Phase::joined; !phase.compare_exchange_strong(found, Phase::over)) {
    reject_phase(found);
  }
  handles::clear();
  if (leaves_job) script::leave_job();
}

Value dispatch(script::Method const& method, script::Object* self, List positional = {},
               Keywords keywords = {}) {
  if (Phase const found = phase; found != Phase::joined) reject_phase(found);
  if (dispatcher == nullptr) fail(ErrorKind::invalid_state, "only rank 0 can use Doppio's objects");
  auto const print_warning = [] {
    if (auto const text = script::take_warning(); !text.empty())
      std::cerr << "doppio: " + text + "\n";
  };
  try {
    Value result =
        dispatcher->call(method, self, std::move(positional), std::move(keywords),
                         [before = interruptions.load()] { return interruptions != before; });
    print_warning();
    return result;
  } catch (...) {
    print_warning();
    throw;
  }
}

}  // namespace

ObjectRef create(std::string_view class_name, List positional, Keywords keywords) {
  script::Method const* const constructor = script::script_classes().find(class_name).constructor;
  if (constructor == nullptr) {
    fail(ErrorKind::invalid_argument, "only other objects can make a ", class_name);
  }
  return dispatch(*constructor, nullptr, std::move(positional), std::move(keywords))
      .as<ObjectRef>();
}

Value get(ObjectRef const& object, std::string_view parameter) {
  return dispatch(*object->class_info().parameter(parameter).get, object.get());
}

void set(ObjectRef const& object, std::string_view parameter, Value const& value) {
  script::Method const* const setter = object->class_info().parameter(parameter).set;
  if (setter == nullptr) fail(ErrorKind::invalid_argument, parameter, " is read-only");
  dispatch(*setter, object.get(), List(1, value));
}

Value call(ObjectRef const& object, std::string_view method, List positional, Keywords keywords) {
  return dispatch(object->class_info().method(method), object.get(), std::move(positional),
                  std::move(keywords));
}

}  // namespace doppio::c::session

using namespace doppio::c;

doppio_status doppio_version(int* major, int* minor, int* patch) {
  return guarded([&] {
    for (int const* part : {major, minor, patch}) non_null(part, "a part of the version");
    *major = DOPPIO_VERSION_MAJOR;
    *minor = DOPPIO_VERSION_MINOR;
    *patch = DOPPIO_VERSION_PATCH;
  });
}

doppio_status doppio_initialize(int* is_root) {
  return guarded([&] { session::initialize(std::nullopt, *non_null(is_root, "is_root")); });
}

doppio_status doppio_initialize_on(int communicator, int* is_root) {
  return guarded([&] { session::initialize(communicator, *non_null(is_root, "is_root")); });
}

doppio_status doppio_finalize() { return guarded(session::finalize); }

doppio_status doppio_interrupt() {
  ++session::interruptions;
  return DOPPIO_SUCCESS;
}
