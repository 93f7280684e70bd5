#include "support/banner.h"

#include <algorithm>
#include <functional>

#include "support/text.h"

namespace plumbline {

std::string version_in_banner(std::string_view bytes) {
  constexpr std::string_view kLead = "Cuda compilation tools, release ";
  const std::boyer_moore_horspool_searcher searcher(kLead.begin(), kLead.end());
  std::string_view rest(std::search(bytes.begin(), bytes.end(), searcher), bytes.end());
  rest = rest.substr(0, 2 * kLead.size());
  const size_t mark = rest.find(", V");
  if (mark == std::string_view::npos) return "";
  rest.remove_prefix(mark + 3);
  // A suffix such as "-rc1" makes it another version, which must not pass for the release.
  return std::string(rest.substr(0, rest.find_first_of(std::string_view(" \t\r\n\0", 5))));
}

bool is_exact_version(std::string_view text) {
  const std::vector<std::string_view> numbers = split(text, '.');
  return numbers.size() == 3 && std::ranges::all_of(numbers, [](std::string_view digits) {
           return !digits.empty() && digits.size() < 7 &&
                  digits.find_first_not_of("0123456789") == std::string_view::npos;
         });
}

}  // namespace plumbline
