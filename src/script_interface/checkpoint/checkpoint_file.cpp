// No call is dispatched while the lock of HDF5 is held, since a call may take that lock itself
// while it holds that of its object.

#include "script_interface/checkpoint/checkpoint_file.hpp"

#include "io/ordered_file.hpp"
#include "io/seal.hpp"
#include "script_interface/checkpoint/description.hpp"
#include "script_interface/checkpoint/value_tree.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/object/layout.hpp"

#include <fcntl.h>

#include <map>
#include <unordered_map>

namespace doppio::script {
namespace {

using io::checked;
using io::Id;

/// `value` with `replace(object)` in the place of each object.
template <class Replace> Value with_objects(Value const& value, Replace const& replace) {
  if (auto const* const object = value.as_if<ObjectRef>()) return replace(*object);
  if (auto const* const list = value.as_if<List>()) {
    List changed;
    for (Value const& member : *list) changed.push_back(with_objects(member, replace));
    return changed;
  }
  if (auto const* const record = value.as_if<Record>()) {
    Record changed;
    for (auto const& [name, member] : *record) {
      changed.emplace_back(name, with_objects(member, replace));
    }
    return changed;
  }
  return value;
}

/// The descriptions of all objects that some values lead to.
class Inventory {
 public:
  explicit Inventory(Dispatcher& dispatcher) : dispatcher_(dispatcher) {}

  void add(Value const& value) {
    with_objects(value, [this](ObjectRef const& object) {
      std::size_t const place = descriptions_.size();
      if (!places_.try_emplace(object, place).second) return object;
      descriptions_.emplace_back();
      Value description = Record{{"class", object->class_info().name},
                                 {"arguments", arguments_of(dispatcher_, object)},
                                 {"settings", settings_of(dispatcher_, object)}};
      add(description);
      descriptions_[place] = std::move(description);
      return object;
    });
  }

  List const& descriptions() const { return descriptions_; }
  std::string path_of(ObjectRef const& object) const {
    return concat("/objects/", places_.at(object));
  }

 private:
  Dispatcher& dispatcher_;
  std::unordered_map<ObjectRef, std::size_t> places_;
  List descriptions_;
};

void write_file(io::PosixFile const& file, Record const& content, Inventory const& inventory) {
  io::Hdf5Lock const lock;
  Id const access(H5Pcreate(H5P_FILE_ACCESS));
  // From this format on, all metadata has checksums.
  checked(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
  Id const creation(H5Pcreate(H5P_FILE_CREATE));
  checked(H5Pset_obj_track_times(creation, false));  // so that one state gives one file
  checked(H5Pset_userblock(creation, io::seal_bytes));
  io::OrderedFile hdf5(file, access, creation);

  io::write_attribute(hdf5.root(), "format_version", H5T_NATIVE_INT, {}, &format_version);
  for (auto const& [name, value] : content) {
    write_tree(hdf5.root(), name, value,
               [&](ObjectRef const& object) { return inventory.path_of(object); });
  }
  hdf5.finish();
}

/// Stands for an object in what has been read, until that is made.
class Link final : public Object {
 public:
  explicit Link(std::string target) : path(std::move(target)) {}
  std::string path;
};

/// Empty if HDF5 cannot read that far.
std::optional<std::int64_t> version_of(std::filesystem::path const& path) {
  try {
    std::int64_t version = 0;
    Id const file = io::open_to_read(path);
    Id const attribute(H5Aopen(file, "format_version", H5P_DEFAULT));
    if (H5Sget_simple_extent_npoints(Id(H5Aget_space(attribute))) != 1) return std::nullopt;
    checked(H5Aread(attribute, H5T_NATIVE_INT64, &version));
    return version;
  } catch (Error const&) {
    return std::nullopt;
  }
}

Record read_content(std::filesystem::path const& path) {
  Id const hdf5 = io::open_to_read(path);
  auto const link_to = [](std::string const& target) { return std::make_shared<Link>(target); };
  Record content;
  for (char const* const name : {"objects", "system", "extra"}) {
    content.emplace_back(name, read_tree(hdf5, name, link_to));
  }
  return content;
}

Record read_file(std::filesystem::path const& path) {
  io::PosixFile const file(path, O_RDONLY);
  if (file.size() == 0) fail(ErrorKind::file, "it is empty");
  // HDF5 never sees what is known to be damaged: it leaks memory on that, and may crash.
  io::Seal const seal = io::examine_seal(file);
  io::Hdf5Lock const lock;
  // A later version may be sealed in another way.
  auto const version = seal == io::Seal::broken ? std::nullopt : version_of(path);
  if (version) check_format_version(*version);
  if (!version || seal != io::Seal::whole) {
    fail(ErrorKind::file,
         "its checksum is wrong: it is truncated or damaged, or was not written by System.save");
  }
  return read_content(path);
}

class Builder {
 public:
  Builder(Dispatcher& dispatcher, List const& descriptions) : dispatcher_(dispatcher) {
    for (Value const& description : descriptions) {
      entries_.emplace(concat("/objects/", entries_.size()),
                       Entry{admitted<Record>(description, "an object")});
    }
  }

  Value built(Value const& value) {
    return with_objects(
        value, [this](ObjectRef const& link) { return object_at(static_cast<Link&>(*link).path); });
  }

 private:
  struct Entry {
    Record description;
    ObjectRef object = nullptr;
    bool is_begun = false;
  };

  ObjectRef object_at(std::string const& path) {
    auto const found = entries_.find(path);
    if (found != entries_.end() && found->second.object) return found->second.object;
    if (found == entries_.end() || std::exchange(found->second.is_begun, true)) {
      fail(ErrorKind::file, "the object ", path, " is missing, or is its own argument");
    }
    Entry& entry = found->second;
    auto const part = [&](char const* name) {
      return built(take<Record>(entry.description, name)).as<Record>();
    };
    Class const& table = script_classes().find(take<std::string>(entry.description, "class"));
    if (table.is_transient) fail(ErrorKind::file, "a ", table.name, " cannot be restored");
    entry.object =
        dispatcher_.call(*table.constructor, nullptr, {}, part("arguments")).as<ObjectRef>();
    apply_settings(dispatcher_, entry.object, part("settings"));
    return entry.object;
  }

  Dispatcher& dispatcher_;
  std::map<std::string, Entry> entries_;
};

}  // namespace

void save(Dispatcher& dispatcher, std::filesystem::path const& path, Checkpoint const& checkpoint) {
  Record content{{"system", checkpoint.system}, {"extra", checkpoint.extra}};
  Inventory inventory(dispatcher);
  inventory.add(content);
  content.emplace_back("objects", inventory.descriptions());
  content.emplace_back("creator", "Doppio " DOPPIO_VERSION);
  io::concerning("write the checkpoint", path, [&] {
    io::Replacement made(path);
    write_file(made.file(), content, inventory);
    io::seal(made.file());
    made.commit();
  });
}

Checkpoint load(Dispatcher& dispatcher, std::filesystem::path const& path) {
  return io::concerning("load the checkpoint", path, [&] {
    Record const content = read_file(path);
    Builder builder(dispatcher, take<List>(content, "objects"));
    return Checkpoint{
        admitted<std::shared_ptr<Object>>(builder.built(entry_of(content, "system")), "system"),
        builder.built(entry_of(content, "extra"))};
  });
}

}  // namespace doppio::script
