#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace plumbline {

/// The memory that an address is in, with NVIDIA's numbers for DW_AT_address_class.
enum class AddressClass : uint8_t {
  kNone,
  kCode,
  kRegister,
  kSpecialRegister,
  kConstant,
  kGlobal,
  kLocal,
  kParameter,
  kShared,
  kSurface,
  kTexture,
  kSampler,
  kGeneric,
  kUnknown,
};

AddressClass address_class_numbered(uint64_t number);
std::string_view to_string(AddressClass address_class);
std::optional<AddressClass> parse_address_class(std::string_view name);

enum class Encoding : uint8_t {
  kOther,
  kBoolean,
  kComplex,
  kFloat,
  kSigned,
  kSignedChar,
  kUnsigned,
  kUnsignedChar,
  kUtf,
  /// An integer of LLVM IR or a register of PTX, which has no sign.
  kBits,
};

/// By its DW_ATE number.
Encoding encoding_numbered(uint64_t number);
std::string_view to_string(Encoding encoding);
std::optional<Encoding> parse_encoding(std::string_view name);
bool is_signed(Encoding encoding);
bool is_unsigned(Encoding encoding);

struct DebugType;

struct Member {
  enum class Role : uint8_t { kField, kBase, kDiscriminator, kVariant };

  std::string name;
  const DebugType* type = nullptr;
  /// From the start of the whole. Nothing for a virtual base.
  std::optional<uint64_t> bit_offset;
  /// 0 unless it is a bit-field.
  std::optional<uint64_t> bit_size;
  std::optional<Role> role;
  /// What the discriminator holds while this variant is in use. Nothing for the default one.
  std::optional<int64_t> discriminant;
  /// The size that LLVM IR states beside its type's; else 0.
  uint64_t stated_bits = 0;
  /// A bit-field has a byte offset too, which says something else.
  bool has_two_offsets = false;
};

std::string_view to_string(Member::Role role);
std::optional<Member::Role> parse_member_role(std::string_view name);

struct Enumerator {
  std::string name;
  int64_t value = 0;
};

/// A node of a graph that may have cycles. A null `const DebugType*` is void. The types of LLVM IR
/// and of registers have this form too, and so has what a manifest promises.
struct DebugType {
  enum class Kind : uint8_t {
    kBase,
    kPointer,
    kReference,
    kTypedef,
    /// The type's name says which, as `const`.
    kQualifier,
    kArray,
    kStruct,
    kUnion,
    kEnum,
    /// A function, a pointer to a member, and the like.
    kOther,
    /// What was referred to is no type.
    kBroken,
    /// A promise that does not say.
    kAny,
  };

  Kind kind = Kind::kOther;
  std::string name;
  /// In bytes; nothing if it is neither stated nor follows from the rest.
  std::optional<uint64_t> size;
  /// The encoding of a base type.
  std::optional<Encoding> encoding;
  /// The address class of a pointer or a reference.
  std::optional<AddressClass> address_class;
  /// What it points to, names, qualifies or is an array of.
  const DebugType* target = nullptr;
  /// The extents of an array, outermost first; 0 where one is left open.
  std::vector<uint64_t> counts;
  std::vector<Member> members;
  std::vector<Enumerator> enumerators;
  /// 0 unless it is stated.
  uint64_t stated_alignment = 0;
  /// A vector may be padded past its elements.
  bool is_vector = false;
  /// A promise. It says nothing of what it leaves out, and sees through typedefs and qualifiers.
  bool is_pattern = false;

  // TypeTable works these out.
  uint32_t index = 0;
  /// What a compiler would align it to. 1 for a packed struct.
  uint64_t alignment = 1;
  /// Where its data ends, less padding. 0 for an empty struct.
  uint64_t data_bits = 0;
  bool contains_itself = false;

  bool is_pointer() const { return kind == Kind::kPointer || kind == Kind::kReference; }
  bool is_alias() const { return kind == Kind::kTypedef || kind == Kind::kQualifier; }
  bool is_float() const { return encoding == Encoding::kFloat; }
};

std::string_view to_string(DebugType::Kind kind);
std::optional<DebugType::Kind> parse_type_kind(std::string_view name);

/// What a DWARF tag, by its name, makes of a type: its kind, and a qualifier's name.
void set_kind_by_tag(std::string_view tag, DebugType& type);

/// For a reader that has just added a discriminator, which may be among the fields as well.
void merge_discriminator(DebugType& type);

/// Without the typedefs and qualifiers around it.
const DebugType* stripped(const DebugType* type);
/// 0 if it is not known.
uint64_t size_of(const DebugType* type);
/// What a member takes up, less the padding at its end.
uint64_t data_bits_of(const Member& member);

/// Without typedefs, qualifiers and bounds: `float*`, `short[]`.
std::string plain_name(const DebugType* type);
/// With them: `const float*`, `short[2][3]`.
std::string full_name(const DebugType* type);

constexpr size_t kTypeDepthLimit = 2048;

/// Owns the types of an artifact or a manifest.
class TypeTable {
 public:
  DebugType& add(DebugType type = {});

  /// Works out the layouts of those added since the last call. Throws Error past the limit above.
  void complete();

  size_t size() const { return types_->size(); }

 private:
  enum class Progress : uint8_t { kWaiting, kStarted, kDone };

  void complete(const DebugType* type, size_t depth);
  void complete_members(DebugType& type, size_t depth);

  /// Shared, so that the copy of a manifest still points to its types.
  std::shared_ptr<std::deque<DebugType>> types_ = std::make_shared<std::deque<DebugType>>();
  std::vector<Progress> progress_;
};

}  // namespace plumbline
