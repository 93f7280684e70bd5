#include "readers/cubin/call_frames.h"

#include <dwarf.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "support/byte_cursor.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline::cubin {
namespace {

/// By opcode, up to DW_CFA_val_expression: a digit for so many bytes, `u` and `s` for a LEB128,
/// and `b` for a block with its length.
constexpr auto kFrameOperands = std::to_array<std::string_view>(
    {"",   "8", "1", "2", "4",  "uu", "u",  "u", "u",  "uu", "",  "",
     "uu", "u", "u", "b", "ub", "us", "us", "s", "uu", "us", "ub"});

/// The furthest that the instructions of an FDE put the frame's base from the stack pointer.
uint64_t largest_offset(ByteCursor in) {
  uint64_t largest = 0;
  while (!in.at_end()) {
    const uint8_t opcode = in.byte();
    // The top two bits make a short form, of which only one has an operand.
    if ((opcode & 0xc0U) == DW_CFA_offset) in.uleb();
    if ((opcode & 0xc0U) != 0) continue;
    if (opcode >= kFrameOperands.size()) fail("the instruction {:#x} is not known", opcode);
    uint64_t last = 0;
    for (const char form : kFrameOperands.at(opcode)) {
      if (form == 'u' || form == 's') {
        last = form == 'u' ? in.uleb() : static_cast<uint64_t>(in.sleb());
      } else {
        in.take(form == 'b' ? in.uleb() : form - '0');
      }
    }
    if (opcode == DW_CFA_def_cfa || opcode == DW_CFA_def_cfa_offset)
      largest = std::max(largest, last);
  }
  return largest;
}

/// A function that aligns its frame to more than 8 bytes counts the most that this may take.
bool is_frame_of(uint64_t size, uint64_t offset) {
  const uint64_t alignment = size - offset + 8;
  return size >= offset && std::has_single_bit(alignment) &&
         (size == offset || offset % alignment == 0);
}

/// The largest offset of each FDE, by the address where it starts.
std::map<uint64_t, uint64_t> read_call_frames(std::string_view section) {
  std::map<uint64_t, uint64_t> offsets;
  for (ByteCursor in(section); !in.at_end();) {
    const auto length = in.fixed<uint32_t>();
    const bool is_wide = length == UINT32_MAX;
    ByteCursor entry(in.take(is_wide ? in.fixed<uint64_t>() : length));
    if (entry.at_end()) continue;
    const std::string_view id = entry.take(is_wide ? 8 : 4);
    if (id.find_first_not_of('\xff') == std::string_view::npos) continue;  // A CIE.
    const auto begin = entry.fixed<uint64_t>();
    entry.fixed<uint64_t>();
    offsets[begin] = largest_offset(entry);
  }
  return offsets;
}

}  // namespace

void review_call_frames(const ElfImage& image, const StorageIndex& storage, Artifact& artifact) {
  const auto object = [&](std::string detail) {
    artifact.irregularities.push_back({Irregularity::Kind::kCallFrame, std::move(detail)});
  };
  std::map<uint64_t, uint64_t> offsets;
  try {
    offsets = read_call_frames(image.bytes_of(".debug_frame"));
  } catch (const Error& error) {
    return object(fmt::format(".debug_frame cannot be read: {}", error.what()));
  }
  for (size_t index = 0; index < artifact.functions.size(); ++index) {
    if (artifact.functions[index].debug.mode != Mode::kFull) continue;
    const FunctionSymbol& symbol = image.functions()[index];
    const auto found = offsets.find(address_in(symbol.section, symbol.begin));
    const std::optional<uint64_t> size = storage.frame_size(symbol);
    if (found == offsets.end()) {
      object(fmt::format(".debug_frame does not describe {}", abbreviate(symbol.name, 200)));
    } else if (size && !is_frame_of(*size, found->second)) {
      object(fmt::format(".debug_frame gives {} a frame of {}, but it has {}",
                         abbreviate(symbol.name, 200), counted(found->second, "byte"), *size));
    }
  }
}

}  // namespace plumbline::cubin
