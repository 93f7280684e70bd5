#include "model/stage.h"

#include <array>

#include "support/text.h"

namespace plumbline {
namespace {

constexpr std::array<std::string_view, 4> kStageNames = {"bytecode", "llvm-ir", "ptx", "cubin"};
constexpr std::array<std::string_view, 4> kStageNouns = {"bytecode", "LLVM IR", "PTX", "cubin"};
constexpr std::array<std::string_view, 3> kModeNames = {"none", "line", "full"};

/// By stage, in line mode.
constexpr auto kCapabilities = std::to_array<Capabilities>({
    {.operations = true, .kinds = true, .order = true, .columns = true, .definitions = true},
    {.kinds = true,
     .text_lines = true,
     .calls = true,
     .library_calls = true,
     .order = true,
     .own_mode = true,
     .columns = true,
     .line_zero = true,
     .definitions = true,
     .function_types = true},
    {.kinds = true,
     .text_lines = true,
     .calls = true,
     .optimised = true,
     .own_mode = true,
     .columns = true,
     .line_zero = true,
     .callers_by_position = true},
    {.addresses = true, .calls = true, .optimised = true, .own_mode = true, .line_zero = true},
});

}  // namespace

std::string_view to_string(Stage stage) {
  return kStageNames.at(static_cast<size_t>(stage));
}

std::string_view noun_of(Stage stage) {
  return kStageNouns.at(static_cast<size_t>(stage));
}

std::string_view to_string(Mode mode) {
  return kModeNames.at(static_cast<size_t>(mode));
}

std::optional<Stage> parse_stage(std::string_view name) {
  return enum_named<Stage>(kStageNames, name);
}

std::optional<Mode> parse_mode(std::string_view name) {
  return enum_named<Mode>(kModeNames, name);
}

Capabilities capabilities(Stage stage, Mode mode) {
  Capabilities can = kCapabilities.at(static_cast<size_t>(stage));
  if (mode == Mode::kFull) can.definitions = can.order = can.variables = true;
  return can;
}

}  // namespace plumbline
