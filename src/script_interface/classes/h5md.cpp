#include "base/environment.hpp"
#include "io/h5md_writer.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/classes/system.hpp"
#include "script_interface/classes/trajectory_frame.hpp"
#include "script_interface/object/given_arguments.hpp"
#include "script_interface/object/spelling.hpp"
#include "script_interface/object/warnings.hpp"

#include <fcntl.h>

#include <fstream>
#include <iterator>
#include <map>

namespace doppio::script {
namespace {

using Numbers = std::optional<std::vector<int>>;

List valid_fields() {
  List names{"all"};
  for (FrameField const& field : frame_fields()) {
    if (!field.name.empty()) names.emplace_back(field.name);
  }
  return names;
}

std::string text_of(std::string const& path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

/// A restored one opens its file at the first frame. So a checkpoint can be loaded just to be
/// looked at, and the trajectory then keeps its later frames.
class H5md final : public Object {
 public:
  explicit H5md(Record given)
      : arguments(std::move(given)), path_(std::filesystem::current_path() / given_path()) {
    std::vector<std::string> known;
    for (Value const& name : valid_fields()) known.push_back(name.as<std::string>());
    for (Value const& field : take<List>(arguments, "fields")) {
      auto const* const name = field.as_if<std::string>();
      if (name == nullptr || std::ranges::count(known, *name) == 0) {
        fail(ErrorKind::invalid_value, "fields cannot have ", describe(field),
             spelling_hint(name != nullptr ? *name : "", known));
      }
      fields_.push_back(*name);
    }
    frame_.choose(wanted_fields(), take<Numbers>(arguments, "types"),
                  take<Numbers>(arguments, "ids"));
  }

  /// Collective.
  void start(std::shared_ptr<System> const& system) {
    std::scoped_lock const lock(system->mutex());
    std::size_t const count = frame_.select(system->simulation);
    note_periodicity(*system);
    if (system->simulation.ranks().is_root()) with_file([](auto&) {}, count);
  }

  /// Collective.
  void write(std::shared_ptr<System> const& system) {
    if (is_closed_) fail(ErrorKind::invalid_state, "this H5md writer has been closed");
    {
      std::scoped_lock const lock(system->mutex());
      frame_.collect(system->current());
      note_periodicity(*system);
    }
    if (!system->simulation.ranks().is_root()) return;
    with_file([&](io::H5mdWriter& file) { file.append(frame_.step, frame_.time, frame_.rows()); },
              frame_.size());
  }

  void flush() {
    if (is_closed_ || !file_) return;
    if (file_->writer || file_->is_taken_over) {
      with_file([](io::H5mdWriter& file) { file.sync(); });
    } else {  // a new writer might drop frames
      io::concerning("write", path_, [&] { io::PosixFile(path_, O_RDONLY).sync(); });
    }
  }

  void close(Context const& call) {
    // If the root cannot flush, no rank closes: they must agree on whether `write` is refused.
    call.communicator.fail_together([&] {
      if (call.communicator.is_root()) flush();
    });
    file_.reset();
    is_closed_ = true;
  }

  std::size_t frames() const { return progress_ ? progress_->frames : 0; }
  std::string path() const { return path_.string(); }
  /// A relative path is saved as that, so that a copy of a job's folder has its own trajectory.
  std::string given_path() const { return take<std::string>(arguments, "file_path"); }

  /// A checkpoint must not get to the disk before the frames that it counts.
  Value saved() {
    if (file_ && !file_->is_taken_over) flush();
    if (!progress_) return {};
    return Record{{"frames", encode(progress_->frames)},
                  {"identity", encode(progress_->identity)},
                  {"last_time", encode(progress_->last_time)}};
  }

  void restore(Value const& state) {
    auto const* const record = state.as_if<Record>();
    if (record == nullptr) {  // format version 1 also allows the bare count
      progress_ = io::H5mdProgress{.frames = admitted<std::size_t>(state, "frames")};
      return;
    }
    progress_ = io::H5mdProgress{take<std::size_t>(*record, "frames"),
                                 take<std::optional<std::string>>(*record, "identity"),
                                 take<std::optional<double>>(*record, "last_time")};
  }

  Record const arguments;
  Value notes;

 private:
  struct Slot {
    std::optional<io::H5mdWriter> writer;  ///< if empty, the next frame opens the file again
    bool is_taken_over = false;
  };

  void note_periodicity(System const& system) {
    Box const& box = *system.simulation.state().box;
    periodic_ = {box.periodic[0], box.periodic[1], box.periodic[2]};
  }

  std::vector<bool> wanted_fields() const {
    std::vector<bool> wanted;
    for (FrameField const& field : frame_fields()) {
      wanted.push_back(field.name.empty() || std::ranges::count(fields_, "all") > 0 ||
                       std::ranges::count(fields_, field.name) > 0);
    }
    return wanted;
  }

  io::H5mdSettings settings(std::size_t particles) const {
    auto const unit = [&](std::string_view quantity) {
      return quantity.empty() ? "" : take<std::string>(arguments, concat(quantity, "_unit"));
    };
    // Several chunks to a large frame, so that one more particle does not double the file.
    std::size_t rows = particles == 0 ? 1024 : std::max<std::size_t>(particles, 16);
    if (rows > 8192) rows = std::min<std::size_t>((rows + 7) / 8, 1U << 20U);
    rows = take<std::optional<std::size_t>>(arguments, "chunk_size").value_or(rows);

    io::H5mdSettings settings{.time_unit = unit("time"),
                              .script = text_of(take<std::string>(arguments, "script_path")),
                              .author = environment("USER").value_or("unknown"),
                              .version = DOPPIO_VERSION,
                              .compression = take<int>(arguments, "compression"),
                              .single_precision = take<bool>(arguments, "float32"),
                              .periodic = periodic_};
    std::vector<bool> const wanted = wanted_fields();
    for (FrameField const& field : frame_fields()) {
      settings.series.push_back({.path = std::string(field.path),
                                 .is_real = field.is_real,
                                 .chunk_rows = field.has_rows ? rows : 0,
                                 .width = field.width,
                                 .unit = unit(field.quantity),
                                 .is_wanted = wanted[settings.series.size()]});
    }
    return settings;
  }

  /// A newer writer of this process takes a file over, as when a notebook's cell runs again.
  void open(std::size_t particles) {
    static auto& writers = *new std::map<std::filesystem::path, std::weak_ptr<Slot>>;
    std::erase_if(writers, [](auto const& entry) { return entry.second.expired(); });
    std::weak_ptr<Slot>& latest = writers[std::filesystem::weakly_canonical(path_)];
    auto const earlier = latest.lock();
    if (earlier) earlier->writer.reset();
    auto opened = std::make_shared<Slot>();
    auto const reached = opened->writer.emplace(path_, settings(particles), progress_).progress();
    std::size_t const found = reached.frames;
    // Only now, so that the earlier writer goes on if this one is refused.
    if (earlier) earlier->is_taken_over = true;
    if (found < frames()) {
      warn(concat("'", path(), "' has only ", found, " of the ", frames(),
                  " frames that were written to it"));
    }
    latest = file_ = std::move(opened);
    progress_ = reached;
  }

  template <class Work> void with_file(Work work, std::size_t particles = 0) {
    io::Hdf5Lock const lock;
    io::concerning("write", path_, [&] {
      if (file_ && file_->is_taken_over) fail(ErrorKind::file, "a newer writer has taken it over");
      if (!file_ || !file_->writer) open(particles);
      std::optional<io::H5mdWriter>& writer = file_->writer;
      try {
        work(*writer);
      } catch (...) {
        writer.reset();  // the next frame starts from what the file has
        throw;
      }
      progress_ = writer->progress();
    });
  }

  std::filesystem::path path_;  ///< absolute
  std::vector<std::string> fields_;
  std::array<bool, 3> periodic_{};
  TrajectoryFrame frame_;
  std::shared_ptr<Slot> file_;
  std::optional<io::H5mdProgress> progress_;  ///< empty until it is known
  bool is_closed_ = false;
};

std::vector<Field> constructor_fields() {
  Type const text{ValueKind::text};
  Type const numbers{ValueKind::integer, Type::any_length};
  std::vector<Field> fields{
      {"file_path", "The file. One that exists is appended to.", {}, {}, text},
      {"fields", "What a frame has: see valid_fields().", {}, List{"all"}, {ValueKind::list}},
      {"chunk_size", "Particles in a chunk of HDF5.", {1, 1 << 26}, Value(), {ValueKind::integer}},
      {"compression", "The level of deflate; 0 is none.", {0, 9}, 0, {ValueKind::integer}},
      {"float32", "Stores the particles' reals in 32 bits.", {}, false, {ValueKind::boolean}},
      {"types", "Only particles that have one of these types.", type_range, Value(), numbers},
      {"ids", "Only those of these particles that exist.", id_range, Value(), numbers},
      {"script_path", "A file whose text is stored.", {}, "", text}};
  for (char const* const quantity : {"time", "length", "mass", "charge", "velocity", "force"}) {
    fields.push_back({concat(quantity, "_unit"), "Only stored.", {}, "", text});
  }
  return fields;
}

}  // namespace

void add_h5md_classes(Registry& registry) {
  using Self = H5md;
  std::vector<Field> const system{{"system", "Whose particles it writes."}};
  auto builder = class_with_arguments<Self>(
      registry, {"H5md", "", "Writes a trajectory as H5MD."}, constructor_fields(),
      [](Record given) { return std::make_shared<Self>(std::move(given)); }, {"file_path"});
  builder.read_only({"file_path", "The file, as an absolute path."}, &Self::path)
      .arguments([](Self& self) { return Record{{"file_path", self.given_path()}}; })
      .read_only({"n_frames", "The number of frames in the file."}, &Self::frames)
      .method({"valid_fields", "The names that fields may have.", Dispatch::root},
              [](Self&) { return valid_fields(); })
      .method(
          {"open", "Opens the file now, and not at the first frame.", Dispatch::collective, system},
          &Self::start)
      .method({"write", "Appends a frame.", Dispatch::collective, system}, &Self::write)
      .method({"flush", "Returns once the disk has all frames.", Dispatch::root}, &Self::flush)
      .method({"close", "Flushes, and ends the writing.", Dispatch::collective}, &Self::close)
      .state(&Self::saved, &Self::restore, Dispatch::root);
  add_notes(builder);
}

}  // namespace doppio::script
