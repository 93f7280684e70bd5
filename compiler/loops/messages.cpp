// Prints and asserts.
#include <algorithm>
#include <array>
#include <utility>

#include "loops/numbers.h"
#include "loops/step.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline::compiler::loops {
namespace {

/// One `%` of a format. It is written anew for the operand, so no format can make printf misread.
struct Conversion {
  /// Flags, width and precision.
  std::string_view options;
  /// Zero where the format leaves it to the operand's type.
  char letter = 0;
};

/// `format` is what follows the `%`.
Conversion take_conversion(std::string_view& format) {
  const size_t options = std::min(format.find_first_not_of("-+ #0123456789."), format.size());
  const size_t letter = format.find_first_not_of("hlLjzt", options);
  if (letter == std::string_view::npos ||
      !contains(std::string_view("diouxXpeEfFgGaA"), format[letter]))
    return {};
  const Conversion conversion{format.substr(0, options), format[letter]};
  format.remove_prefix(letter + 1);
  return conversion;
}

void print_text(Writer& out, const std::string& format) {
  if (!format.empty()) out.add({Action::kPrint, {}, format});
}

void print_element(Writer& out, const Tile& tile, const Expression& stored, Conversion conversion) {
  const auto is_one_of = [&](std::string_view letters) {
    return conversion.letter != 0 && contains(letters, conversion.letter);
  };
  if (stored->type.is_pointer) return out.add({Action::kPrint, {bitcast(stored, kI64)}, "%#llx"});
  if (tile.format->exponent_bits > 0) {
    return out.add({Action::kPrint,
                    {convert(decoded(out, *tile.format, stored), kF64)},
                    fmt::format("%{}{}", conversion.options,
                                is_one_of("eEfFgGaA") ? conversion.letter : 'f')});
  }
  const bool is_unsigned = is_one_of("ouxX");
  out.add({Action::kPrint,
           {convert(stored, kI64, !is_unsigned && stored->type != kBool)},
           fmt::format("%{}ll{}", conversion.options, is_unsigned ? conversion.letter : 'd')});
}

/// As nested lists.
void print_tile(Writer& out, const Tile& tile, Conversion conversion, const Expressions& at = {}) {
  if (at.size() == tile.shape.size()) return print_element(out, tile, tile.at(at), conversion);
  print_text(out, "[");
  out.repeat(tile.shape[at.size()], [&](const Expression& index) {
    out.when(with(Op::kNotEqual, index, 0), [&] { print_text(out, ", "); });
    Expressions inner = at;
    inner.push_back(index);
    print_tile(out, tile, conversion, inner);
  });
  print_text(out, "]");
}

void print(const Step& step) {
  const std::vector<Tile> arguments = step.values.tiles_of(step.ids("args"));
  std::string_view format = step.text("format");
  std::string text;
  size_t next = 0;
  while (!format.empty()) {
    const size_t length = format.starts_with("%%") ? 2 : 1;
    const std::string_view piece = format.substr(0, length);
    format.remove_prefix(length);
    if (piece != "%") {
      text += piece;
      continue;
    }
    if (next == arguments.size()) fail("its format has more places than it has arguments");
    print_text(step.out, std::exchange(text, ""));
    print_tile(step.out, arguments[next++], take_conversion(format));
  }
  print_text(step.out, text);
}

std::string as_format(std::string_view text) {
  return replace_all(printable(text), "%", "%%");
}

void check(const Step& step) {
  Writer& out = step.out;
  const Tile& condition = step.operand("condition");
  const std::string& message = step.text("message");
  std::string format = fmt::format("assertion failed in block (%lld, %lld, %lld){}{}{}\n",
                                   condition.size() > 1 ? ", element %lld" : "",
                                   message.empty() ? "" : ": ", as_format(message));
  for (const Chain* link = out.location(); link != nullptr; link = link->caller) {
    const Frame& frame = link->frame;
    format += as_format(fmt::format("  {} {} {}:{}:{}", link == out.location() ? "at  " : "from",
                                    frame.subprogram->name, frame.file->text, frame.line,
                                    frame.column.value_or(0))) +
              '\n';
  }
  out.repeat(condition.size(), [&](const Expression& index) {
    Expressions arguments;
    for (uint64_t axis = 0; axis < 3; ++axis)
      arguments.push_back(convert(of_grid(Op::kBlockIndex, axis), kI64));
    if (condition.size() > 1) arguments.push_back(convert(index, kI64));
    out.when(!condition[index], [&] { out.add({Action::kFail, arguments, format}); });
  });
}

constexpr auto kMessageLowerings =
    std::to_array<Lowering>({{"assert", check}, {"print_tko", print}});

}  // namespace

std::span<const Lowering> message_lowerings() {
  return kMessageLowerings;
}

}  // namespace plumbline::compiler::loops
