#include "io/hdf5.hpp"

#include <cstring>

namespace doppio::io {
namespace {

std::recursive_mutex& library_mutex() {
  // Never destroyed: a file may be closed while the process exits.
  static auto* const mutex = new std::recursive_mutex;
  return *mutex;
}

}  // namespace

Hdf5Lock::Hdf5Lock() : lock_(library_mutex()) {
  H5Eget_auto2(H5E_DEFAULT, &printer_, &printer_data_);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

Hdf5Lock::~Hdf5Lock() { H5Eset_auto2(H5E_DEFAULT, printer_, printer_data_); }

void fail_in_hdf5() {
  std::string innermost = "no reason given";
  auto const note = [](unsigned depth, H5E_error2_t const* error, void* text) {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return herr_t{0};
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note, &innermost);
  fail(ErrorKind::file, "HDF5: ", innermost);
}

Id::~Id() {
  if (id_ < 0) return;
  Hdf5Lock const lock;
  H5Idec_ref(id_);
}

Id text_type(std::size_t size) {
  Id type(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(type, size));
  checked(H5Tset_cset(type, H5T_CSET_UTF8));
  return type;
}

Id make_space(Extents const& extents) {
  if (extents.empty()) return Id(H5Screate(H5S_SCALAR));
  return Id(H5Screate_simple(static_cast<int>(extents.size()), extents.data(), nullptr));
}

Extents extents_of(hid_t dataset) {
  Id const space(H5Dget_space(dataset));
  Extents extents(checked(H5Sget_simple_extent_ndims(space)));
  checked(H5Sget_simple_extent_dims(space, extents.data(), nullptr));
  return extents;
}

Id select_block(hid_t dataset, Extents const& start, Extents const& count) {
  Id space(H5Dget_space(dataset));
  if (start.empty()) return space;
  checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
  return space;
}

Id open_to_read(std::filesystem::path const& path) {
  Id const access(H5Pcreate(H5P_FILE_ACCESS));
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && !H5_VERSION_GE(1, 12, 0))
  checked(H5Pset_file_locking(access, /*use_file_locking=*/false, /*ignore_when_disabled=*/true));
#endif
  return Id(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
}

bool exists(hid_t location, std::string const& path) {
  // A missing group on the way is an error to HDF5, and a no to us.
  return H5Lexists(location, path.c_str(), H5P_DEFAULT) > 0;
}

std::vector<std::string> members_of(hid_t group) {
  unsigned order = 0;
  checked(H5Pget_link_creation_order(Id(H5Gget_create_plist(group)), &order));
  std::vector<std::string> names;
  auto const note = [](hid_t, char const* name, H5L_info_t const*, void* all) {
    static_cast<std::vector<std::string>*>(all)->emplace_back(name);
    return herr_t{0};
  };
  checked(H5Literate(group, order != 0 ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME, H5_ITER_INC, nullptr,
                     note, &names));
  return names;
}

void write_attribute(hid_t object, char const* name, hid_t type, Extents const& extents,
                     void const* values) {
  Id const attribute(H5Acreate2(object, name, type, make_space(extents), H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(attribute, type, values));
}

void write_attribute(hid_t object, char const* name, std::string const& text) {
  char const* const start = text.c_str();
  write_attribute(object, name, text_type(H5T_VARIABLE), {}, static_cast<void const*>(&start));
}

std::vector<std::string> read_texts(hid_t object, char const* attribute) {
  if (checked(H5Aexists(object, attribute)) == 0) return {};
  Id const opened(H5Aopen(object, attribute, H5P_DEFAULT));
  Id const type(H5Aget_type(opened));
  if (H5Tget_class(type) != H5T_STRING) return {};
  auto const count = checked(H5Sget_simple_extent_npoints(Id(H5Aget_space(opened))));
  std::vector<std::string> texts;
  if (checked(H5Tis_variable_str(type)) > 0) {
    std::vector<char*> starts(count);
    checked(H5Aread(opened, type, static_cast<void*>(starts.data())));
    for (char* const start : starts) {
      texts.emplace_back(start == nullptr ? "" : start);
      H5free_memory(start);
    }
    return texts;
  }
  std::size_t const size = H5Tget_size(type);
  std::string joined(count * size, '\0');
  checked(H5Aread(opened, type, joined.data()));
  for (std::size_t first = 0; first < joined.size(); first += size) {
    texts.emplace_back(&joined[first], strnlen(&joined[first], size));
  }
  return texts;
}

}  // namespace doppio::io
