#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace plumbline {

enum class Language : uint8_t { kUnknown, kPython, kCpp, kRust };

/// By the file name's extension.
Language language_of(std::string_view path);

/// `text` with comments and preprocessor lines turned to spaces and each string to a run of `"`,
/// so that what is left can be scanned for structure. Offsets stay. Newlines stay too, but for
/// those inside a string. Lines of `text` end in LF.
std::string mask_non_code(std::string_view text, Language language);

/// Any byte of a UTF-8 sequence counts.
inline bool is_identifier_byte(char byte) {
  static constexpr auto kTable = [] {
    std::array<bool, 256> table{};
    for (size_t value = 0; value < table.size(); ++value) {
      table[value] = value >= 0x80 || value == '_' || (value >= '0' && value <= '9') ||
                     ((value | 0x20) >= 'a' && (value | 0x20) <= 'z');
    }
    return table;
  }();
  return kTable[static_cast<uint8_t>(byte)];
}

}  // namespace plumbline
