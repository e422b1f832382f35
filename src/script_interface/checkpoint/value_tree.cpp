#include "script_interface/checkpoint/value_tree.hpp"

#include "script_interface/object/codec.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>

namespace doppio::script {
namespace {

using io::checked;
using io::Id;

constexpr char const* list_mark = "is_list";
constexpr int deepest_nesting = 100;

/// HDF5 takes a slash for a separator, and has no use for "" and ".".
std::string escaped(std::string name) {
  boost::replace_all(name, "%", "%25");
  boost::replace_all(name, "/", "%2F");
  return name.empty() || name == "." ? "%00" + name : name;
}

std::string unescaped(std::string name) {
  if (name.starts_with("%00")) return name.substr(3);
  boost::replace_all(name, "%2F", "/");
  boost::replace_all(name, "%25", "%");
  return name;
}

Id element_type(Dtype dtype) {
  if (dtype == Dtype::real) return Id(H5Tcopy(H5T_NATIVE_DOUBLE));
  if (dtype == Dtype::integer) return Id(H5Tcopy(H5T_NATIVE_INT64));
  // As h5py has it.
  Id type(H5Tenum_create(H5T_NATIVE_INT8));
  for (std::int8_t const flag : {std::int8_t{0}, std::int8_t{1}}) {
    checked(H5Tenum_insert(type, flag == 0 ? "FALSE" : "TRUE", &flag));
  }
  return type;
}

void mark_as_list(hid_t object) {
  constexpr bool yes = true;
  io::write_attribute(object, list_mark, element_type(Dtype::boolean), {}, &yes);
}

class Writer {
 public:
  explicit Writer(std::function<std::string(ObjectRef const&)> const& path_of)
      : path_of_(path_of) {}

