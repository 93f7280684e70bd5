#include "manifest/builds.h"

#include <array>

#include "support/digest.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

/// The writes, then the traps.
std::vector<const Instruction*> effects_of(const Function& function) {
  std::vector<const Instruction*> effects = effect_instructions(function, InstructionKind::kWrite);
  for (const Instruction* trap : effect_instructions(function, InstructionKind::kTrap))
    effects.push_back(trap);
  return effects;
}

/// A digest of all that the model knows about the code, and of no location. Manifests store it.
std::string code_digest(const Artifact& artifact, const Function& function) {
  std::string code;
  if (capabilities(function).addresses) {
    code = join(function.code->listed_operations(), " ");
    for (const Instruction& instruction : function.instructions) {
      if (instruction.kind != InstructionKind::kOther)
        code += fmt::format(" {}", instruction.begin - function.begin);
    }
    code += fmt::format(" {}", function.end - function.begin);
  } else {
    code += join(function.instructions, " ", &Instruction::op);
  }
  const std::array<std::string_view, 1> parts = {code};
  return fmt::format("{} {} {} {}", to_string(function.stage), artifact.arch,
                     to_string(function.debug.mode), digest_of(parts).substr(0, 16));
}

}  // namespace

SeenBuild seen_build(const Artifact& artifact, const Function& function,
                     const std::set<const Instruction*>& at_fault) {
  SeenBuild build{code_digest(artifact, function)};
  uint32_t place = 0;
  for (const Instruction* effect : effects_of(function)) {
    if (at_fault.contains(effect)) build.faulty_effects.push_back(place);
    ++place;
  }
  return build;
}

std::set<const Instruction*> effects_seen_right(std::span<const ManifestKernel* const> kernels,
                                                const Artifact& artifact,
                                                const Function& function) {
  std::set<const Instruction*> right;
  for (const ManifestKernel* kernel : kernels) {
    const std::string code = kernel->builds.empty() ? "" : code_digest(artifact, function);
    for (const SeenBuild& build : kernel->builds) {
      if (build.code != code) continue;
      std::vector<const Instruction*> effects = effects_of(function);
      for (const uint32_t place : build.faulty_effects) {
        if (place < effects.size()) effects[place] = nullptr;
      }
      right.insert(effects.begin(), effects.end());
    }
  }
  return right;
}

}  // namespace plumbline
