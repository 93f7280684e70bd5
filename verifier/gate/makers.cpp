#include "gate/makers.h"

#include <algorithm>
#include <array>

#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

/// The different versions of a tool; an empty one for an artifact that does not name it.
std::vector<std::string> versions_of(Component component,
                                     std::span<const Artifact* const> artifacts) {
  std::vector<std::string> versions;
  for (const Artifact* artifact : artifacts) {
    bool is_named = false;
    for (const Tool& tool : artifact->tools) {
      // A note has the program's file name, such as Triton's ptxas-blackwell.
      if (!tool.name.starts_with(to_string(component))) continue;
      add_once(versions, tool.version);
      is_named = true;
    }
    if (!is_named) add_once(versions, {});
  }
  return versions;
}

Fingerprint fingerprint_of(const Artifact& artifact, const std::vector<const Artifact*>& sources,
                           const Toolchain* toolchain) {
  Fingerprint fingerprint = toolchain != nullptr ? toolchain->fingerprint() : Fingerprint();
  const bool is_cubin = artifact.stage == Stage::kCubin;
  // Every ptxas that tileiras works with leaves a note. Older ones do not.
  const bool needs_note = is_cubin && !fingerprint[Component::kTileiras].empty();
  for (const Component component : {Component::kLibnvvm, Component::kPtxas, Component::kNvlink}) {
    const bool is_inherited = is_cubin && component == Component::kLibnvvm;
    const std::vector<std::string> noted = is_inherited
                                               ? versions_of(component, sources)
                                               : versions_of(component, std::array{&artifact});
    std::string& version = fingerprint[component];
    const bool is_silent = noted.empty() || noted == std::vector{std::string()};
    if (version.empty()) {
      if (noted.size() == 1) version = noted.front();
    } else if (is_silent ? needs_note && component == Component::kPtxas
                         : noted != std::vector{version}) {
      fail("{0}: made by {1} {2}, but the toolchain {3} has {1} {4}", artifact.name(),
           to_string(component),
           is_silent ? "of a release that leaves no note" : join(noted, " and "), toolchain->name(),
           version);
    }
  }
  return fingerprint;
}

/// Null if no LLVM IR is among its stages.
const Artifact* llvm_ir_of(const Artifact& artifact, const Stages& stages) {
  if (artifact.stage == Stage::kLlvmIr) return &artifact;
  for (const Function* function : stages.selected_functions(artifact)) {
    if (const Function* earlier = stages.earlier(artifact, *function))
      return llvm_ir_of(stages.owner(*earlier), stages);
  }
  return nullptr;
}

/// Where units disagree on a version, it is not known.
std::vector<Tool> front_ends_in(const Artifact& artifact) {
  std::vector<std::string_view> producers;
  producers.reserve(artifact.tools.size());
  for (const Tool& tool : artifact.tools) producers.emplace_back(tool.name);
  for (const Function& function : artifact.functions) {
    if (function.debug.unit != nullptr)
      add_once<std::string_view>(producers, function.debug.unit->producer);
  }
  std::vector<Tool> tools;
  for (const std::string_view producer : producers) {
    const std::optional<Tool> tool = front_end_of(producer);
    if (!tool) continue;
    const auto same = std::ranges::find(tools, tool->name, &Tool::name);
    if (same == tools.end()) {
      tools.push_back(*tool);
    } else if (same->version != tool->version) {
      same->version.clear();
    }
  }
  return tools;
}

void take_stated(const Artifact& artifact, std::string_view tool, const std::string& stated,
                 std::string& version) {
  if (stated.empty()) return;
  if (!version.empty() && version != stated)
    fail("{}: made by {} {}, but --made-by says {}", artifact.name(), tool, version, stated);
  version = stated;
}

}  // namespace

Provenance provenance_of(const Artifact& artifact, const Stages& stages, const Toolchain* toolchain,
                         const Provenance& stated) {
  Provenance provenance;
  std::vector<Tool>& front_ends = provenance.front_ends;
  const Artifact* module = llvm_ir_of(artifact, stages);
  front_ends = front_ends_in(module != nullptr ? *module : artifact);
  for (const Tool& tool : stated.front_ends) {
    const auto named = std::ranges::find(front_ends, tool.name, &Tool::name);
    Tool& known = named != front_ends.end() ? *named : front_ends.emplace_back(tool);
    take_stated(artifact, tool.name, tool.version, known.version);
  }
  if (artifact.stage < Stage::kPtx) return provenance;
  const bool is_cubin = artifact.stage == Stage::kCubin;
  provenance.assembler = fingerprint_of(
      artifact, is_cubin ? stages.ptx_of(artifact) : std::vector<const Artifact*>(), toolchain);
  for (const Component component : kComponentsWithLinker) {
    std::string& version = provenance.assembler[component];
    const bool had_part =
        component < Component::kPtxas ||
        (is_cubin && (component == Component::kPtxas || artifact.is_linked || !version.empty()));
    if (had_part) {
      take_stated(artifact, to_string(component), stated.assembler[component], version);
    } else {
      version.clear();
    }
  }
  return provenance;
}

}  // namespace plumbline
