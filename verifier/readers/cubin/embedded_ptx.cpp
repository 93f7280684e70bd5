#include "readers/cubin/embedded_ptx.h"

#include <algorithm>
#include <array>
#include <utility>

#include "model/compare.h"
#include "ptx/effects.h"
#include "ptx/parser.h"
#include "ptx/table.h"
#include "readers/cubin/line_table.h"
#include "support/byte_search.h"
#include "support/error.h"
#include "support/flat_map.h"
#include "support/text.h"

namespace plumbline::cubin {
namespace {

constexpr std::string_view kPtxMapSection = ".nv_debug_line_sass";
/// A whole program's one text. Those of linked inputs have a number after it.
constexpr std::string_view kOnlyText = ".nv_debug_ptx_txt";
constexpr ptrdiff_t kRowsAhead = 8;

/// The embedded lines keep their comments, and end in NUL.
class TextLines {
 public:
  TextLines(std::string_view bytes, uint32_t index) : bytes_(bytes), index_(index) {
    // Most lines are empty, where a location was taken out.
    starts_.reserve(bytes.size() / 8);
    SearchFor<'\0'>(bytes).for_each(
        [&](size_t end) { starts_.push_back(static_cast<uint32_t>(end + 1)); });
    numbers_.resize(starts_.size() + 1, kNotFound);
  }

  uint32_t index() const { return index_; }

  /// Empty past either end.
  std::string_view lines(uint32_t first, size_t count) const {
    if (first == 0 || first > starts_.size()) return "";
    const size_t after = first - 1 + count;
    return {bytes_.begin() + starts_[first - 1],
            after < starts_.size() ? bytes_.begin() + starts_[after] - 1 : bytes_.end()};
  }

  /// ptxas reorders code, so the processor cannot foresee which line is next.
  void prefetch(uint32_t line) const {
    if (line - 1 < starts_.size()) __builtin_prefetch(bytes_.data() + starts_[line - 1]);
  }

  /// What `find` gives for a line, which is asked only once.
  template <typename Find>
  uint32_t number_of(uint32_t line, const Find& find) {
    if (line >= numbers_.size()) return 0;
    if (numbers_[line] == kNotFound) numbers_[line] = find();
    return numbers_[line];
  }

 private:
  static constexpr uint32_t kNotFound = UINT32_MAX;

  std::string_view bytes_;
  uint32_t index_;
  std::vector<uint32_t> starts_ = {0};
  std::vector<uint32_t> numbers_;
};

/// The first word after the guard, if it is plainly a mnemonic and decides the kind but for the
/// stack.
[[gnu::flatten]] std::string_view plain_mnemonic(std::string_view line) {
  const auto is_blank = [](char byte) { return byte == ' ' || byte == '\t'; };
  const auto* first = std::ranges::find_if_not(line, is_blank);
  if (first != line.end() && *first == '@')
    first = std::find_if_not(std::find_if(first, line.end(), is_blank), line.end(), is_blank);
  static constexpr auto kIsOfMnemonic = [] {
    std::array<bool, 256> table{};
    for (const char byte : std::string_view("abcdefghijklmnopqrstuvwxyz0123456789."))
      table[byte] = true;
    return table;
  }();
  const auto* last = std::find_if_not(
      first, line.end(), [](char byte) { return kIsOfMnemonic[static_cast<uint8_t>(byte)]; });
  const std::string_view word(first, last);
  return last != line.end() && is_blank(*last) && !word.starts_with("call") ? word : "";
}

/// Numbers the instructions that have a kind. A debug build has a line for every other
/// instruction, but few different mnemonics.
class Classifier {
 public:
  explicit Classifier(std::vector<EmbeddedPtx::Summary>& summaries) : summaries_(summaries) {}

