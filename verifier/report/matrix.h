#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/rule.h"
#include "toolchain/fingerprint.h"

/// What triage adds to a report.
namespace plumbline {

enum class CellState : uint8_t {
  kPass,
  kKnown,
  kFail,
  /// The assembler rejected the input, or crashed on it.
  kRefused,
  kNotRun,
};

std::string_view to_string(CellState state);

/// What became of the operations of one name, when each has its own line.
struct OperationFate {
  std::string op;
  /// The worst among them: "invented", "moved", "kept" or "gone".
  std::string fate;
  std::vector<uint32_t> lines_late;
};

struct MatrixRow {
  std::string input;
  std::string arch;
  Mode mode = Mode::kNone;
  /// A refusal is then a result, and no failure to check.
  bool is_probe = false;
};

struct MatrixToolchain {
  std::string name;
  Fingerprint fingerprint;
};

struct Cell {
  size_t row = 0;
  size_t toolchain = 0;
  CellState state = CellState::kNotRun;
  /// Why there is no cubin.
  std::string reason;
  /// The older bytecode version that the assembler was given, if any.
  std::string rewritten_to;
  /// The cubin, as an index into Report::artifacts.
  std::optional<size_t> artifact;
  /// The symptom of a refusal. Empty if findings in the input already say why.
  std::string symptom;
  std::optional<std::string> limitation;
  std::vector<OperationFate> operations;
};

/// What a change from one toolchain to another does.
struct Upgrade {
  /// Indices into Matrix::toolchains.
  size_t from = 0;
  size_t to = 0;
  /// The ids of causes. One may be fixed in some places, and new or unchanged in others.
  std::vector<std::string> fixed;
  std::vector<std::string> newly_broken;
  std::vector<std::string> unchanged;
};

struct Matrix {
  /// An id that is the same in all shards of one triage.
  std::string id;
  /// From 1.
  size_t shard = 1;
  size_t shards = 1;
  bool fails_on_warning = false;
  /// Oldest first.
  std::vector<MatrixToolchain> toolchains;
  std::vector<MatrixRow> rows;
  /// By row, then by toolchain. A shard has whole rows.
  std::vector<Cell> cells;
  std::optional<Upgrade> upgrade;

  /// Whether the cell leaves its input unchecked. A probe's refusal is a result.
  bool is_gap(const Cell& cell) const {
    return cell.state == CellState::kNotRun ||
           (cell.state == CellState::kRefused && !cell.symptom.empty() && !rows[cell.row].is_probe);
  }
};

constexpr std::string_view kFrontend = "frontend";
/// Stands for the rule in the cause of a refusal.
constexpr std::string_view kRefusal = "assembly-refused";

struct Blame {
  /// The components that the evidence leaves. One, if it is conclusive.
  std::vector<std::string> suspects;
  /// The component is foreign to its tileiras, which passes with its own.
  bool is_incompatible = false;
  std::vector<std::string> evidence;
};

struct Cause {
  /// The limitation, or else the symptom.
  std::string id;
  std::string symptom;
  std::optional<std::string> limitation;
  /// The first is the example's.
  std::vector<std::string> rules;
  Severity severity = Severity::kNote;
  /// Indices into Matrix::cells. None for a fault of the input itself.
  std::vector<size_t> cells;
  /// The cell that the blame is about, and a finding of it.
  std::optional<size_t> example_cell;
  std::optional<size_t> example_finding;
  /// Indices into Matrix::toolchains.
  std::optional<size_t> last_good;
  std::optional<size_t> first_bad;
  std::optional<size_t> first_fixed;
  Blame blame;

  bool is_unexplained_refusal() const { return !limitation && rules.front() == kRefusal; }
};

}  // namespace plumbline
