#include "backends/path_map.h"

#include "support/error.h"

namespace plumbline::compiler {

namespace fs = std::filesystem;

PathMap::PathMap(const std::vector<std::string>& rules) {
  for (const std::string& rule : rules) {
    const size_t sign = rule.rfind('=');
    if (sign == 0 || sign == std::string::npos) fail("--path-map takes OLD=NEW, not '{}'", rule);
    const fs::path old = fs::absolute(rule.substr(0, sign));
    // A shell's $PWD may go through a link, which a relative path made absolute does not.
    for (const fs::path& spelling : {fs::weakly_canonical(old), old.lexically_normal()}) {
      rules_.emplace(rules_.begin(), spelling, rule.substr(sign + 1));
    }
  }
}

std::string PathMap::operator()(const std::string& path) const {
  const fs::path whole = fs::absolute(path).lexically_normal();
  for (const auto& [old, replacement] : rules_) {
    const fs::path rest = whole.lexically_relative(old);
    if (!rest.empty() && *rest.begin() != "..") {
      return (rest == "." ? replacement : replacement / rest).lexically_normal();
    }
  }
  return whole;
}

}  // namespace plumbline::compiler
