#include "readers/dwarf/line_program.h"

#include <dwarf.h>

#include <utility>

#include "model/chain.h"
#include "support/error.h"
#include "support/files.h"

namespace plumbline::dwarf {
namespace {

constexpr uint32_t kWideLength = 0xffffffff;

class HeaderReader {
 public:
  HeaderReader(std::string_view bytes, bool is_wide, const PathSections& paths)
      : in_(bytes), is_wide_(is_wide), paths_(paths) {}

  LineProgram read() && {
    const auto version = in_.fixed<uint16_t>();
    if (version < 2 || version > 5) fail("line program version {} is not supported", version);
    if (version == 5) in_.take(2);  // The sizes of an address and of a segment selector.
    const std::string_view fields = in_.take(offset());
    LineProgram program{.opcodes = in_.take_rest()};
    in_ = ByteCursor(fields);
    LineHeader& header = program.header;
    header.address_step = in_.byte();
    in_.take(version >= 4 ? 2 : 1);  // Operations in an instruction, and default_is_stmt.
    header.line_base = in_.fixed<int8_t>();
    header.line_range = in_.byte();
    header.opcode_base = in_.byte();
    if (header.line_range == 0 || header.opcode_base == 0) fail("the header is damaged");
    header.operand_counts = in_.take(header.opcode_base - 1);
    if (version == 5) {
      read_described_files(header);
    } else {
      read_plain_files(header);
    }
    header.extension = in_.take_rest();
    return program;
  }

 private:
  struct Entry {
    std::string_view path;
    uint64_t directory = 0;
  };

  uint64_t offset() { return is_wide_ ? in_.fixed<uint64_t>() : in_.fixed<uint32_t>(); }

  void add_file(const Entry& file, LineHeader& header) {
    if (file.directory >= directories_.size()) fail("directory {} does not exist", file.directory);
    // From version 5 the first directory is the compilation's, and the others may lie in it.
    const std::string_view base = file.directory != 0 ? directories_.front() : "";
    header.files.push_back(
        {path_under(base, names_.count(directories_[file.directory])), file.path});
    names_.count(base);
  }

  void read_plain_files(LineHeader& header) {
    directories_ = {""};
    for (auto name = in_.c_string(); !name.empty(); name = in_.c_string())
      directories_.push_back(name);
    for (auto name = in_.c_string(); !name.empty(); name = in_.c_string()) {
      add_file({name, in_.uleb()}, header);
      in_.uleb();  // The time.
      in_.uleb();  // The size.
    }
  }

  void read_described_files(LineHeader& header) {
    header.first_file = 0;
    for (const Entry& directory : read_entries()) directories_.push_back(directory.path);
    for (const Entry& file : read_entries()) add_file(file, header);
  }

  std::vector<Entry> read_entries() {
    std::vector<std::pair<uint64_t, uint64_t>> formats(in_.byte());
    for (auto& [content, form] : formats) {
      content = in_.uleb();
      form = in_.uleb();
    }
    std::vector<Entry> entries(in_.count());
    for (Entry& entry : entries) {
      for (const auto& [content, form] : formats) {
        const Entry field = read_field(form);
        if (content == DW_LNCT_path) entry.path = field.path;
        if (content == DW_LNCT_directory_index) entry.directory = field.directory;
      }
    }
    return entries;
  }

  /// A string as its path, and a number as its directory.
  Entry read_field(uint64_t form) {
    switch (form) {
      case DW_FORM_string:
        return {in_.c_string()};
      case DW_FORM_strp:
        return {string_at(paths_.strings, offset())};
      case DW_FORM_line_strp:
        return {string_at(paths_.line_strings, offset())};
      case DW_FORM_udata:
        return {.directory = in_.uleb()};
      case DW_FORM_data1:
        return {.directory = in_.byte()};
      case DW_FORM_data2:
        return {.directory = in_.fixed<uint16_t>()};
      case DW_FORM_data4:
        return {.directory = in_.fixed<uint32_t>()};
      case DW_FORM_data8:
        return {.directory = in_.fixed<uint64_t>()};
      case DW_FORM_data16:
        return {in_.take(16)};
      case DW_FORM_block:
        return {in_.take(in_.uleb())};
      default:
        fail("the table of files has the unknown form {:#x}", form);
    }
  }

  ByteCursor in_;
  bool is_wide_;
  const PathSections& paths_;
  std::vector<std::string_view> directories_;
  NameTally names_;
};

}  // namespace

LineProgram read_line_program(ByteCursor& section, const PathSections& paths) {
  const auto length = section.fixed<uint32_t>();
  const bool is_wide = length == kWideLength;
  const std::string_view bytes = section.take(is_wide ? section.fixed<uint64_t>() : length);
  return HeaderReader(bytes, is_wide, paths).read();
}

}  // namespace plumbline::dwarf
