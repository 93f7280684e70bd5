#include "readers/cubin/identity.h"

#include <array>

#include "support/banner.h"
#include "support/byte_cursor.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline::cubin {
namespace {

constexpr uint32_t kToolNote = 2000;

}  // namespace

std::string architecture_of(const ElfImage& image) {
  uint32_t number = 0;
  bool is_specific = false;
  if (image.abi_version() == 7) {
    number = image.flags() & 0xff;
    is_specific = (image.flags() & 0x800) != 0;
  } else if (image.abi_version() == 8) {
    number = (image.flags() >> 8) & 0xff;
    is_specific =
        (image.flags() & 0x8) != 0 || image.bytes_of(".nv.compat").starts_with("\x02\x09\x01");
  } else {
    fail("cubin ABI version {} is not supported; this program reads 7 and 8", image.abi_version());
  }
  if (number < kOldestArchitecture) fail("sm_{} is too old to be supported", number);
  return fmt::format("sm_{}{}", number, is_specific ? "a" : "");
}

std::vector<Tool> tools_of(const ElfImage& image) {
  std::vector<Tool> tools;
  for (const ElfNote& note : image.notes()) {
    if (note.type != kToolNote) continue;
    within("tool note", [&] {
      ByteCursor in(note.description);
      const auto [format, output, tool, banner, build, arguments] =
          in.fixed<std::array<uint32_t, 6>>();
      const std::string_view strings = in.take_rest();
      add_once(tools, {std::string(string_at(strings, tool)),
                       version_in_banner(string_at(strings, banner))});
    });
  }
  return tools;
}

}  // namespace plumbline::cubin
