#include "report/kernels.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "model/compare.h"

namespace plumbline {

KernelViews kernels_of(const Report& report) {
  // Inputs that the check assembled each stand alone, even if their kernels have one name.
  std::set<std::string_view> assembled;
  for (const ReportArtifact& artifact : report.artifacts) {
    if (artifact.assembled) assembled.insert(artifact.path);
  }
  KernelViews views;
  std::map<std::tuple<std::optional<size_t>, std::string_view, std::string>, size_t> kernels;
  std::map<std::pair<size_t, std::string_view>, std::pair<size_t, size_t>> appearances;
  for (size_t index = 0; index < report.artifacts.size(); ++index) {
    const ReportArtifact& artifact = report.artifacts[index];
    const std::string_view input =
        assembled.contains(artifact.path) ? artifact.path : std::string_view();
    for (const ReportFunction& function : artifact.functions) {
      const auto [known, is_new] = kernels.try_emplace(
          {artifact.build, input, canonical_symbol(function.symbol)}, views.kernels.size());
      if (is_new) views.kernels.push_back({function.symbol});
      KernelView& kernel = views.kernels[known->second];
      kernel.is_kernel = kernel.is_kernel || function.is_kernel;
      kernel.last_stage = std::max(kernel.last_stage, artifact.stage);
      appearances.try_emplace({index, function.symbol}, known->second, kernel.appearances.size());
      kernel.appearances.push_back({index, &function});
    }
  }
  for (const ReportFinding& finding : report.findings) {
    const auto found = finding.function ? appearances.find({finding.artifact, *finding.function})
                                        : appearances.end();
    if (found == appearances.end()) {
      views.others.push_back(&finding);
      continue;
    }
    KernelView& kernel = views.kernels[found->second.first];
    kernel.appearances[found->second.second].findings.push_back(&finding);
    kernel.fails = kernel.fails || finding.fails;
  }
  return views;
}

}  // namespace plumbline
