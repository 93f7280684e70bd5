#include "readers/cubin/embedded_ptx.h"

#include <algorithm>
#include <array>

#include "readers/ptx/instruction.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline::cubin {
namespace {

constexpr std::string_view kMapSection = ".nv_debug_line_sass";
/// A whole program's one text. Those of linked inputs have a number after it.
constexpr std::string_view kOnlyText = ".nv_debug_ptx_txt";

/// Most lines do, and this tells without reading their operands.
bool only_computes(std::string_view line) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"mov.", "add.", "cvta.", "cvt.", "bra.", "setp.", "and.", "mul.", "mad.", "not.", "or.",
       "selp.", "shl.", "shr.", "sub.", "xor."});
  line.remove_prefix(
      std::ranges::find_if(line, [](char byte) { return byte != ' ' && byte != '\t'; }) -
      line.begin());
  return std::ranges::any_of(kNames, [&](std::string_view name) { return line.starts_with(name); });
}

}  // namespace

EmbeddedPtx::EmbeddedPtx(const ElfImage& image, LocationPool& pool)
    : image_(image), pool_(pool), table_(within(kMapSection, [&] {
        return read_line_table(image.bytes_of(kMapSection), pool, pool.path(kOnlyText));
      })) {}

std::string_view EmbeddedPtx::text_at(const LineState& state) {
  const auto [known, is_new] = lines_.try_emplace(state.file);
  std::vector<std::string_view>& lines = known->second;
  if (is_new) lines = split(image_.bytes_of(base_name(state.file->text)), '\0');
  if (state.line == 0 || state.line > lines.size()) return "";
  // Lines keep their comments and end in NUL, so only a call may be read past its first.
  const std::string_view line = lines[state.line - 1];
  const bool is_open = line.find("call") != std::string_view::npos;
  return is_open ? std::string_view(line.begin(), lines.back().end()) : line;
}

Site EmbeddedPtx::read(const LineState& state) {
  const std::string_view text = text_at(state);
  if (only_computes(text)) return {};
  const std::string_view statement = text.substr(0, find_either(text, ';', '"'));
  const ptx::Instruction instruction = ptx::summarise_assembly(statement);
  if (instruction.kind == SiteKind::kOther) return {};
  return {.op = *pool_.word(instruction.mnemonic),
          .callee = instruction.callee.empty() ? nullptr : pool_.word(instruction.callee),
          .is_generic = instruction.is_generic,
          .ptx_kind = instruction.kind};
}

void EmbeddedPtx::describe(const LineState* state, Site& instruction) {
  if (state == nullptr) return;
  if (state != last_state_) last_ = read(*state);
  last_state_ = state;
  if (last_.ptx_kind == SiteKind::kOther && instruction.kind == SiteKind::kOther) return;
  instruction.op = last_.op;
  instruction.callee = last_.callee;
  instruction.is_generic = last_.is_generic;
  instruction.ptx_kind = last_.ptx_kind;
  instruction.ptx_line = state->line;
}

}  // namespace plumbline::cubin
