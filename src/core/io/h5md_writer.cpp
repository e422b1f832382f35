#include "io/h5md_writer.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <random>

namespace doppio::io {
namespace {

constexpr std::size_t page_bytes = 4096;

Id file_access() {
  Id access(H5Pcreate(H5P_FILE_ACCESS));
  // The earliest format has no mark of being open, which would outlast a kill.
  checked(H5Pset_libver_bounds(access, H5F_LIBVER_EARLIEST, H5F_LIBVER_V110));
  // A kill can end a write between two pages, so a node of an index must lie within one.
  checked(H5Pset_alignment(access, page_bytes / 2, page_bytes));
  checked(H5Pset_cache(access, 0, 0, 0, 0));  // every frame goes out at once anyway
  return access;
}

Id with_parents() {
  Id links(H5Pcreate(H5P_LINK_CREATE));
  checked(H5Pset_create_intermediate_group(links, 1));
  return links;
}

Id make_group(hid_t root, char const* path) {
  return Id(H5Gcreate2(root, path, with_parents(), H5P_DEFAULT, H5P_DEFAULT));
}

hsize_t product(std::span<hsize_t const> extents) {
  return std::accumulate(extents.begin(), extents.end(), hsize_t{1}, std::multiplies());
}

/// Of a series without frames.
Extents empty_extents(Series const& series) {
  Extents extents(series.chunk_rows > 0 ? 2 : 1, 0);
  if (series.width > 0) extents.push_back(series.width);
  return extents;
}

void make_dataset(hid_t root, std::string const& path, Series const& series, hid_t type,
                  int compression) {
  Extents const extents = empty_extents(series);
  Extents most = extents;
  std::ranges::replace(most, 0, H5S_UNLIMITED);

  Extents chunk = extents;
  chunk[0] = 1;
  if (series.chunk_rows > 0) chunk[1] = series.chunk_rows;
  Id const creation(H5Pcreate(H5P_DATASET_CREATE));
  // A compressed chunk that is written again moves, so it holds one frame only.
  if (compression > 0 && series.chunk_rows > 0) {
    checked(H5Pset_shuffle(creation));
    checked(H5Pset_deflate(creation, compression));
  } else {
    hsize_t const bytes = series.chunk_rows > 0 ? 8 * page_bytes : page_bytes;
    chunk[0] = std::max<hsize_t>(1, bytes / (product(chunk) * H5Tget_size(type)));
  }
  auto const rank = static_cast<int>(extents.size());
  checked(H5Pset_chunk(creation, rank, chunk.data()));
  checked(H5Pset_fill_value(creation, H5T_NATIVE_INT, &H5mdWriter::unused));

  Id const space(H5Screate_simple(rank, extents.data(), most.data()));
  Id const dataset(
      H5Dcreate2(root, path.c_str(), type, space, with_parents(), creation, H5P_DEFAULT));
  if (!series.unit.empty()) write_attribute(dataset, "unit", series.unit);
}

void write_boundary(hid_t box, std::array<bool, 3> const& periodic) {
  if (std::ranges::all_of(periodic, std::identity())) {
    write_attribute(box, "boundary", "periodic");  // the one word that ESPResSo's scripts expect
    return;
  }
  std::array<char const*, 3> words{};
  std::ranges::transform(periodic, words.begin(), [](bool is) { return is ? "periodic" : "none"; });
  write_attribute(box, "boundary", text_type(H5T_VARIABLE), {words.size()},
                  static_cast<void const*>(words.data()));
}

void write_metadata(hid_t root, H5mdSettings const& settings, std::string const& identity) {
  constexpr std::array version{1, 1};
  constexpr int dimension = 3;
  write_attribute(make_group(root, "h5md"), "version", H5T_NATIVE_INT, {2}, version.data());
  Id const creator = make_group(root, "h5md/creator");
  write_attribute(creator, "name", "Doppio");
  write_attribute(creator, "version", settings.version);
  write_attribute(make_group(root, "h5md/author"), "name", settings.author);
  Id const box = make_group(root, "particles/atoms/box");
  write_attribute(box, "dimension", H5T_NATIVE_INT, {}, &dimension);
  write_boundary(box, settings.periodic);
  Id const files = make_group(root, "parameters/files");
  write_attribute(files, "script", settings.script);
  write_attribute(files, "identity", identity);
}

std::string new_identity() {
  std::random_device entropy;
  return std::to_string(std::uniform_int_distribution<std::uint64_t>()(entropy));
}

/// Empty if there is none.
std::string text_attribute(hid_t object, char const* name) {
  std::vector<std::string> const texts = read_texts(object, name);
  return texts.empty() ? "" : texts.front();
}

std::string identity_of(hid_t root) {
  if (!exists(root, "parameters/files")) return "";
  return text_attribute(Id(H5Gopen2(root, "parameters/files", H5P_DEFAULT)), "identity");
}

double read_number(hid_t dataset, std::size_t frame) {
  double number = 0;
  checked(H5Dread(dataset, H5T_NATIVE_DOUBLE, make_space({1}), select_block(dataset, {frame}, {1}),
                  H5P_DEFAULT, &number));
  return number;
}

void set_frames(hid_t dataset, std::size_t count) {
  Extents extents = extents_of(dataset);
  extents[0] = count;
  checked(H5Dset_extent(dataset, extents.data()));
}

}  // namespace

H5mdWriter::H5mdWriter(std::filesystem::path const& path, H5mdSettings settings,
                       std::optional<H5mdProgress> const& earlier)
    : settings_(std::move(settings)) {
  Hdf5Lock const lock;
  if (!std::filesystem::exists(path) || std::filesystem::file_size(path) == 0) {
    // The checkpoint that has led here must still fit if this job is killed before its next one.
    create(path, earlier && earlier->identity ? *earlier->identity : new_identity());
  }
  file_ = std::make_unique<PosixFile>(path, O_RDWR);
  file_->claim();
  open();

  // A kill may have left a frame half written, or many half dropped.
  Extents lengths;
  for (Id const& dataset : datasets_) lengths.push_back(extents_of(dataset).front());
  auto const [shortest, longest] = std::ranges::minmax(lengths);
  frames_ = earlier ? std::min<std::size_t>(shortest, earlier->frames) : shortest;
  identity_ = identity_of(hdf5_->root());
  if (frames_ > 0) last_time_ = read_number(datasets_[1], frames_ - 1);
  if (earlier) require_continuation_of(*earlier);
  if (longest == frames_) return;

  hdf5_->expect_shrinkage();
  for (Id const& dataset : datasets_) set_frames(dataset, frames_);
  hdf5_->commit();
  open();  // so that HDF5 forgets the space that has become free, and takes only new space
}

void H5mdWriter::require_continuation_of(H5mdProgress const& earlier) const {
  constexpr char const* remedy = "; move it away, or make a new H5md to append to it";
  if (earlier.identity && *earlier.identity != identity_) {
    fail(ErrorKind::file, "it is not the trajectory that this writer was writing", remedy);
  }
  if (frames_ == earlier.frames && earlier.last_time && earlier.last_time != last_time_) {
    fail(ErrorKind::file, "its frame ", frames_ - 1, " is not the one that this writer wrote",
         remedy);
  }
}

void H5mdWriter::create(std::filesystem::path const& path, std::string const& identity) const {
  Replacement made(path);
  {
    OrderedFile hdf5(made.file(), file_access());
    hid_t const root = hdf5.root();
    write_metadata(root, settings_, identity);
    std::string const& first = settings_.series.front().path;
    make_dataset(root, first + "/step", {}, H5T_STD_I64LE, 0);
    make_dataset(root, first + "/time", {.unit = settings_.time_unit}, H5T_IEEE_F64LE, 0);
    for (Series const& series : settings_.series) {
      if (!series.is_wanted) continue;
      bool const is_single = settings_.single_precision && series.chunk_rows > 0;
      hid_t const real = is_single ? H5T_IEEE_F32LE : H5T_IEEE_F64LE;
      make_dataset(root, series.path + "/value", series, series.is_real ? real : H5T_STD_I32LE,
                   settings_.compression);
      if (series.path == first) continue;
      for (char const* const shared : {"/step", "/time"}) {
        checked(H5Lcreate_hard(root, (first + shared).c_str(), root, (series.path + shared).c_str(),
                               H5P_DEFAULT, H5P_DEFAULT));
      }
    }
    hdf5.finish();
  }
  made.commit();
}

void H5mdWriter::open() {
  datasets_.clear();
  hdf5_.reset();
  hdf5_ = std::make_unique<OrderedFile>(*file_, file_access());
  hid_t const root = hdf5_->root();
  H5F_info2_t info{};
  checked(H5Fget_info2(root, &info));
  if (info.super.version > 2) {
    fail(ErrorKind::file, "it is in a later format of HDF5, which a kill would leave unreadable");
  }

  auto const add = [&](std::string const& path, Series const& series) {
    if (!exists(root, path)) fail(ErrorKind::file, "it exists, and lacks the dataset ", path);
    Extents found = extents_of(datasets_.emplace_back(H5Dopen2(root, path.c_str(), H5P_DEFAULT)));
    Extents const wanted = empty_extents(series);
    if (found.size() != wanted.size() || (series.width > 0 && found.back() != wanted.back())) {
      fail(ErrorKind::file, "its dataset ", path, " has another shape");
    }
    std::string const unit = text_attribute(datasets_.back(), "unit");
    if (series.is_wanted && !series.unit.empty() && series.unit != unit) {
      fail(ErrorKind::file, "its dataset ", path, " has the unit '", unit, "', not '", series.unit,
           "'");
    }
  };
  add(settings_.series[0].path + "/step", {});
  add(settings_.series[0].path + "/time", {.unit = settings_.time_unit});
  for (bool const wanted : {true, false}) {
    for (Series const& series : settings_.series) {
      std::string const path = series.path + "/value";
      if (series.is_wanted != wanted || !(wanted || exists(root, path))) continue;
      add(path, series);
      // Another program's file, whose other series must not be cut to the length of this one.
      std::string const steps = series.path + "/step";
      if (!exists(root, steps) ||
          extents_of(Id(H5Dopen2(root, steps.c_str(), H5P_DEFAULT))) != extents_of(datasets_[0])) {
        fail(ErrorKind::file, "its group ", series.path, " is sampled at other steps");
      }
    }
  }
}

template <class T> void H5mdWriter::append_rows(hid_t dataset, std::span<T const> rows) const {
  Extents extents = extents_of(dataset);
  extents[0] = frames_ + 1;
  if (extents.size() > 1) {
    extents[1] = std::max(extents[1], rows.size() / product(std::span(extents).subspan(2)));
  }
  checked(H5Dset_extent(dataset, extents.data()));

  Extents start(extents.size(), 0);
  start[0] = frames_;
  extents[0] = 1;
  if (product(extents) == 0) return;
  // A frame that a kill has left unfinished may have been wider.
  std::vector<T> padded;
  if (rows.size() < product(extents)) {
    padded.assign(rows.begin(), rows.end());
    padded.resize(product(extents), unused);
    rows = padded;
  }
  checked(H5Dwrite(dataset, native_type<T>(), make_space(extents),
                   select_block(dataset, start, extents), H5P_DEFAULT, rows.data()));
}

void H5mdWriter::append(std::int64_t step, double time, std::span<Rows const> values) {
  Hdf5Lock const lock;
  if (file_->is_removed()) fail(ErrorKind::file, "it was deleted or replaced while it was open");
  auto dataset = datasets_.begin();
  append_rows<std::int64_t>(*dataset++, {&step, 1});
  append_rows<double>(*dataset++, {&time, 1});
  for (Rows const& rows : values) {
    std::visit([&](auto typed) { append_rows(*dataset++, typed); }, rows);
  }
  // These are written too, since a kill may have left older values beyond the end.
  for (; dataset != datasets_.end(); ++dataset) append_rows<std::int32_t>(*dataset, {});
  hdf5_->commit();
  ++frames_;
  last_time_ = time;
}

}  // namespace doppio::io
