// Removes whole lines of the text, so what is left reads as its compiler wrote it.
#include <algorithm>
#include <set>
#include <vector>

#include "ptx/parser.h"
#include "support/error.h"
#include "support/files.h"
#include "support/parallel.h"
#include "support/text.h"
#include "triage/oracle.h"

namespace plumbline::triage {
namespace {

/// Lines that go together: the first and the last, from 1.
using Piece = std::pair<uint32_t, uint32_t>;
using Pieces = std::vector<Piece>;
using Lines = std::vector<std::string_view>;

Pieces functions_of(const ptx::Module& module, const Lines& /*lines*/) {
  Pieces pieces;
  for (const ptx::Function& function : module.functions)
    pieces.emplace_back(function.first_line, function.last_line);
  return pieces;
}

Pieces instructions_of(const ptx::Module& module, const Lines& /*lines*/) {
  Pieces pieces;
  for (const ptx::Function& function : module.functions) {
    for (const ptx::Instruction& one : function.instructions)
      pieces.emplace_back(one.text_line, one.last_line);
  }
  return pieces;
}

Pieces locs_of(const ptx::Module& module, const Lines& /*lines*/) {
  Pieces pieces;
  for (const ptx::Function& function : module.functions) {
    for (const ptx::Loc& loc : function.locs) {
      if (pieces.empty() || pieces.back().first != loc.text_line)
        pieces.emplace_back(loc.text_line, loc.text_line);
    }
  }
  return pieces;
}

/// The lines of instructions, of locations and of their files.
std::set<uint32_t> lines_in_use(const ptx::Module& module, const Lines& lines) {
  std::set<uint32_t> needed;
  for (const Pieces& pieces : {instructions_of(module, lines), locs_of(module, lines)}) {
    for (const auto& [first, last] : pieces) {
      for (uint32_t line = first; line <= last; ++line) needed.insert(line);
    }
  }
  std::set<uint32_t> named_files;
  for (const ptx::Function& function : module.functions) {
    for (const ptx::Loc& loc : function.locs)
      named_files.insert({loc.position.file, loc.inlined_at.value_or(loc.position).file});
  }
  for (const ptx::File& file : module.files) {
    if (module.targets_debug || named_files.contains(file.number)) needed.insert(file.text_line);
  }
  return needed;
}

/// Blank lines, comments, labels and declarations; an empty block; each name of `.debug_str`. Debug
/// sections of full mode stay, since a part of one means nothing.
Pieces remains_of(const ptx::Module& module, const Lines& lines) {
  const std::set<uint32_t> needed = lines_in_use(module, lines);
  Pieces pieces;
  bool is_in_section = false;
  for (uint32_t number = 1; number <= lines.size(); ++number) {
    const std::string_view line = trim(lines[number - 1]);
    is_in_section = is_in_section || line.starts_with(".section");
    const bool is_heading = line.starts_with(".version") || line.starts_with(".target") ||
                            line.starts_with(".address_size");
    if (needed.contains(number) || is_heading || (is_in_section && module.targets_debug)) continue;
    const bool goes_on = !pieces.empty() && pieces.back().second + 1 == number &&
                         ((is_in_section && line.starts_with(".b8")) ||
                          (line.starts_with('}') && trim(lines[number - 2]).starts_with('{')));
    if (goes_on) {
      pieces.back().second = number;
    } else {
      pieces.emplace_back(number, number);
    }
  }
  return pieces;
}

class PtxReducer {
 public:
  PtxReducer(const Oracle& oracle, Reduction& best) : oracle_(oracle), best_(best) {}

  void reduce() {
    best_.bytes = std::string(without_byte_order_mark(best_.bytes));
    best_.operations_before = instruction_count();
    for (size_t size = 0; size != best_.bytes.size();) {
      size = best_.bytes.size();
      for (const auto pieces_of : {functions_of, instructions_of, locs_of, remains_of}) {
        const std::string text = best_.bytes;
        lines_ = split_lines(text);
        is_removed_.assign(lines_.size() + 1, false);
        remove_most_of(pieces_of(ptx::parse_module(text), lines_));
      }
    }
    best_.operations_after = instruction_count();
  }

 private:
  size_t instruction_count() const {
    return instructions_of(ptx::parse_module(best_.bytes), {}).size();
  }

  static void mark(std::span<const Piece> pieces, std::vector<bool>& is_removed) {
    for (const auto& [first, last] : pieces) {
      for (size_t line = first; line <= last && line < is_removed.size(); ++line)
        is_removed[line] = true;
    }
  }

  std::string text_without(std::span<const Piece> pieces) const {
    std::vector<bool> is_removed = is_removed_;
    mark(pieces, is_removed);
    std::string text;
    for (size_t index = 0; index < lines_.size(); ++index) {
      if (!is_removed[index + 1]) text.append(lines_[index]).push_back('\n');
    }
    return text;
  }

  /// Runs of halving length, from the end. The first that may go does, whatever the threads.
  void remove_most_of(Pieces pieces) {
    for (size_t size = pieces.size(); size > 0; size = size > 1 ? (size + 1) / 2 : 0) {
      for (size_t end = pieces.size(); end > 0;) {
        std::vector<std::span<const Piece>> runs;
        for (; end > 0 && runs.size() < oracle_.threads(); end -= runs.back().size())
          runs.emplace_back(std::span(pieces).first(end).last(std::min(size, end)));
        const std::optional<size_t> taken = take_first(runs);
        if (!taken) continue;
        const std::span<const Piece> run = runs[*taken];
        end = run.data() - pieces.data();
        const auto first = pieces.begin() + static_cast<ptrdiff_t>(end);
        pieces.erase(first, first + std::ssize(run));
      }
    }
  }

  std::optional<size_t> take_first(const std::vector<std::span<const Piece>>& runs) {
    std::vector<std::optional<Outcome>> outcomes(runs.size());
    for_each_index(runs.size(), oracle_.threads(), [&](size_t index) {
      try {
        outcomes[index] = oracle_.outcome_of(text_without(runs[index]));
      } catch (const Error&) {
        return;  // What is left is no PTX.
      }
    });
    for (size_t index = 0; index < runs.size(); ++index) {
      std::optional<Outcome>& outcome = outcomes[index];
      if (!outcome) continue;
      best_.bytes = text_without(runs[index]);
      best_.outcome = std::move(*outcome);
      mark(runs[index], is_removed_);
      return index;
    }
    return std::nullopt;
  }

  const Oracle& oracle_;
  Reduction& best_;
  Lines lines_;
  /// By line, from 1.
  std::vector<bool> is_removed_;
};

}  // namespace

void reduce_ptx(const Oracle& oracle, Reduction& best) {
  PtxReducer(oracle, best).reduce();
}

}  // namespace plumbline::triage
