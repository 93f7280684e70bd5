#include "toolchain/provenance.h"

#include <algorithm>
#include <array>
#include <utility>

#include "support/banner.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr auto kLastStages = std::to_array<std::pair<std::string_view, Stage>>({
    {"cuda-tile", Stage::kBytecode},
    {"numba-cuda", Stage::kLlvmIr},
    {"clang", Stage::kPtx},
    {"rustc", Stage::kPtx},
    {"triton", Stage::kPtx},
    {"tileiras", Stage::kPtx},
    {"libnvvm", Stage::kPtx},
    {"ptxas", Stage::kCubin},
    {"nvlink", Stage::kCubin},
});

Maker maker_of(std::string_view name, const std::string& version) {
  Maker maker{std::string(name), version};
  for (const auto& [known, stage] : kLastStages) {
    if (known == name) maker.stage = stage;
  }
  return maker;
}

}  // namespace

std::string Provenance::version_of(std::string_view tool) const {
  if (const std::optional<Component> component = parse_component(tool))
    return assembler[*component];
  const auto found = std::ranges::find(front_ends, tool, &Tool::name);
  return found != front_ends.end() ? found->version : "";
}

std::vector<Maker> Provenance::makers() const {
  std::vector<Maker> all;
  all.reserve(front_ends.size() + kComponentsWithLinker.size());
  for (const Tool& tool : front_ends) all.push_back(maker_of(tool.name, tool.version));
  for (const Component component : kComponentsWithLinker) {
    if (!assembler[component].empty())
      all.push_back(maker_of(to_string(component), assembler[component]));
  }
  return all;
}

bool is_tool_name(std::string_view text) {
  return !text.empty() &&
         text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string_view::npos;
}

bool is_release_of(std::string_view tool, std::string_view version) {
  if (parse_component(tool)) return is_exact_version(version);
  return std::ranges::all_of(split(version, '.'),
                             [](std::string_view digits) {
                               return !digits.empty() && digits.find_first_not_of("0123456789") ==
                                                             std::string_view::npos;
                             }) &&
         !version.empty();
}

Provenance stated_provenance(std::span<const std::string> values) {
  Provenance stated;
  for (const std::string& value : values) {
    const size_t mark = value.find('=');
    const Tool tool{value.substr(0, mark), mark != std::string::npos ? value.substr(mark + 1) : ""};
    if (!is_tool_name(tool.name) || tool.version.empty()) {
      fail("--made-by: \"{}\" is not a name in lower case and a version, as in triton=3.9.0",
           value);
    }
    const std::string known = stated.version_of(tool.name);
    if (!known.empty() && known != tool.version)
      fail("--made-by: {} is given as {} and as {}", tool.name, known, tool.version);
    if (const std::optional<Component> component = parse_component(tool.name)) {
      stated.assembler[*component] = tool.version;
    } else {
      add_once(stated.front_ends, tool);
    }
  }
  return stated;
}

std::optional<Tool> front_end_of(std::string_view producer) {
  if (producer == "triton") return Tool{"triton"};
  if (producer == "clang (Numba)") return Tool{"numba-cuda"};
  // rustc calls itself clang too.
  for (const std::string name : {"rustc", "clang"}) {
    const std::string lead = name + " version ";
    const size_t at = producer.find(lead);
    if (at == std::string_view::npos) continue;
    const std::string_view rest = producer.substr(at + lead.size());
    return Tool{name, std::string(rest.substr(0, rest.find_first_of(" )")))};
  }
  return std::nullopt;
}

}  // namespace plumbline
