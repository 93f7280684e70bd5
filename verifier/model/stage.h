#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace plumbline {

/// In the order of compilation.
enum class Stage : uint8_t { kBytecode, kLlvmIr, kPtx, kCubin };

enum class Mode : uint8_t { kNone, kLine, kFull };

std::string_view to_string(Stage stage);
/// For a sentence: "LLVM IR", where to_string gives "llvm-ir".
std::string_view noun_of(Stage stage);
std::string_view to_string(Mode mode);
std::optional<Stage> parse_stage(std::string_view name);
std::optional<Mode> parse_mode(std::string_view name);

/// What code and its debug information are able to say. Rules ask this, and not the stage.
struct Capabilities {
  /// Each instruction is a Tile IR operation with a name.
  bool operations = false;
  /// Each instruction has its kind; otherwise only writes and traps are told apart.
  bool kinds = false;
  /// Instructions are runs of machine code, and their places are offsets.
  bool addresses = false;
  /// The place of an instruction is a line of the artifact's text.
  bool text_lines = false;
  /// There are functions besides kernels, and calls of them.
  bool calls = false;
  /// The next tool may inline a library's code for a call that no file defines.
  bool library_calls = false;
  /// An optimiser has run, so a location may be gone without fault.
  bool optimised = false;
  /// The code stands in the order in which the front end wrote it.
  bool order = false;

  /// It says which mode it is for. Otherwise the assembler's flags choose one.
  bool own_mode = false;
  bool columns = false;
  /// Line 0 stands for the unknown location.
  bool line_zero = false;
  /// A caller is named by its position alone, which may have several uses.
  bool callers_by_position = false;
  /// Source names and definition lines.
  bool definitions = false;
  /// The names of parameters.
  bool variables = false;
  /// A function's type is declared apart from its variables.
  bool function_types = false;
};

Capabilities capabilities(Stage stage, Mode mode);

}  // namespace plumbline
