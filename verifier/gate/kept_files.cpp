#include "gate/kept_files.h"

#include <filesystem>

#include "support/error.h"
#include "support/files.h"
#include "support/output.h"

namespace plumbline {

void KeptFiles::start(const std::string& input) {
  const std::string stem = std::filesystem::path(input).stem();
  name_ = stem;
  for (int number = 2; !names_.insert(name_).second; ++number)
    name_ = fmt::format("{}-{}", stem, number);
}

void KeptFiles::save(const Build& build, const Assembly& assembly) const {
  if (options_.keep.empty()) return;
  create_folder(options_.keep);
  const auto save_as = [&](std::string_view suffix, const std::optional<std::string>& bytes) {
    const std::string path = path_under(options_.keep, fmt::format("{}.{}.{}.{}", name_, build.arch,
                                                                   to_string(build.mode), suffix));
    require_distinct(path, options_.files);
    if (bytes) return replace_file(path, *bytes);
    // An earlier run's would pass for this one's.
    std::error_code is_absent;
    std::filesystem::remove(path, is_absent);
  };
  save_as("ptx", assembly.ptx);
  save_as("cubin", assembly.cubin);
}

}  // namespace plumbline
