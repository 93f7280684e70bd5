#include "step/trace.h"

#include <array>
#include <cmath>

#include "model/chain.h"
#include "support/digest.h"
#include "support/error.h"
#include "support/json_output.h"
#include "support/text.h"

namespace plumbline::step {
namespace {

constexpr uint32_t kTraceVersion = 1;

uint32_t count_from_one(const JsonInput& input) {
  if (input.number() == 0) input.reject("expected a number from 1");
  return input.number();
}

std::optional<long double> number_of_word(const JsonInput& input) {
  const std::string word = input.string();
  if (word == "nan") return NAN;
  if (word == "inf" || word == "-inf") return word == "inf" ? INFINITY : -INFINITY;
  if (!is_identifier(word))
    input.reject(R"(expected "nan", "inf", "-inf" or the name of an enumerator)");
  return std::nullopt;
}

TracedValue read_traced_value(const std::string& key, const JsonInput& input) {
  const Json& json = input.raw();
  TracedValue value{key, within(input.place(), [&] { return parse_expression(key); }),
                    to_text(json, -1), std::nullopt, json.is_boolean()};
  if (json.is_boolean()) {
    value.number = json.get<bool>() ? 1 : 0;
  } else if (json.is_number_unsigned()) {
    value.number = json.get<uint64_t>();
  } else if (json.is_number_integer()) {
    value.number = json.get<int64_t>();
  } else if (json.is_number()) {
    value.number = json.get<double>();
  } else if (json.is_string()) {
    value.number = number_of_word(input);
    value.text = input.string();
  } else {
    input.reject(
        "expected a number, a boolean or a string; give each part of a struct a key of its own");
  }
  return value;
}

TracedStop read_traced_stop(const JsonInput& input) {
  input.allow_keys({"file", "line", "hit", "hits", "values"});
  TracedStop stop{normal_path(input.at("file").string()), count_from_one(input.at("line"))};
  if (const auto hit = input.find("hit")) stop.hit = count_from_one(*hit);
  if (const auto hits = input.find("hits")) stop.hits = count_from_one(*hits);
  if (const auto values = input.find("values")) {
    for (const auto& [key, value] : values->fields())
      stop.values.push_back(read_traced_value(key, value));
  }
  return stop;
}

}  // namespace

Trace read_trace(std::string_view text) {
  const JsonInput input = JsonInput::parse(text);
  input.require_schema_version(kTraceVersion);
  input.allow_keys({"schema_version", "stops", "left_out", "tolerance", "seal"});
  Trace trace;
  for (const JsonInput& stop : input.at("stops").items())
    trace.stops.push_back(read_traced_stop(stop));
  if (const auto lines = input.find("left_out")) {
    for (const JsonInput& line : lines->items()) {
      line.allow_keys({"file", "line", "reason"});
      trace.left_out.push_back(
          {line.at("file").string(), count_from_one(line.at("line")), line.at("reason").string()});
    }
  }
  if (const auto tolerance = input.find("tolerance")) {
    trace.tolerance = tolerance->raw().is_number() ? tolerance->raw().get<double>() : -1;
    if (trace.tolerance < 0 || trace.tolerance >= 1)
      tolerance->reject("expected a number from 0, and below 1");
  }
  if (const auto seal = input.find("seal")) trace.seal = seal->string();
  return trace;
}

std::string write_trace(const Trace& trace) {
  const auto value_text = [](const TracedValue& value) {
    return to_text(value.key, -1) + ": " + value.text;
  };
  const auto stop_text = [&](const TracedStop& stop) {
    return fmt::format(R"(  {{"file": {}, "line": {}, "hit": {}, "values": {{{}}}}})",
                       to_text(stop.file, -1), stop.line, stop.hit,
                       join(stop.values, ", ", value_text));
  };
  const auto line_text = [](const LineLeftOut& line) {
    return to_text({{"file", line.file}, {"line", line.line}, {"reason", line.reason}}, -1);
  };
  std::string keys;
  if (!trace.seal.empty()) keys += fmt::format(R"("seal": "{}", )", trace.seal);
  if (trace.tolerance != 0) keys += fmt::format(R"("tolerance": {}, )", trace.tolerance);
  if (!trace.left_out.empty())
    keys += fmt::format(R"("left_out": [{}], )", join(trace.left_out, ", ", line_text));
  return fmt::format("{{\"schema_version\": {}, {}\"stops\": [\n{}\n]}}\n", kTraceVersion, keys,
                     join(trace.stops, ",\n", stop_text));
}

std::string seal_of(const Trace& trace, std::string_view code) {
  constexpr size_t kSealLength = 16;
  const std::string stops = write_trace({trace.stops});
  return digest_of(std::array<std::string_view, 2>{code, stops}).substr(0, kSealLength);
}

}  // namespace plumbline::step
