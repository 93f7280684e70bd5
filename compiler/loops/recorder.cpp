#include "loops/recorder.h"

#include <algorithm>

#include <fmt/core.h>

#include "loops/numbers.h"

namespace plumbline::compiler::loops {
namespace {

/// How many elements of a tile are recorded. The last of them is the tile's last.
constexpr size_t kElementsRecorded = 8;

/// "[1][3]" for an index that counts through the whole tile.
std::string subscripts_of(const Shape& shape, size_t index) {
  std::string text;
  for (auto extent = shape.rbegin(); extent != shape.rend(); index /= *extent++)
    text.insert(0, fmt::format("[{}]", index % *extent));
  return text;
}

}  // namespace

void Recorder::record(std::string expression, std::string_view encoding, const Expression& bits) {
  std::vector<RecordKey>& keys = out_.function().record_keys;
  out_.add({Action::kRecord, {number(kI64, keys.size()), bits}});
  keys.push_back({out_.location(), std::move(expression), encoding});
}

void Recorder::record_element(std::string expression, const DebugType& type, const Tile& tile,
                              const Expression& stored) {
  record(std::move(expression), type.encoding,
         type.encoding == "float"
             ? bitcast(convert(decoded(out_, *tile.format, stored), kF64), kI64)
             : convert(stored, kI64, type.encoding == "signed"));
}

void Recorder::record_tile(const std::string& expression, const DebugType& type, const Tile& tile) {
  // An address is another one in each run.
  if (type.is_pointer) return;
  const size_t count = std::min(tile.size(), kElementsRecorded);
  for (size_t place = 0; place < count; ++place) {
    const size_t index = place + 1 < count ? place : tile.size() - 1;
    record_element(expression + subscripts_of(tile.shape, index), type, tile,
                   tile[number(kI32, index)]);
  }
}

/// That tells whether the pointer is right.
void Recorder::record_first_element(const std::string& expression, const VariableType& array,
                                    std::span<const Tile> values) {
  const Tile& pointer = values.front();
  if (pointer.format->bits < 8) return;
  Expression has_one = number(kBool, 1);
  for (const Tile& extent : values.subspan(1, array.value_count() / 2))
    has_one = has_one & binary(Op::kLess, number(extent.variable->type, 0), extent.variable, true);
  out_.when(has_one, [&] {
    const Expression first = out_.variable(pointer.variable->type.pointee());
    out_.add({Action::kLoad, {first, pointer.variable}});
    record_element(expression + ".data[0]", debug_type_of(array.members.front().type), pointer,
                   first);
  });
}

void Recorder::record_variable(const std::string& expression, const VariableType& type,
                               std::span<const Tile>& values) {
  if (type.kind == VariableType::Kind::kStruct) {
    if (type.is_array) record_first_element(expression, type, values);
    for (const VariableType::Member& member : type.members)
      record_variable(expression + '.' + member.name, member.type, values);
    return;
  }
  const bool is_spread = type.kind == VariableType::Kind::kScalars;
  for (size_t index = 0; index < type.value_count(); ++index) {
    record_tile(is_spread ? fmt::format("{}[{}]", expression, index) : expression,
                debug_type_of(type), values.front());
    values = values.subspan(1);
  }
}

void Recorder::lower(const Step& step, Marker marker) {
  const Frame& frame = out_.location()->frame;
  // A breakpoint is at the first code of its line, so an unrolled loop stops in its first round
  // alone.
  if (marker == Marker::kStatement) out_.add({Action::kStop});
  if (marker != Marker::kValues || !lines_.emplace(frame.subprogram, frame.line).second) return;
  std::vector<RecordKey>& keys = out_.function().record_keys;
  out_.add({Action::kRecordStop, {number(kI64, keys.size()), number(kI64, kHitsRecorded)}});
  keys.push_back({out_.location()});
  const std::vector<Tile> tiles = step.operands();
  std::span<const Tile> values = tiles;
  for (const int64_t index : variables_of(step.operation))
    record_variable(variables_[index].name, variables_[index].type, values);
}

}  // namespace plumbline::compiler::loops
