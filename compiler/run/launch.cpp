#include "run/launch.h"

#include <algorithm>
#include <filesystem>
#include <optional>

#include "expand/signature.h"
#include "support/text.h"

namespace plumbline::compiler {
namespace {

using Kind = Word::Kind;

constexpr std::string_view kAligned = ":aligned";
constexpr std::string_view kMulticast = ":multicast";

uint64_t scalar_bits(const DType& type, std::string_view text) {
  if (type.is_bool() && (text == "True" || text == "False")) return text == "True" ? 1 : 0;
  std::optional<uint64_t> bits;
  if (type.is_float()) {
    if (const std::optional<double> value = number_in<double>(text))
      bits = tileir::encode_float(tileir::type_info(type.kind), *value);
  } else if (const std::optional<int64_t> value = number_in<int64_t>(text)) {
    if (*value >= type.lowest() && *value <= type.highest()) bits = *value;
  } else if (type.highest() > INT64_MAX) {
    bits = number_in<uint64_t>(text);
  }
  if (!bits) fail("'{}' is not a value of {}", text, type.name);
  return *bits;
}

bool names_array(std::string_view text) {
  return text.ends_with(".npy") || ((text.ends_with(kAligned) || text.ends_with(kMulticast)) &&
                                    text.find(".npy:") != std::string_view::npos);
}

class LaunchReader {
 public:
  explicit LaunchReader(Launch& launch) : launch_(launch) {}

  /// Gives their signature.
  std::string read_all(std::string_view arguments) {
    return join(split_items(arguments), "",
                [&](std::string_view argument) { return read(argument) + ", "; });
  }

 private:
  std::string read(std::string_view argument) {
    const std::optional<size_t> open = start_of_items(argument);
    const std::string_view inner =
        argument.size() >= 2
            ? argument.substr(open.value_or(0) + 1, argument.size() - open.value_or(0) - 2)
            : "";
    if (open && (*open > 0 || contains(inner, ',')))
      return fmt::format("{}({})", argument.substr(0, *open), read_all(inner));
    if (argument.starts_with('[') && argument.ends_with(']') &&
        inner.find(".npy") != std::string_view::npos)
      return read_list(argument, inner);
    if (names_array(argument)) return read_array(argument, launch_.words);
    const size_t equals = argument.find('=');
    if (const DType* type = dtype_named(trim(argument.substr(0, equals)))) {
      if (equals == std::string_view::npos) fail("a scalar needs its value, as in {}=1", argument);
      launch_.words.push_back({Kind::kScalar, scalar_bits(*type, trim(argument.substr(equals + 1))),
                               type, std::string(argument)});
      return std::string(type->short_name);
    }
    if (parse_signature(argument).at(0).kind != ArgumentType::Kind::kConstant)
      fail("give a .npy file in the place of {}", argument);
    return std::string(argument);
  }

  std::string read_list(std::string_view argument, std::string_view items) {
    std::vector<Word> words;
    std::vector<std::string> types;
    for (const std::string_view item : split_items(items)) add_once(types, read_array(item, words));
    if (types.size() > 1) fail("the arrays of {} differ in dtype or rank", argument);
    launch_.words.push_back(
        {Kind::kList, launch_.lists.size(), dtype("i64"), std::string(argument)});
    launch_.words.push_back(
        {Kind::kExtent, split_items(items).size(), nullptr, std::string(argument)});
    launch_.lists.push_back(std::move(words));
    return "list[" + types.front() + "]";
  }

