#include "step/arguments.h"

#include <algorithm>
#include <cstring>

#include "readers/ptx/ptx_code.h"
#include "step/expression.h"
#include "support/output.h"
#include "support/text.h"

namespace plumbline::step {
namespace {

using interpreter::Type;

constexpr std::string_view kAlignedSuffix = ":aligned";

/// Such as "i32", "bf16" or "bool", or in full as NumPy has it.
std::optional<Type> scalar_type_named(std::string_view name) {
  if (name == "bool") return Type{Type::Kind::kUnsigned, 8};
  std::string word(name);
  for (const auto& [full, brief] :
       {std::pair("bfloat", "bf"), {"float", "f"}, {"uint", "u"}, {"int", "i"}}) {
    if (name.starts_with(full)) word = replace_all(word, full, brief);
  }
  if (word.starts_with('s')) return std::nullopt;
  if (word.starts_with('i')) word.front() = 's';
  const std::optional<Type> type = interpreter::type_named(word);
  return type && type->kind != Type::Kind::kBits && type->lanes == 1 && type->bits > 1
             ? type
             : std::nullopt;
}

uint64_t bits_of_scalar(std::string_view name, Type type, std::string_view text) {
  if (name == "bool" && (text == "True" || text == "true")) return 1;
  if (name == "bool" && (text == "False" || text == "false")) return 0;
  std::optional<uint64_t> bits;
  if (type.is_float()) {
    if (const std::optional<double> value = number_in<double>(text))
      bits = interpreter::float_bits(type, *value);
  } else {
    bits = type.is_signed() ? std::optional<uint64_t>(number_in<int64_t>(text))
                            : number_in<uint64_t>(text);
  }
  if (!bits || type.extend(*bits) != *bits || (name == "bool" && *bits > 1))
    fail("'{}' is not a value of {}", text, name);
  return *bits;
}

/// Empty unless the argument is one array.
std::string_view path_in(std::string_view argument) {
  if (argument.ends_with(kAlignedSuffix)) argument.remove_suffix(kAlignedSuffix.size());
  const size_t equals = argument.find('=');
  if (equals != std::string_view::npos && is_identifier(trim(argument.substr(0, equals))))
    argument = trim(argument.substr(equals + 1));
  return argument.ends_with(".npy") ? argument : "";
}

/// A struct or a dataclass may have its name before its bracket.
bool is_bracketed(std::string_view argument) {
  return start_of_items(argument) || (argument.starts_with('[') && argument.ends_with(']'));
}

std::string_view inside(std::string_view argument) {
  argument.remove_prefix(start_of_items(argument).value_or(0));
  return argument.substr(1, argument.size() - 2);
}

std::vector<std::string_view> items_inside(std::string_view argument) {
  return split_items(inside(argument));
}

}  // namespace

interpreter::Extents read_extents(std::string_view option, std::string_view text) {
  interpreter::Extents extents = {1, 1, 1};
  const std::vector<std::string_view> parts = split(text, ',');
  for (size_t axis = 0; axis < parts.size(); ++axis) {
    const int32_t extent = number_in<int32_t>(trim(parts[axis])).value_or(0);
    if (extent <= 0 || axis >= extents.size())
      fail("{} takes one to three positive numbers, not '{}'", option, text);
    extents.at(axis) = extent;
  }
  return extents;
}

std::vector<std::string> array_paths(std::string_view arguments) {
  std::vector<std::string> paths;
  for (const std::string_view argument : split_items(arguments)) {
    if (!path_in(argument).empty()) paths.emplace_back(path_in(argument));
    if (!is_bracketed(argument)) continue;
    std::ranges::move(array_paths(inside(argument)), std::back_inserter(paths));
  }
  return paths;
}

Arguments::Arguments(std::string_view text, const Function& kernel, interpreter::Memory& memory)
    : memory_(memory) {
  if (kernel.debug.unit->producer == "clang (Numba)") convention_ = Convention::kNumba;
  if (kernel.debug.unit->producer == "plumbc") convention_ = Convention::kTile;
  std::vector<Word> words;
  for (const std::string_view argument : split_items(text)) read(argument, words);
  const ptx::Function& code = code_as<PtxCode>(kernel)->function();
  const std::vector<uint64_t> offsets = interpreter::parameter_offsets(code);
  if (offsets.back() > kMebibyte) fail("the kernel's parameters have more than the limit of 1 MiB");
  parameters_.resize(offsets.back());
  std::span<const Word> rest = words;
  for (size_t index = 0; index < code.parameters.size(); ++index) {
    within(fmt::format("parameter {} of {} in the PTX", index + 1, code.parameters.size()),
           [&] { fill(code.parameters[index], offsets[index], rest); });
  }
  if (!rest.empty()) fail("the kernel has no parameter left for {}", rest.front().argument);
}

void Arguments::fill(const ptx::Declaration& parameter, uint64_t offset,
                     std::span<const Word>& words) {
  const bool is_struct = !parameter.dimensions.empty();
  const uint64_t size = parameter.size();
  if (words.empty()) fail("no argument is left for it");
  const std::string_view argument = words.front().argument;
  // The words of one argument fill a struct, as C lays them out.
  for (uint64_t end = 0;
       !words.empty() &&
       (end == 0 || (is_struct && end < size && words.front().argument.data() == argument.data()));
       words = words.subspan(1)) {
    const Word& word = words.front();
    const uint64_t width = word.size != 0 ? word.size : std::clamp<uint64_t>(size, 4, 8);
    const bool is_other_kind = !is_struct && !parameter.type.starts_with(".b") &&
                               word.is_float != parameter.type.starts_with(".f") && width > 2;
    const uint64_t start = interpreter::aligned_up(end, width);
    end = start + width;
    if ((is_struct ? end > size : end != size) || is_other_kind ||
        (word.size == 0 && width == 4 && word.bits > INT32_MAX))
      fail("{} does not fit it, which is {} of {}", argument,
           is_struct ? "a struct" : "a " + std::string(parameter.type), counted(size, "byte"));
    std::memcpy(&parameters_[offset + start], &word.bits, width);
  }
}

void Arguments::read(std::string_view argument, std::vector<Word>& words) {
  const size_t first = words.size();
  const size_t equals = argument.find('=');
  const std::string_view name = trim(argument.substr(0, equals));
  if (!path_in(argument).empty()) {
    read_array(argument, words);
  } else if (argument.starts_with('[') && convention_ == Convention::kTile &&
             !array_paths(argument).empty()) {
    std::vector<Word> listed;
    for (const std::string_view item : items_inside(argument)) read(item, listed);
    std::string table;
    for (const Word& word : listed)
      table.append(reinterpret_cast<const char*>(&word.bits), sizeof word.bits);
    interpreter::Region& region = memory_.add_global(std::string(argument), table.size());
    region.assign(table);
    words.insert(words.end(), {{region.base, 8}, {items_inside(argument).size()}});
  } else if (is_bracketed(argument)) {
    for (const std::string_view item : items_inside(argument)) read(item, words);
  } else if (const std::optional<Type> type = scalar_type_named(name)) {
    if (equals == std::string_view::npos) fail("a scalar needs its value, as in {}=1", argument);
    words.push_back({bits_of_scalar(name, *type, trim(argument.substr(equals + 1))), type->size(),
                     type->is_float()});
  } else if (convention_ != Convention::kTile || equals != std::string_view::npos) {
    // plumbc has compiled its constants in.
    fail("'{}' is neither a .npy file nor a scalar with its type, such as i32=5", argument);
  }
  for (Word& word : std::span(words).subspan(first)) word.argument = argument;
}

const Arguments::Array& Arguments::array_at(const std::string& path) {
  for (const Array& array : arrays_) {
    if (is_among(path, {&array.file.path, 1})) return array;
  }
  NpyArray file = read_npy(path);
  interpreter::Region& region = memory_.add_global(path, file.data.size());
  region.assign(file.data);
  return arrays_.emplace_back(Array{std::move(file), &region});
}

void Arguments::read_array(std::string_view argument, std::vector<Word>& words) {
  const auto& [file, region] = array_at(std::string(path_in(argument)));
  const bool is_of_numba = convention_ == Convention::kNumba;
  // Numba's array starts with an owner and a parent, which no kernel uses, a count and an item
  // size.
  if (is_of_numba)
    words.insert(
        words.end(),
        {{0, 8}, {0, 8}, {file.data.size() / file.element_size, 8}, {file.element_size, 8}});
  words.push_back({region->base, 8});
  if (convention_ == Convention::kPointer) return;
  for (const int64_t extent : file.shape) words.push_back({static_cast<uint64_t>(extent)});
  for (const int64_t stride : file.strides)
    words.push_back({stride * (is_of_numba ? file.element_size : 1)});
}

void Arguments::write_arrays() const {
  for (const auto& [file, region] : arrays_) {
    if (region->bytes != file.data) replace_file(file.path, file.header + region->bytes);
  }
}

}  // namespace plumbline::step
