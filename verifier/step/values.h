#pragma once

#include <optional>
#include <string>
#include <vector>

#include "step/debuggee.h"
#include "step/expression.h"

/// Finds values as cuda-gdb does.
namespace plumbline::step {

enum class Presence : uint8_t {
  kPresent,
  kNoSuchName,
  kOptimisedOut,
  kUnwritten,
  /// The debugger would give an error.
  kUnreadable,
  /// The value's location or its type is not followed here.
  kNotUnderstood,
};

/// An object of some type, and where it is.
struct Value {
  Presence presence = Presence::kPresent;
  /// Why it is not present.
  std::string obstacle;
  /// Without typedefs, qualifiers and references. Of a variant part, the variant in use.
  const DebugType* type = nullptr;
  /// How many of an array's dimensions have been indexed.
  size_t dimension = 0;

  /// Set if it is in a register, or is a constant. Else it is at the address.
  std::optional<interpreter::Cell> held;
  ptx::Space space = ptx::Space::kGeneric;
  uint64_t address = 0;
  /// From there. The size is 0 unless it is a bit-field.
  uint64_t bit_offset = 0;
  uint64_t bit_size = 0;

  /// How it was reached, as in Discrepancy.
  const Variable* variable = nullptr;
  const Location* location = nullptr;
  std::vector<std::pair<const DebugType*, const Member*>> path;

  bool is_present() const { return presence == Presence::kPresent; }
  bool is_scalar() const;
};

/// What the debugger prints of a value that is no struct or array.
struct Scalar {
  Presence presence = Presence::kPresent;
  /// Or else the obstacle.
  std::string text;
  uint64_t bits = 0;
  long double number = 0;
  /// Set for a float.
  std::optional<interpreter::Type> format;
};

/// One frame of a thread that stands still.
class FrameView {
 public:
  FrameView(interpreter::Thread& thread, const SourceFrame& frame)
      : thread_(thread), frame_(frame) {}

  /// The variables that no other hides, in the order of their descriptions.
  std::vector<const Variable*> variables() const;

  Value evaluate(const Expression& expression) const;
  Value value_of(const Variable& variable) const;
  /// As if this entry of its list were in force.
  Value value_in(const Variable& variable, const Location& location) const;
  Value member_of(Value whole, const Member& member) const;
  /// An element of an array, or of what a pointer points to.
  Value element_of(Value whole, int64_t index) const;
  Scalar read(const Value& value) const;

  /// With `location` in the place of the one in force for its variable. A bare number there counts
  /// as a value.
  FrameView assuming(const Variable& variable, const Location& location) const;

  const SourceFrame& frame() const { return frame_; }
  /// The region is null unless the value is in memory that exists.
  interpreter::Thread::Place place_of(const Value& value) const;

 private:
  Value named(std::string_view name) const;
  Value member_named(Value whole, std::string_view name) const;
  /// Follows references and variant parts.
  Value settled(Value value, const DebugType* type) const;
  Value target_of(Value pointer) const;
  void locate(const Storage& storage, Value& value) const;
  void load_register(const Storage& storage, Value& value) const;
  std::string pointer_text(const Value& pointer, uint64_t address) const;

  interpreter::Thread& thread_;
  SourceFrame frame_;
  const Variable* assumed_variable_ = nullptr;
  const Location* assumed_location_ = nullptr;
};

/// A base class, or a member without a name: its members count as those of the whole.
bool is_transparent(const Member& member);

}  // namespace plumbline::step