  void write(hid_t group, std::string const& name, Value const& value) const {
    if (auto const dtype = numeric_type(value.kind())) {
      write_array(group, name, to_array(value, *dtype, name));
    } else if (auto const* const array = value.as_if<Array>()) {
      write_array(group, name, *array);
    } else if (auto const* const text = value.as_if<std::string>()) {
      write_dataset(group, name, io::text_type(text->size() + 1), io::make_space({}),
                    text->c_str());
    } else if (auto const* const object = value.as_if<ObjectRef>()) {
      checked(
          H5Lcreate_soft(path_of_(*object).c_str(), group, name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
    } else if (auto const* const list = value.as_if<List>()) {
      write_list(group, name, *list);
    } else if (auto const* const record = value.as_if<Record>()) {
      Id const own = make_group(group, name);
      for (auto const& [key, member] : *record) write(own, escaped(key), member);
    } else {
      write_dataset(group, name, H5T_NATIVE_INT8, Id(H5Screate(H5S_NULL)), nullptr);
    }
  }

 private:
  static Id make_group(hid_t parent, std::string const& name) {
    Id const creation(H5Pcreate(H5P_GROUP_CREATE));
    checked(H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
    checked(H5Pset_obj_track_times(creation, false));
    return Id(H5Gcreate2(parent, name.c_str(), H5P_DEFAULT, creation, H5P_DEFAULT));
  }

  static Id write_dataset(hid_t group, std::string const& name, hid_t type, hid_t space,
                          void const* data) {
    Id const creation(H5Pcreate(H5P_DATASET_CREATE));
    checked(H5Pset_obj_track_times(creation, false));
    Id dataset(H5Dcreate2(group, name.c_str(), type, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    if (data != nullptr) checked(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
    return dataset;
  }

  static Id write_array(hid_t group, std::string const& name, Array const& array) {
    return write_dataset(group, name, element_type(array.dtype()),
                         io::make_space({array.shape().begin(), array.shape().end()}),
                         array.data());
  }

  void write_list(hid_t group, std::string const& name, List const& list) const {
    auto const dtype = list.empty() ? std::nullopt : numeric_type(list.front().kind());
    auto const is_alike = [&](Value const& member) { return numeric_type(member.kind()) == dtype; };
    if (dtype && std::ranges::all_of(list, is_alike)) {
      mark_as_list(write_array(group, name, to_array(list, *dtype, name)));
      return;
    }
    Id const own = make_group(group, name);
    mark_as_list(own);
    for (std::size_t k = 0; k < list.size(); ++k) write(own, std::to_string(k), list[k]);
  }

  std::function<std::string(ObjectRef const&)> const& path_of_;
};

Value read_dataset(hid_t dataset, std::string const& name) {
  if (H5Sget_simple_extent_type(Id(H5Dget_space(dataset))) == H5S_NULL) return {};
  Id const type(H5Dget_type(dataset));
  io::Extents const extents = io::extents_of(dataset);
  auto bytes = static_cast<double>(H5Tget_size(type));
  for (hsize_t const extent : extents) bytes *= static_cast<double>(extent);
  H5T_class_t const kind = H5Tget_class(type);
  bool const is_in_file = H5Pget_external_count(Id(H5Dget_create_plist(dataset))) == 0 &&
                          (bytes == 0 || H5Dget_offset(dataset) != HADDR_UNDEF);
  if (!is_in_file || extents.size() > (kind == H5T_STRING ? 0 : max_dimensions) ||
      static_cast<double>(H5Dget_storage_size(dataset)) != bytes) {
    fail(ErrorKind::file, "the dataset '", name, "' is not as Doppio writes them");
  }

  if (kind == H5T_STRING) {
    std::string text(H5Tget_size(type), '\0');
    checked(
        H5Dread(dataset, io::text_type(text.size()), H5S_ALL, H5S_ALL, H5P_DEFAULT, text.data()));
    text.pop_back();
    return text;
  }
  Dtype dtype = kind == H5T_ENUM ? Dtype::boolean : Dtype::integer;
  if (kind == H5T_FLOAT) dtype = Dtype::real;
  Array array(dtype, {extents.begin(), extents.end()});
  checked(
      H5Dread(dataset, element_type(dtype), H5S_ALL, H5S_ALL, H5P_DEFAULT, array.writable_data()));
  if (checked(H5Aexists(dataset, list_mark)) > 0) {
    return array.visit([](auto numbers) { return List(numbers.begin(), numbers.end()); });
  }
  return unwrap_scalar(std::move(array));
}

Value read_member(hid_t group, std::string const& name,
                  std::function<ObjectRef(std::string const&)> const& object_at, int depth) {
  H5L_info_t link{};
  checked(H5Lget_info(group, name.c_str(), &link, H5P_DEFAULT));
  if (link.type == H5L_TYPE_SOFT) {
    std::string path(link.u.val_size, '\0');
    checked(H5Lget_val(group, name.c_str(), path.data(), path.size(), H5P_DEFAULT));
    path.pop_back();
    return object_at(path);
  }
  if (link.type != H5L_TYPE_HARD || depth > deepest_nesting) {
    fail(ErrorKind::file, "the link '", name, "' is not as Doppio writes them");
  }
  Id const member(H5Oopen(group, name.c_str(), H5P_DEFAULT));
  if (H5Iget_type(member) != H5I_GROUP) return read_dataset(member, name);

  Record record;
  for (std::string const& key : io::members_of(member)) {
    record.emplace_back(unescaped(key), read_member(member, key, object_at, depth + 1));
  }
  if (checked(H5Aexists(member, list_mark)) == 0) return record;
  List list;
  for (auto& [index, value] : record) list.push_back(std::move(value));
  return list;
}

}  // namespace

void write_tree(hid_t group, std::string const& name, Value const& value,
                std::function<std::string(ObjectRef const&)> const& path_of) {
  Writer(path_of).write(group, name, value);
}

Value read_tree(hid_t group, std::string const& name,
                std::function<ObjectRef(std::string const& path)> const& object_at) {
  return read_member(group, name, object_at, 0);
}

}  // namespace doppio::script