  std::string read_array(std::string_view argument, std::vector<Word>& words) {
    std::string_view path = argument;
    if (path.ends_with(kMulticast)) path.remove_suffix(kMulticast.size());
    const bool is_aligned = path.ends_with(kAligned);
    if (is_aligned) path.remove_suffix(kAligned.size());
    const std::string_view suffix = argument.substr(path.size());
    const DType* type =
        contains(path, '=') ? dtype_named(trim(path.substr(0, path.find('=')))) : nullptr;
    if (type != nullptr) path = trim(path.substr(path.find('=') + 1));
    const size_t index = array_at(std::string(path));
    const NpyArray& array = launch_.arrays[index];
    if (type == nullptr) type = find_dtype(array.element);
    if (type == nullptr) fail("{0}: NumPy does not say its dtype; give one, as in bf16={0}", path);
    const bool is_packed = type->bits() == 4 && array.element_size == 1;
    if (!is_packed && type->bits() != 8 * array.element_size)
      fail("{}: its elements are not the size of {}", path, type->name);
    std::vector<int64_t> shape = array.shape;
    std::vector<int64_t> strides = array.strides;
    if (is_packed) {
      if (strides.empty() || strides.back() != 1)
        fail("{}: the bytes of {} must be neighbours along the last axis", path, type->name);
      shape.back() *= 2;
      for (size_t axis = 0; axis + 1 < strides.size(); ++axis) strides[axis] *= 2;
    }
    if (is_aligned) require_aligned(array);

    words.push_back({Kind::kArray, index, type, std::string(argument)});
    for (const std::vector<int64_t>* extents : {&shape, &strides}) {
      for (const int64_t extent : *extents)
        words.push_back(
            {Kind::kExtent, static_cast<uint64_t>(extent), nullptr, std::string(argument)});
    }
    return fmt::format("{}[{}]{}", type->short_name,
                       join(array.shape, ",", [](int64_t /*extent*/) { return "?"; }), suffix);
  }

  static void require_aligned(const NpyArray& array) {
    for (size_t axis = 0; axis < array.shape.size(); ++axis) {
      const bool is_last = axis + 1 == array.shape.size();
      if (is_last ? array.strides[axis] != 1 : array.strides[axis] * array.element_size % 16 != 0)
        fail("{}: its rows are not aligned to 16 bytes", array.path);
    }
  }

  size_t array_at(const std::string& path) {
    for (size_t index = 0; index < launch_.arrays.size(); ++index) {
      std::error_code is_absent;
      if (std::filesystem::equivalent(launch_.arrays[index].path, path, is_absent)) return index;
    }
    launch_.arrays.push_back(read_npy(path));
    return launch_.arrays.size() - 1;
  }

  Launch& launch_;
};

/// An extent may be of either width, and an annotation may widen an i32.
bool fits(const Word& word, const tileir::Module& module, const tileir::Type& parameter) {
  using tileir::TypeKind;
  if (word.kind == Kind::kArray || word.kind == Kind::kList)
    return parameter.kind == TypeKind::kPointer &&
           module.types[parameter.element].kind == word.dtype->kind;
  if (word.kind == Kind::kExtent)
    return parameter.kind == TypeKind::kI64 ||
           (parameter.kind == TypeKind::kI32 && word.value <= INT32_MAX);
  return parameter.kind == word.dtype->kind ||
         (parameter.kind == TypeKind::kI64 && word.dtype == dtype("i32"));
}

}  // namespace

Launch read_launch(std::string_view grid, std::string_view arguments) {
  Launch launch;
  const std::vector<std::string_view> extents = split(grid, ',');
  for (size_t axis = 0; axis < extents.size(); ++axis) {
    const int32_t extent = number_in<int32_t>(trim(extents[axis])).value_or(0);
    if (extent <= 0 || axis >= launch.grid.size())
      fail("--grid takes one to three positive numbers, not '{}'", grid);
    launch.grid.at(axis) = extent;
  }
  launch.signature = within("--args", [&] { return LaunchReader(launch).read_all(arguments); });
  return launch;
}

void require_fitting(const Launch& launch, const tileir::Module& module,
                     const tileir::Function& kernel) {
  const std::vector<tileir::ValueId>& parameters = kernel.body.arguments;
  for (size_t index = 0; index < std::min(parameters.size(), launch.words.size()); ++index) {
    const tileir::Type& type =
        module.types[module.types[kernel.value_types[parameters[index]]].element];
    if (fits(launch.words[index], module, type)) continue;
    const bool is_pointer = type.kind == tileir::TypeKind::kPointer;
    fail("--args: {} does not fit the kernel's parameter {}, which is {}{}",
         launch.words[index].argument, index + 1, is_pointer ? "a pointer to " : "",
         tileir::type_info(is_pointer ? module.types[type.element].kind : type.kind).name);
  }
  if (parameters.size() != launch.words.size()) {
    fail("--args: the kernel has {}, and these make {}: an array makes one, and two for each axis",
         counted(parameters.size(), "parameter"), launch.words.size());
  }
}

}  // namespace plumbline::compiler
