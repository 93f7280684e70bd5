#include <array>
#include <optional>

#include "source/extents.h"
#include "source/tokens.h"
#include "support/byte_search.h"
#include "support/text.h"

/// A heading is the text between a `{` and the statement or brace before it.
namespace plumbline {
namespace {

/// Words that take parentheses in a heading, and name no function.
constexpr auto kCppAttributes = std::to_array<std::string_view>(
    {"__launch_bounds__", "__cluster_dims__", "__maxnreg__", "__attribute__", "__declspec",
     "__align__", "alignas", "decltype", "requires", "noexcept"});
constexpr auto kCppStatements = std::to_array<std::string_view>(
    {"if", "else", "for", "while", "switch", "catch", "return", "case"});

/// `in` is past the keyword.
std::string operator_name(TokenReader in) {
  std::string name = "operator";
  for (auto token = in.next(); token && (name == "operator" || token->text != "(");
       token = in.next())
    name += token->text;
  return name;
}

/// Empty if the heading is not a function's.
std::string cpp_function_name(TokenReader in) {
  int open = 0;
  int angles = 0;
  std::string_view word_before;
  while (const std::optional<Token> token = in.next()) {
    const std::string_view text = token->text;
    if (open == 0) {
      if (text == "operator") return operator_name(in);
      if (text == "<") ++angles;
      if (text == ">" && angles > 0) --angles;
      if (angles == 0 && (text == "=" || (token->is_word() && contains(kCppStatements, text))))
        return "";
      if (angles == 0 && text == "(" && !word_before.empty() &&
          !contains(kCppAttributes, word_before))
        return std::string(word_before);
    }
    open += token->bracket_step();
    word_before = token->is_word() ? text : "";
  }
  return "";
}

std::string rust_function_name(TokenReader in) {
  bool follows_keyword = false;
  while (const std::optional<Token> token = in.next()) {
    if (follows_keyword && token->is_word()) return std::string(token->text);
    follows_keyword = token->text == "fn";
  }
  return "";
}

/// Whether it has a `where` clause with no angle bracket left open.
bool ends_in_where_clause(TokenReader in) {
  std::optional<int> angles;
  while (const std::optional<Token> token = in.next()) {
    if (!angles && token->text == "where") angles = 0;
    if (angles && token->text == "<") ++*angles;
    if (angles && token->text == ">") --*angles;
  }
  return angles && *angles <= 0;
}

/// The offset of the first token past Rust's `#[...]`. The mask of C++ has no `#`.
std::optional<size_t> keyword_of(TokenReader in) {
  std::optional<Token> token = in.next();
  for (; token && token->text == "#"; token = in.next()) {
    int open = 0;
    do {
      token = in.next();
      open += token ? token->bracket_step() : 0;
    } while (token && open != 0);
  }
  return token ? std::optional(token->offset) : std::nullopt;
}

/// Goes from bracket to bracket. Most of a file is statements and comments, so only the headings
/// are cut into tokens, and those only as far as their names.
class BraceScanner {
 public:
  BraceScanner(std::string_view code, Language language)
      : code_(code), language_(language), past_blanks_(code) {}

  [[gnu::flatten]] std::vector<FunctionExtent> scan() && {
    SearchFor<'{', '}', '(', ')', '[', ']', ';'>(code_).for_each([&](size_t at) {
      if (code_[at] == '{') {
        open_brace(at);
      } else if (code_[at] == '}' && !open_.empty()) {
        close_brace(at);
      } else if (code_[at] == ';' && brackets_ <= 0) {
        heading_ = {at + 1, brackets_};
      } else {
        // Without a branch, which would be guessed wrong half the time.
        const int opens = static_cast<int>(code_[at] == '(') | static_cast<int>(code_[at] == '[');
        brackets_ += 2 * opens - static_cast<int>(code_[at] != ';');
        heading_.has_bracket |= opens != 0;
      }
    });
    return std::move(extents_);
  }

 private:
  struct Heading {
    size_t start = 0;
    /// How many were open at its start.
    int brackets = 0;
    bool has_bracket = false;
  };

  struct OpenBrace {
    int brackets_outside = 0;
    /// The one that goes on after the braces, if they are part of it.
    std::optional<Heading> heading;
    /// Without a name if the braces are no function's body.
    FunctionExtent function;
  };

  size_t first_code_from(size_t at) {
    at = past_blanks_.next(at);
    while (at + 1 < code_.size() && code_[at] == '\\' && code_[at + 1] == '\n')
      at = past_blanks_.next(at + 1);
    return at;
  }

  TokenReader heading_up_to(size_t brace) {
    heading_.start = first_code_from(heading_.start);
    return {code_.substr(0, brace), heading_.start};
  }

  /// Braces in a parameter list or in angle brackets open no body: `T t = {}`, `Tile<f32, {[4]}>`.
  bool is_inside_heading(size_t brace) {
    if (!heading_.has_bracket) return false;
    const auto is_blank = [&](size_t at) {
      const char byte = code_[at];
      return byte == ' ' || byte == '\n' || byte == '\t' || byte == '\f' ||
             (byte == '\\' && code_[at + 1] == '\n');
    };
    size_t last = brace - 1;
    while (is_blank(last)) --last;  // The bracket stops it.
    if (code_[last] != ',') return code_[last] == '<' || code_[last] == '=';
    // Rust's `where` clause may end with a comma.
    return language_ != Language::kRust || !ends_in_where_clause(heading_up_to(brace));
  }

  std::string name_before(size_t brace) {
    if (language_ == Language::kRust) return rust_function_name(heading_up_to(brace));
    // A call with a lambda among its arguments is still open at the brace.
    if (!heading_.has_bracket || brackets_ != heading_.brackets) return "";
    return cpp_function_name(heading_up_to(brace));
  }

  void open_brace(size_t at) {
    OpenBrace& brace = open_.emplace_back(OpenBrace{brackets_});
    FunctionExtent& function = brace.function;
    if (is_inside_heading(at)) {
      brace.heading = heading_;
    } else if (function.name = name_before(at); !function.name.empty()) {
      function.first = heading_.start;
      function.keyword = code_[function.first] == '#'
                             ? keyword_of(heading_up_to(at)).value_or(function.first)
                             : function.first;
      function.mark = at;
      function.body = first_code_from(at + 1);
    }
    brackets_ = 0;
    heading_ = {at + 1};
  }

  void close_brace(size_t at) {
    OpenBrace& brace = open_.back();
    brace.function.last = at;
    if (!brace.function.name.empty()) extents_.push_back(std::move(brace.function));
    brackets_ = brace.brackets_outside;
    heading_ = brace.heading.value_or(Heading{at + 1, brackets_});
    open_.pop_back();
  }

  std::string_view code_;
  Language language_;
  SearchPast<' ', '\n', '\t', '\f'> past_blanks_;
  std::vector<FunctionExtent> extents_;
  std::vector<OpenBrace> open_;
  Heading heading_;
  /// How many are open since the innermost brace.
  int brackets_ = 0;
};

}  // namespace

std::vector<FunctionExtent> cpp_extents(std::string_view code) {
  return BraceScanner(code, Language::kCpp).scan();
}

std::vector<FunctionExtent> rust_extents(std::string_view code) {
  return BraceScanner(code, Language::kRust).scan();
}

}  // namespace plumbline
