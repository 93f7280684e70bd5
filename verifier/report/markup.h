#pragma once

#include <string>
#include <string_view>

/// Text from an artifact, made to stay text in each language.
namespace plumbline {

/// For XML and HTML, between tags or in a quoted attribute. On one line.
std::string xml_text(std::string_view text);
/// Escapes text for XML, keeping its line breaks.
std::string xml_lines(std::string_view text);

/// A code span, in which nothing is a link or a mention. Fit for a table's cell too.
std::string markdown_code(std::string_view text);
/// A fenced block of printable lines.
std::string markdown_block(std::string_view lines);
/// Running text.
std::string markdown_prose(std::string_view text);

}  // namespace plumbline
