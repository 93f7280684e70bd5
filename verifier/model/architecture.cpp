#include "model/architecture.h"

#include "support/error.h"
#include "support/text.h"

namespace plumbline {

std::string_view without_arch_suffix(std::string_view arch) {
  return arch.substr(0, arch.size() - (arch.ends_with('a') || arch.ends_with('f') ? 1 : 0));
}

uint32_t arch_number(std::string_view arch) {
  return is_arch_name(arch) ? number_in<uint32_t>(without_arch_suffix(arch).substr(3)).value_or(0)
                            : 0;
}

bool is_arch_name(std::string_view text) {
  const std::string_view plain = without_arch_suffix(text);
  return plain.starts_with("sm_") && plain.size() > 3 &&
         plain.find_first_not_of("0123456789", 3) == std::string_view::npos;
}

void require_arch_name(std::string_view text) {
  if (!is_arch_name(text)) fail("--arch: \"{}\" is not an architecture, such as sm_120", text);
}

bool arch_matches(std::string_view arch, std::string_view wanted) {
  return arch == wanted || without_arch_suffix(arch) == wanted;
}

}  // namespace plumbline
