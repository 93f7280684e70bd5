#include "source/masking.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>

#include "support/byte_search.h"
#include "support/text.h"

namespace plumbline {
namespace {

class Masker {
 public:
  Masker(std::string_view text, Language language)
      : text_(text), language_(language), masked_(text), newlines_(text) {}

  [[gnu::flatten]] std::string mask() && {
    // All that may open a comment or a string, in any of the languages.
    SearchFor<'#', '/', '"', '\''> openers(text_);
    for (size_t at = 0, from = 0; (at = openers.next(from)) < text_.size(); from = at) {
      if (at > from && raw_string_end(at - 1) >= at) --at;  // It starts with its letter.
      if (const size_t end = comment_end(at); end > at) {
        blank_out(at, end);
        at = end;
      } else if (const size_t close = string_end(at); close > at) {
        for (; at < close; ++at) masked_[at] = '"';
      } else {
        ++at;
      }
    }
    return std::move(masked_);
  }

 private:
  /// But for the newlines.
  void blank_out(size_t at, size_t end) {
    while (at < end) {
      const size_t newline = std::min(newlines_.next(at), end);
      std::memset(&masked_[at], ' ', newline - at);
      at = newline + 1;
    }
  }

  bool has(size_t at, std::string_view word) const {
    return text_[at] == word.front() && text_.substr(at).starts_with(word);
  }

  size_t after(std::string_view word, size_t from) const {
    const size_t found = text_.find(word, from);
    return found == std::string_view::npos ? text_.size() : found + word.size();
  }

  size_t line_end(size_t at) {
    size_t end = newlines_.next(at);
    while (language_ == Language::kCpp && end < text_.size() && text_[end - 1] == '\\') {
      end = newlines_.next(end + 1);
    }
    return end;
  }

  /// `at` itself if no comment starts there.
  size_t comment_end(size_t at) {
    if (text_[at] == '#' && language_ != Language::kRust) return line_end(at);
    if (language_ == Language::kPython) return at;
    if (has(at, "//")) return line_end(at);
    if (!has(at, "/*")) return at;
    if (language_ == Language::kCpp) {
      // Stars are common in such a comment, and slashes are not.
      size_t slash = text_.find('/', at + 3);
      while (slash != std::string_view::npos && text_[slash - 1] != '*')
        slash = text_.find('/', slash + 1);
      return std::min(slash, text_.size() - 1) + 1;
    }
    size_t open = 0;  // Rust's block comments nest.
    while (at < text_.size()) {
      const bool opens = has(at, "/*");
      const bool closes = has(at, "*/");
      at += opens || closes ? 2 : 1;
      if (opens) ++open;
      if (closes && --open == 0) break;
    }
    return at;
  }

  size_t quoted_end(size_t at, std::string_view quote, bool spans_lines) const {
    for (at += quote.size(); at < text_.size(); at += text_[at] == '\\' ? 2 : 1) {
      if (has(at, quote)) return at + quote.size();
      if (text_[at] == '\n' && !spans_lines) return at;
    }
    return text_.size();
  }

  /// `at` itself if no string starts there.
  size_t string_end(size_t at) const {
    if (language_ == Language::kPython) {
      if (has(at, "'''") || has(at, R"(""")")) return quoted_end(at, text_.substr(at, 3), true);
    } else if (const size_t end = raw_string_end(at); end > at) {
      return end;
    }
    if (text_[at] == '"') return quoted_end(at, "\"", language_ == Language::kRust);
    return text_[at] == '\'' && opens_character(at) ? quoted_end(at, "'", false) : at;
  }

  size_t raw_string_end(size_t at) const {
    if (language_ == Language::kCpp && has(at, "R\"")) {
      const std::string_view rest = text_.substr(at + 2, 17);
      return after(std::string(")").append(rest.substr(0, rest.find('('))) + '"', at + 2);
    }
    if (language_ != Language::kRust || text_[at] != 'r') return at;
    const size_t quote = text_.find_first_not_of('#', at + 1);
    if (quote == std::string_view::npos || text_[quote] != '"') return at;
    return after(std::string("\"").append(quote - at - 1, '#'), quote + 1);
  }

  /// Not a Rust lifetime, nor the separator in C++'s 1'000.
  bool opens_character(size_t at) const {
    if (language_ == Language::kPython) return true;
    if (has(at, "'\\")) return true;
    const bool in_number = at > 0 && std::isxdigit(static_cast<unsigned char>(text_[at - 1])) != 0;
    if (in_number && language_ == Language::kCpp) return false;
    return at + 2 < text_.size() && text_[at + 2] == '\'';
  }

  std::string_view text_;
  Language language_;
  std::string masked_;
  SearchFor<'\n'> newlines_;
};

}  // namespace

Language language_of(std::string_view path) {
  constexpr auto kCpp = std::to_array<std::string_view>(
      {"cu", "cuh", "c", "cc", "cpp", "cxx", "h", "hh", "hpp", "hxx", "inl", "inc"});
  const std::string_view extension = path.substr(path.rfind('.') + 1);
  if (extension == "py") return Language::kPython;
  if (extension == "rs") return Language::kRust;
  return contains(kCpp, extension) ? Language::kCpp : Language::kUnknown;
}

std::string mask_non_code(std::string_view text, Language language) {
  return Masker(text, language).mask();
}

}  // namespace plumbline
