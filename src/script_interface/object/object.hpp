#pragma once

#include "script_interface/object/field.hpp"
#include "script_interface/object/value.hpp"

#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace doppio {
class Communicator;
}

namespace doppio::script {

/// Where and when a call runs. The script calls on rank 0, the root.
enum class Dispatch : std::uint8_t {
  /// On the root alone.
  root,
  /// On the root at once, and on the other ranks before the next collective call. It never
  /// communicates, and if it throws on the root it has changed nothing.
  replicated,
  /// On all ranks together. It may communicate.
  collective,
};

/// What a call may ask of its surroundings.
struct Context {
  Communicator const& communicator;
  /// Cheap to poll. True on the root once the script wants a long call to end.
  std::function<bool()> const& interrupted;
};

struct Class;
class Dispatcher;

/// Anything that a script can do: a method, a constructor, or the read or write of a parameter.
struct Method {
  using Preparation = std::function<void(Object* self, List& arguments)>;
  using Body = std::function<Value(Object* self, List const& arguments, Context const& context)>;

  std::string name;
  std::string help;
  Dispatch dispatch = Dispatch::root;
  std::vector<Field> arguments = {};
  /// Optional. Runs on the root alone, before anything else: it checks what only the root can
  /// know, and may rewrite the arguments that all ranks then get.
  Preparation prepare = {};
  Body run = {};
  /// In place of `run`, for a method that is a series of other calls. It runs on the root, and
  /// holds no lock.
  std::function<Value(Dispatcher& dispatcher, Object* self, List const& arguments)> compose = {};

  Class const* owner = nullptr;  ///< set by the registry
  std::uint32_t id = 0;          ///< set by the registry; the same on all ranks

  bool is_constructor() const;
};

struct Parameter {
  Field field;
  Method const* get = nullptr;
  Method const* set = nullptr;  ///< null if the parameter is read-only
  bool is_saved = true;         ///< see checkpoint/description.hpp
};

/// The table that describes a class. Bindings to other languages are made from it.
struct Class {
  /// Makes the object by calling `construct`, and may make other calls before and after. That is
  /// how an object gets a start that is collective, which a constructor cannot be.
  using Construction = std::function<ObjectRef(Dispatcher& dispatcher, List& arguments,
                                               std::function<ObjectRef()> const& construct)>;

  std::string name;
  std::string family;  ///< classes that stand in for each other share one: "bond"
  std::string help;
  std::string attribute = {};  ///< its name as a member of another object, if it has one
  Method const* constructor = nullptr;
  bool is_transient = false;       ///< it stands for something that cannot be saved
  Construction construction = {};  ///< optional; runs on the root
  std::vector<Parameter> parameters = {};
  std::vector<Method const*> methods = {};

  /// These throw for an unknown name, and suggest the nearest.
  Parameter const& parameter(std::string_view wanted) const;
  Method const& method(std::string_view wanted) const;
};

inline bool Method::is_constructor() const { return owner->constructor == this; }

/// Names the copies of one object on all ranks.
using Handle = std::uint64_t;

/// The base of everything that a script can hold. Only a Dispatcher makes objects.
class Object {
 public:
  Object() = default;
  Object(Object const&) = delete;
  Object& operator=(Object const&) = delete;
  virtual ~Object() = default;

  Class const& class_info() const { return *class_; }
  Handle handle() const { return handle_; }

  /// Held during each call. Objects that share state return the same one.
  virtual std::mutex& mutex() { return mutex_; }

  /// Called once on each rank, when the constructor has returned.
  void enrol(Class const& class_info, Handle handle) {
    class_ = &class_info;
    handle_ = handle;
  }

 private:
  Class const* class_ = nullptr;
  Handle handle_ = 0;
  std::mutex mutex_;
};

}  // namespace doppio::script
