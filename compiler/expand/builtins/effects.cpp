#include "expand/builtins/effects.h"

#include <algorithm>

#include "expand/operations/tiles.h"
#include "expand/rejection.h"
#include "expand/values/objects.h"
#include "expand/values/strings.h"
#include "support/text.h"

namespace plumbline::compiler::builtin {
namespace {

constexpr std::string_view kDigits = "0123456789";

/// Removes the characters of `allowed` from the front of `text`, at most `limit`, and gives them.
std::string_view take(std::string_view& text, std::string_view allowed, size_t limit = SIZE_MAX) {
  const std::string_view taken = text.substr(0, std::min(text.find_first_not_of(allowed), limit));
  text.remove_prefix(taken.size());
  return taken;
}

std::string_view conversions_for(const DType* type) {
  if (type->pointee != nullptr) reject("a pointer cannot be printed");
  return type->is_float() ? "feEFgGaA" : "diuoxX";
}

/// Width and precision.
std::string take_sizes(std::string_view& text) {
  std::string sizes(take(text, kDigits));
  if (!take(text, ".", 1).empty()) sizes += fmt::format(".{}", take(text, kDigits));
  return sizes;
}

/// From Python's format specification to printf's.
std::string printf_conversion(std::string_view specification, const DType* type) {
  std::string_view rest = specification;
  std::string conversion = take(rest, "<>", 1) == "<" ? "%-" : "%";
  const std::string_view sign = take(rest, "+- ", 1);
  conversion.append(sign == "-" ? "" : sign).append(take(rest, "#", 1)).append(take_sizes(rest));
  if (type->bits() == 64) conversion += type->is_float() ? "l" : "ll";
  std::string_view letter = take(rest, conversions_for(type), 1);
  if (!rest.empty()) reject("the format '{}' is not supported for {}", specification, type->text());
  if (letter.empty() || letter == "d")
    letter = type->is_integer() && !type->is_signed ? "u" : conversions_for(type).substr(0, 1);
  return conversion.append(letter);
}

void require_matching_format(std::string_view format, const Values& arguments) {
  size_t used = 0;
  for (size_t percent = 0; (percent = format.find('%')) != std::string_view::npos;) {
    format.remove_prefix(percent + 1);
    if (!take(format, "%", 1).empty()) continue;
    take(format, "0 #+-");
    take_sizes(format);
    take(format, "hl", 2);
    if (used == arguments.size())
      reject("the format needs more than {}", counted(used, "argument"));
    const DType* type = dtype_of(arguments[used++]);
    if (take(format, conversions_for(type), 1).empty()) {
      reject("conversion {} of the format does not suit {}", used, type->text());
    }
  }
  if (used < arguments.size())
    reject("the format takes {}, not {}", counted(used, "argument"), arguments.size());
}

Value insert_print(Builder& builder, const std::string& format, const Values& arguments) {
  ValueIds operands;
  for (const Value& argument : arguments) operands.push_back(to_tile(builder, argument).id);
  Draft draft("print_tko");
  draft.set("format", builder.tables().string(format)).set("args", std::move(operands));
  if (builder.version() >= tileir::kV13_2) return insert_access(builder, draft);
  builder.insert(draft);
  return {};
}

Value text_or(const Call& call, std::string_view parameter, std::string otherwise) {
  if (call.has(parameter) && !is_text(call[parameter])) call.expected(parameter, "a string");
  return call.has(parameter) ? call[parameter] : Value(std::move(otherwise));
}

}  // namespace

Value print(Call& call) {
  if (call.builder().frames().is_on_host()) return {};
  Values parts;
  for (const Value& argument : call["args"].get<Group>().items()) {
    if (!parts.empty()) parts.push_back(text_or(call, "sep", " "));
    parts.push_back(text_of(call.state(), argument, false));
  }
  parts.push_back(text_or(call, "end", "\n"));
  const Value line = concatenate(parts);

  std::string format;
  Values arguments;
  for (const Value& piece : line.is<Group>() ? line.get<Group>().items() : Values{line}) {
    if (const auto* text = piece.as<std::string>()) {
      format += join(split(*text, '%'), "%%");
    } else {
      const Value& tile = arguments.emplace_back(piece.get<Group>()[0]);
      format += printf_conversion(piece.get<Group>()[1].get<std::string>(), dtype_of(tile));
    }
  }
  return insert_print(call.builder(), format, arguments);
}

Value printf(Call& call) {
  const Values& arguments = call["args"].get<Group>().items();
  require_matching_format(call.text("format"), arguments);
  return insert_print(call.builder(), call.text("format"), arguments);
}

Value assert_at_run_time(Call& call) {
  if (!dtype_of(call.numeric("cond"))->is_bool()) call.expected("cond", "boolean");
  const tileir::StringId message =
      call.builder().tables().string(call.has("message") ? call.text("message") : "");
  call.builder().insert(Draft("assert", {call.tile("cond").id}).set("message", message));
  return {};
}

Value grid_coordinate(Call& call) {
  const int64_t axis = call.integer("axis");
  if (axis < 0 || axis > 2) call.expected("axis", "0, 1 or 2");
  ValueIds coordinates(3);
  std::ranges::generate(coordinates, [&] { return call.builder().new_tile(dtype("i32")).id; });
  call.builder().insert(Draft(call.name() == "bid" ? "get_tile_block_id" : "get_num_tile_blocks"),
                        coordinates);
  return Tile{coordinates[axis], dtype("i32")};
}

Value grid_dependency(Call& call) {
  Draft draft(call.name().ends_with("wait") ? "gdc_wait_tko" : "gdc_launch_dependents_tko");
  return insert_access(call.builder(), draft);
}

Value assume_divisible_by(Call& call) {
  Value scalar = call.indices("x", 1)[0];
  const int64_t divisor = call.integer("divisor");
  if (divisor < 1) call.expected("divisor", "positive");
  // Tile IR takes only a power of two, so the assumption is that of the divisor's largest.
  if (scalar.is<Tile>())
    return assume_divisible(call.builder(), scalar.get<Tile>(), divisor & -divisor);
  if (to_integer(call.scalar("x")) % divisor != 0)
    reject("{} is not divisible by {}", describe(scalar), divisor);
  return scalar;
}

}  // namespace plumbline::compiler::builtin
