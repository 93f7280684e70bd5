#pragma once

#include <span>
#include <string>
#include <string_view>

namespace plumbline {

/// A hash in hexadecimal, fit to stand for the parts. Where one part ends counts too.
std::string digest_of(std::span<const std::string_view> parts);

}  // namespace plumbline
