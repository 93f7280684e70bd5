#include "gate/exclusion.h"

#include <fnmatch.h>

#include <algorithm>
#include <vector>

namespace plumbline {

bool is_excluded(const std::string& path, std::span<const std::string> patterns) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    // A folder stands for all that is in it.
    return fnmatch(pattern.c_str(), path.c_str(), FNM_LEADING_DIR) == 0 ||
           fnmatch(("*/" + pattern).c_str(), path.c_str(), FNM_LEADING_DIR) == 0;
  });
}

bool is_excluded(const Finding& finding, std::span<const std::string> patterns) {
  if (patterns.empty() || finding.function == nullptr || !finding.promise.empty()) return false;
  if (const Variable* variable = finding.any_variable();
      variable != nullptr && variable->file != nullptr)
    return is_excluded(variable->file->normal, patterns);
  std::vector<const SourcePath*> files;
  if (finding.actual)
    files.push_back(finding.file != nullptr ? finding.file : finding.actual->frame.file);
  const Chain* truth = finding.origin != nullptr ? finding.origin->chain : finding.nearest;
  if (truth != nullptr) files.push_back(truth->frame.file);
  const bool is_invented = finding.rule->needs == Need::kEarlierStage && truth == nullptr;
  if (!finding.actual || is_invented) files.push_back(own_file_of(*finding.function));
  return std::ranges::all_of(files, [&](const SourcePath* file) {
    return file != nullptr && is_excluded(file->normal, patterns);
  });
}

}  // namespace plumbline