  uint32_t number_of(const TextLines& text, uint32_t line_number) {
    const std::string_view line = text.lines(line_number, 1);
    if (const std::string_view mnemonic = plain_mnemonic(line); !mnemonic.empty()) {
      const uint32_t number = ptx::may_have_effect(mnemonic) ? number_of(mnemonic) : 0;
      return number != 0 && !ptx::addresses_stack(line) ? number : 0;
    }
    // Only a call may go on past its line.
    const bool is_open = line.find("call") != std::string_view::npos;
    const std::string_view lines = is_open ? text.lines(line_number, kLinesToCallee) : line;
    // With its semicolon, or the parser would throw at each declaration.
    return number_of(lines.substr(0, std::min(lines.find(';'), lines.size()) + 1));
  }

 private:
  static constexpr size_t kLinesToCallee = 8;

  uint32_t number_of(std::string_view text) {
    return by_text_.get(text, [&] { return read(text); });
  }

  uint32_t read(std::string_view text) {
    const ptx::Module fragment = ptx::parse_fragment(text);
    const ptx::Instruction* strongest = ptx::strongest_of(fragment.functions.front());
    if (strongest == nullptr) return 0;
    const auto [kind, is_generic, callee] = ptx::effect_of(*strongest);
    summaries_.push_back(
        {std::string(strongest->mnemonic->text), kind, is_generic, std::string(callee)});
    return static_cast<uint32_t>(summaries_.size() - 1);
  }

  std::vector<EmbeddedPtx::Summary>& summaries_;
  FlatMap<std::string_view, uint32_t> by_text_;
};

}  // namespace

bool has_units(const ElfImage& image) {
  return std::ranges::any_of(image.sections(), [](const ElfSection& section) {
    return section.name.starts_with(kOnlyText) && section.name != kOnlyText;
  });
}

EmbeddedPtx::EmbeddedPtx(const ElfImage& image, const SharedBytes::Owner& owner) {
  LocationPool pool;
  std::map<std::string_view, TextLines> texts;
  Classifier classifier(summaries_);
  const auto add = [&](uint64_t section, const LineSequence& sequence) {
    std::vector<Stretch>& stretches = stretches_[section];
    stretches.reserve(sequence.states.size());
    const SourcePath* file = nullptr;
    TextLines* text = nullptr;
    for (const LineState& state : sequence.states) {
      if (std::exchange(file, state.file) != state.file) {
        const std::string_view name = base_name(file->text);
        if (!texts.contains(name)) {
          texts_.emplace_back(SharedBytes(image.bytes_of(name), owner));
          texts.try_emplace(name, texts_.back().bytes.view(), texts_.size() - 1);
        }
        text = &texts.at(name);
      }
      const uint64_t next = &state != &sequence.states.back() ? (&state + 1)->offset : sequence.end;
      const auto end = static_cast<uint32_t>(std::min(next, sequence.end));
      if (state.offset >= end) continue;
      if (&sequence.states.back() - &state >= kRowsAhead) text->prefetch((&state)[kRowsAhead].line);
      const uint32_t number =
          text->number_of(state.line, [&] { return classifier.number_of(*text, state.line); });
      stretches.emplace_back() = {static_cast<uint32_t>(state.offset), end, text->index(),
                                  state.line, number};
    }
  };
  within(kPtxMapSection, [&] {
    for_each_sequence(image.bytes_of(kPtxMapSection), {}, pool, pool.path(kOnlyText), add);
  });
}

const EmbeddedPtx::Unit& EmbeddedPtx::unit(uint32_t text) const {
  return texts_[text].unit.get([&] {
    Unit parsed;
    try {
      parsed.module = ptx::parse_embedded(texts_[text].bytes.view());
    } catch (const Error&) {
      return parsed;  // Taking lines out may have broken it. Links say that they have no text.
    }
    for (size_t index = 0; index < parsed.module.functions.size(); ++index)
      parsed.functions.emplace(canonical_symbol(parsed.module.functions[index].symbol), index);
    return parsed;
  });
}

std::span<const EmbeddedPtx::Stretch> EmbeddedPtx::stretches(uint64_t section) const {
  const auto found = stretches_.find(section);
  if (found == stretches_.end()) return {};
  return found->second;
}

}  // namespace plumbline::cubin
