#include "expand/signature.h"

#include <algorithm>
#include <cctype>

#include "support/text.h"

namespace plumbline::compiler {
namespace {

int64_t parse_extent(std::string_view text) {
  if (text == "?") return tileir::kDynamicExtent;
  const int32_t extent = number_in<int32_t>(text).value_or(0);
  if (extent <= 0) {
    fail("an extent is '?' or a positive integer, not '{}'", text);
  }
  return extent;
}

ArrayLayout parse_array(std::string_view text) {
  const size_t open = text.find('[');
  const size_t close = text.rfind(']');
  if (open == std::string_view::npos || close == std::string_view::npos || close < open) {
    fail("an array is written like f32[?,?]");
  }
  ArrayLayout layout{.element = dtype_named(trim(text.substr(0, open))), .index = dtype("i32")};
  if (layout.element == nullptr) {
    fail("there is no dtype '{}'; the dtypes are {}", text.substr(0, open),
         join(dtypes(), ", ", &DType::short_name));
  }
  for (const std::string_view extent : split_items(text.substr(open + 1, close - open - 1))) {
    layout.shape.push_back(parse_extent(extent));
  }
  const std::string_view suffix = trim(text.substr(close + 1));
  layout.is_aligned = suffix.starts_with(":aligned");
  layout.is_multicast = suffix.ends_with(":multicast");
  if (suffix != fmt::format("{}{}", layout.is_aligned ? ":aligned" : "",
                            layout.is_multicast ? ":multicast" : ""))
    fail("only ':aligned', and then ':multicast', may follow an array");
  return layout;
}

ArgumentType parse_argument(std::string_view text) {
  if (text.empty()) fail("an argument is empty");
  ArgumentType argument{.text = std::string(text)};
  const std::string_view head = trim(text.substr(0, text.find('[')));
  if (const std::optional<size_t> open = start_of_items(text)) {
    argument.items = parse_signature(text.substr(*open + 1, text.size() - *open - 2));
    const auto constants =
        std::ranges::count(argument.items, ArgumentType::Kind::kConstant, &ArgumentType::kind);
    if (constants == std::ssize(argument.items)) return argument;
    argument.kind = open == 0U ? ArgumentType::Kind::kTuple : ArgumentType::Kind::kInstance;
    if (open != 0U) argument.text.resize(*open);
  } else if (const DType* scalar = dtype_named(text)) {
    argument.kind = ArgumentType::Kind::kScalar;
    argument.layout.element = scalar;
  } else if (head == "list" && text.ends_with(']')) {
    argument.kind = ArgumentType::Kind::kArrayList;
    const std::string_view inner = text.substr(text.find('[') + 1);
    argument.layout = within(text, [&] { return parse_array(inner.substr(0, inner.size() - 1)); });
  } else if (dtype_named(head) != nullptr ||
             (contains(text, '?') && text.find_first_of("'\"") == std::string_view::npos)) {
    argument.kind = ArgumentType::Kind::kArray;
    argument.layout = within(text, [&] { return parse_array(text); });
  }
  return argument;
}

}  // namespace

const DType* dtype_named(std::string_view name) {
  const auto lower = [](char letter) { return std::tolower(static_cast<unsigned char>(letter)); };
  const auto found = std::ranges::find_if(dtypes(), [&](const DType& each) {
    return std::ranges::equal(tileir::type_info(each.kind).name, name, {}, lower, lower);
  });
  return found != dtypes().end() ? &*found : find_dtype(name);
}

std::vector<ArgumentType> parse_signature(std::string_view text) {
  std::vector<ArgumentType> arguments;
  for (const std::string_view item : split_items(text)) arguments.push_back(parse_argument(item));
  return arguments;
}

}  // namespace plumbline::compiler
