#include "io/hdf5.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/object/class_builder.hpp"

namespace doppio::script {
namespace {

using io::checked;
using io::Id;

/// Errors name the member of the file, and leave the file's own name to the caller.
class Hdf5Reader final : public Object {
 public:
  void open(std::string const& path) {
    io::Hdf5Lock const lock;
    file_ = io::open_to_read(path);
  }

  void close() { file_ = Id(); }

  Value members(std::string const& path) const {
    return with_member(path, H5I_GROUP, [](hid_t group) {
      std::vector<std::string> const names = io::members_of(group);
      return List(names.begin(), names.end());
    });
  }

  Value shape(std::string const& path) const {
    return with_member(path, H5I_DATASET, [](hid_t dataset) {
      io::Extents const extents = io::extents_of(dataset);
      return List(extents.begin(), extents.end());
    });
  }

  Value texts(std::string const& path, std::string const& attribute) const {
    return with_member(path, H5I_GROUP, [&](hid_t group) {
      std::vector<std::string> const texts = io::read_texts(group, attribute.c_str());
      return List(texts.begin(), texts.end());
    });
  }

  Value read(std::string const& path, std::optional<std::int64_t> row) const {
    return with_member(path, H5I_DATASET, [&](hid_t dataset) { return read_block(dataset, row); });
  }

 private:
  /// None if there is no such member.
  template <class Read>
  Value with_member(std::string const& path, H5I_type_t kind, Read const& read) const {
    io::Hdf5Lock const lock;
    try {
      if (!io::exists(file_, path)) return {};
      Id const member(H5Oopen(file_, path.c_str(), H5P_DEFAULT));
      return H5Iget_type(member) == kind ? Value(read(member)) : Value();
    } catch (Error const& error) {
      fail(error.kind(), path, ": ", error.what());
    }
  }

  static Array read_block(hid_t dataset, std::optional<std::int64_t> row) {
    io::Extents count = io::extents_of(dataset);
    io::Extents start(count.size(), 0);
    if (count.size() > max_dimensions || (row && count.empty())) {
      fail(ErrorKind::file, "it has ", count.size(), " dimensions");
    }
    if (row) {
      if (std::cmp_greater_equal(*row, count[0]))
        fail(ErrorKind::file, "it has no row ", *row, ", but only ", count[0]);
      start[0] = *row;
      count[0] = 1;
    }
    // Deflate packs at most about a thousand bytes into one.
    double elements = 1;
    for (hsize_t const extent : count) elements *= static_cast<double>(extent);
    if (elements > 0x1p24 && elements > 1100 * static_cast<double>(H5Dget_storage_size(dataset))) {
      fail(ErrorKind::file, "it claims ", elements, " numbers, which the file does not have");
    }

    bool const is_integer = H5Tget_class(Id(H5Dget_type(dataset))) == H5T_INTEGER;
    Array array(is_integer ? Dtype::integer : Dtype::real,
                {count.begin() + (row ? 1 : 0), count.end()});
    if (array.size() == 0) return array;
    checked(H5Dread(dataset, is_integer ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE,
                    io::make_space(count), io::select_block(dataset, start, count), H5P_DEFAULT,
                    array.writable_data()));
    return array;
  }

  Id file_;
};

}  // namespace

void add_hdf5_reader_classes(Registry& registry) {
  using Self = Hdf5Reader;
  constexpr Dispatch root = Dispatch::root;
  Field const path{"path", "Within the file. The result is None if nothing suitable is there."};
  ClassBuilder<Self>(
      registry,
      {.name = "Hdf5Reader", .help = "Reads numbers from any HDF5 file.", .is_transient = true})
      .constructor<>({})
      .method({"open", "Opens a file.", root, {{"path", "Of the file."}}}, &Self::open)
      .method({"close", "Closes it.", root}, &Self::close)
      .method({"members", "The names in a group.", root, {path}}, &Self::members)
      .method({"shape", "Of a dataset.", root, {path}}, &Self::shape)
      .method({"texts", "Those in an attribute of a group.", root, {path, {"name", "Its name."}}},
              &Self::texts)
      .method({"read",
               "A dataset, or one row of it.",
               root,
               {path, {"row", "Along the first axis.", non_negative}}},
              &Self::read);
}

}  // namespace doppio::script
