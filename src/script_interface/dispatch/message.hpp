#pragma once

#include "script_interface/object/object.hpp"

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace doppio::script {

/// One thing that the root asks of the other ranks.
struct Command {
  enum class Action : std::uint8_t { call, release, stop };

  Action action = Action::stop;
  Handle target = 0;  ///< for a constructor, the handle that the new object gets
  std::uint32_t method = 0;
};

/// Collects commands and their arguments into a message.
///
/// A large array is not copied into it, but attached: the message names its shape, and the buffer
/// is sent afterwards from where it lies. As it may be borrowed, a message with an attachment has
/// to be sent before the call returns.
class MessageWriter {
 public:
  MessageWriter();

  void write(Command const& command, List const& arguments = {});

  std::string_view bytes() const { return buffer_.view(); }
  std::vector<Array> const& attachments() const { return attachments_; }
  void clear();

 private:
  void write_list(List const& list);
  void write_value(Value const& value);
  void write_array(Array const& array);

  std::stringbuf buffer_;
  boost::archive::binary_oarchive archive_;
  std::vector<Array> attachments_;
};

/// Reads what a MessageWriter wrote: a command, then its arguments, and so on.
class MessageReader {
 public:
  using FindObject = std::function<ObjectRef(Handle)>;
  using ReceiveAttachment = std::function<void(Array&)>;

  MessageReader(FindObject find_object, ReceiveAttachment receive_attachment);

  void open(std::string bytes) { buffer_.str(std::move(bytes)); }
  bool at_end() { return buffer_.sgetc() == std::stringbuf::traits_type::eof(); }
  Command read_command();
  List read_list();

 private:
  template <class T> T read();
  Value read_value();
  Array read_array();

  std::stringbuf buffer_;
  boost::archive::binary_iarchive archive_;
  FindObject find_object_;
  ReceiveAttachment receive_attachment_;
};

}  // namespace doppio::script
