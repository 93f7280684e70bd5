#include "manifest/builds.h"

#include <array>

#include "support/digest.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

/// The writes, then the traps.
std::vector<const Site*> effects_of(const Function& function) {
  std::vector<const Site*> effects = effect_instructions(function, SiteKind::kWrite);
  for (const Site* trap : effect_instructions(function, SiteKind::kTrap)) effects.push_back(trap);
  return effects;
}

/// Of all that the model knows about the code, and of no location. Manifests store it.
std::string code_digest(const Artifact& artifact, const Function& function) {
  std::string code = join(function.mapped_operations, " ");
  if (function.stage == Stage::kCubin) {
    for (const Site& site : function.sites) {
      if (site.kind != SiteKind::kOther) code += fmt::format(" {}", site.begin - function.begin);
    }
    code += fmt::format(" {}", function.end - function.begin);
  } else {
    code += join(function.sites, " ", &Site::op);
  }
  const std::array<std::string_view, 1> parts = {code};
  return fmt::format("{} {} {} {}", to_string(function.stage), artifact.arch,
                     to_string(function.mode), digest_of(parts).substr(0, 16));
}

}  // namespace

SeenBuild seen_build(const Artifact& artifact, const Function& function,
                     const std::set<const Site*>& at_fault) {
  SeenBuild build{code_digest(artifact, function)};
  uint32_t place = 0;
  for (const Site* effect : effects_of(function)) {
    if (at_fault.contains(effect)) build.faulty_effects.push_back(place);
    ++place;
  }
  return build;
}

std::set<const Site*> effects_seen_right(std::span<const ManifestKernel* const> kernels,
                                         const Artifact& artifact, const Function& function) {
  std::set<const Site*> right;
  for (const ManifestKernel* kernel : kernels) {
    const std::string code = kernel->builds.empty() ? "" : code_digest(artifact, function);
    for (const SeenBuild& build : kernel->builds) {
      if (build.code != code) continue;
      std::vector<const Site*> effects = effects_of(function);
      for (const uint32_t place : build.faulty_effects) {
        if (place < effects.size()) effects[place] = nullptr;
      }
      right.insert(effects.begin(), effects.end());
    }
  }
  return right;
}

}  // namespace plumbline
