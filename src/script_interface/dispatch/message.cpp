#include "script_interface/dispatch/message.hpp"

#include <boost/serialization/string.hpp>
#include <utility>

namespace doppio::script {
namespace {

// Only numbers and strings are written, so an archive has no state and serves every message.
constexpr unsigned archive_flags = boost::archive::no_header | boost::archive::no_codecvt;

/// Below this size, copying an array costs less than a broadcast of its own.
bool is_attached(Array const& array) { return array.size_bytes() >= std::size_t{64} << 10U; }

}  // namespace

MessageWriter::MessageWriter() : archive_(buffer_, archive_flags) {}

void MessageWriter::write(Command const& command, List const& arguments) {
  archive_ << command.action << command.target << command.method;
  write_list(arguments);
}

void MessageWriter::clear() {
  buffer_.str("");
  attachments_.clear();
}

void MessageWriter::write_list(List const& list) {
  archive_ << list.size();
  for (Value const& member : list) write_value(member);
}

void MessageWriter::write_value(Value const& value) {
  archive_ << static_cast<std::uint8_t>(value.kind());
  switch (value.kind()) {
    case ValueKind::none:
      break;
    case ValueKind::boolean:
      archive_ << value.as<bool>();
      break;
    case ValueKind::integer:
      archive_ << value.as<std::int64_t>();
      break;
    case ValueKind::real:
      archive_ << value.as<double>();
      break;
    case ValueKind::text:
      archive_ << value.as<std::string>();
      break;
    case ValueKind::array:
      write_array(value.as<Array>());
      break;
    case ValueKind::object:
      archive_ << value.as<ObjectRef>()->handle();
      break;
    case ValueKind::list:
      write_list(value.as<List>());
      break;
    case ValueKind::record:
      archive_ << value.as<Record>().size();
      for (auto const& [name, member] : value.as<Record>()) {
        archive_ << name;
        write_value(member);
      }
      break;
  }
}

void MessageWriter::write_array(Array const& array) {
  archive_ << array.dtype() << array.shape().size();
  for (std::size_t const extent : array.shape()) archive_ << extent;
  if (is_attached(array)) {
    attachments_.push_back(array);
  } else {
    archive_.save_binary(array.data(), array.size_bytes());
  }
}

MessageReader::MessageReader(FindObject find_object, ReceiveAttachment receive_attachment)
    : archive_(buffer_, archive_flags),
      find_object_(std::move(find_object)),
      receive_attachment_(std::move(receive_attachment)) {}

template <class T> T MessageReader::read() {
  T item{};
  archive_ >> item;
  return item;
}

Command MessageReader::read_command() {
  Command command;
  archive_ >> command.action >> command.target >> command.method;
  return command;
}

List MessageReader::read_list() {
  List list(read<std::size_t>());
  for (Value& member : list) member = read_value();
  return list;
}

Value MessageReader::read_value() {
  switch (static_cast<ValueKind>(read<std::uint8_t>())) {
    case ValueKind::none:
      break;
    case ValueKind::boolean:
      return read<bool>();
    case ValueKind::integer:
      return read<std::int64_t>();
    case ValueKind::real:
      return read<double>();
    case ValueKind::text:
      return read<std::string>();
    case ValueKind::array:
      return read_array();
    case ValueKind::object:
      return find_object_(read<Handle>());
    case ValueKind::list:
      return read_list();
    case ValueKind::record: {
      Record record(read<std::size_t>());
      for (auto& [name, member] : record) {
        archive_ >> name;
        member = read_value();
      }
      return record;
    }
  }
  return {};
}

Array MessageReader::read_array() {
  auto const dtype = read<Dtype>();
  Shape shape(read<std::size_t>());
  for (std::size_t& extent : shape) archive_ >> extent;
  Array array(dtype, shape);
  if (is_attached(array)) {
    receive_attachment_(array);
  } else {
    archive_.load_binary(array.writable_data(), array.size_bytes());
  }
  return array;
}

}  // namespace doppio::script
