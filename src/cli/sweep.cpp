#include "cli/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/units.hpp"

namespace wagner::cli {
namespace {

constexpr size_t most_sweep_rows = 1000;
constexpr std::array sweep_columns{"method",          "expected_seconds", "expected_runs",
                                   "list_bytes",      "storage_bytes",    "memory_bytes",
                                   "log2_operations", "log2_memory"};

bool is_size_key(const std::string& key) {
  return key == "storage" || key == "capacity" || key == "memory";
}

std::vector<std::string> range_values(const std::string& key, std::string_view range) {
  const size_t dots = range.find("..");
  const auto ends = split(range.substr(dots + 2), ':');
  const auto parse = is_size_key(key) ? parse_bytes : parse_unsigned;
  const uint64_t first = parse(trim(range.substr(0, dots))).value_or(UINT64_MAX);
  const uint64_t last = parse(trim(ends[0])).value_or(0);
  const uint64_t step = ends.size() == 1 ? 1 : parse(trim(ends[1])).value_or(0);
  if (first > last || step == 0 || last >> 62 != 0 || step >> 62 != 0) {
    refuse("--sweep: '{}' is not a range such as 192..208:4 or 1GiB..64GiB", excerpt(range));
  }
  std::vector<std::string> values;
  for (uint64_t value = first; value <= last && values.size() <= most_sweep_rows;
       value += is_size_key(key) && ends.size() == 1 ? value : step) {
    values.push_back(is_size_key(key) && value % MiB == 0
                         ? fmt::format("{}{}", value / (value % GiB == 0 ? GiB : MiB),
                                       value % GiB == 0 ? "GiB" : "MiB")
                         : std::to_string(value));
  }
  return values;
}

std::vector<std::string> sweep_values(const std::string& key, std::string_view text) {
  std::vector<std::string> values;
  for (const std::string_view item : split(text, ',')) {
    const auto more = item.find("..") == std::string_view::npos
                          ? std::vector{std::string(trim(item))}
                          : range_values(key, item);
    values.insert(values.end(), more.begin(), more.end());
    if (values.size() > most_sweep_rows)
      refuse("--sweep has over {} values; take a larger step", most_sweep_rows);
  }
  return values;
}

Site varied_site(Site site, const std::string& key, const std::string& value) {
  const auto number = is_size_key(key) ? parse_bytes(value) : parse_unsigned(value);
  if (!number || (key == "nodes" && (*number == 0 || *number > 1 << 20))) {
    refuse("--sweep: '{}' is not {}", excerpt(value),
           is_size_key(key) ? "a size such as 4GiB" : "a number of nodes");
  }
  if (key == "nodes") site.nodes = *number;
  if (key == "memory") site.memory_bytes = *number;
  if (key == "storage" || key == "capacity") site.disk_bytes = *number / site.nodes;
  return site;
}

// A figure past the range of JSON's numbers is there only as its logarithm.
long double figure_of(const Json& figures, const std::string& key, const std::string& log2_key) {
  if (figures.contains(key) && figures.at(key).is_number()) return figures.at(key).get<double>();
  return std::exp2(static_cast<long double>(figures.value(log2_key, 0.0)));
}

std::string csv_cell(const std::string& text) {
  if (text.find_first_of("\",\n") == std::string::npos) return text;
  return fmt::format("\"{}\"", fmt::join(split(text, '"'), "\"\""));
}

}  // namespace

Sweep run_sweep(const std::string& request, const Site& site, const PriceWith& price) {
  const size_t equals = request.find('=');
  Sweep sweep{std::string(trim(std::string_view(request).substr(0, equals)))};
  if (equals == std::string::npos) {
    refuse(
        "--sweep needs a key and its values, such as storage=1TiB..16TiB, memory=1GiB,4GiB, "
        "nodes=1,8,64 or problem.r=192..208:4");
  }
  const bool is_site_key = is_size_key(sweep.key) || sweep.key == "nodes";
  const std::string table_key =
      sweep.key.find('.') == std::string::npos ? "problem." + sweep.key : sweep.key;
  bool any_priced = false;
  for (const std::string& value :
       sweep_values(sweep.key, std::string_view(request).substr(equals + 1))) {
    const Site varied = is_site_key ? varied_site(site, sweep.key, value) : site;
    Sweep::Row& row = sweep.rows.emplace_back(Sweep::Row{value});
    try {
      const PricedAttack attack =
          price(varied, is_site_key ? std::vector<std::string>()
                                    : std::vector{fmt::format("{}={}", table_key, value)});
      any_priced = true;
      if (attack.refusal) throw Error(*attack.refusal);
      row.figures = attack.priced.figures;
    } catch (const Error& error) {
      if (error.status() != ExitStatus::bad_input) throw;
      row.reason = error.what();
    }
  }
  if (!any_priced) refuse("{}", sweep.rows[0].reason);
  return sweep;
}

std::string sweep_table(const Sweep& sweep) {
  const size_t width = std::max<size_t>(sweep.key.size(), 9);
  constexpr std::string_view line = "\n{:<{}}  {:<10} {:>5} {:>10} {:>14} {:>11} {:>11}";
  std::string text = "Predicted:" + fmt::format(line, sweep.key, width, "Method", "Lists", "Runs",
                                                "Time", "Memory", "Storage");
  for (const Sweep::Row& row : sweep.rows) {
    if (!row.figures) {
      text += fmt::format("\n{:<{}}  {}", row.value, width, row.reason);
      continue;
    }
    const Json& figures = row.figures->json();
    const long double runs = figure_of(figures, "expected_runs", "log2_runs");
    text += fmt::format(line, row.value, width, figures.value("method", ""),
                        figures.contains("list_bits") ? "2^" + figures.at("list_bits").dump() : "",
                        runs < 1e4 ? fmt::format("{:.1f}", runs) : format_count(runs),
                        format_seconds(figure_of(figures, "expected_seconds", "log2_seconds")),
                        format_bytes(figure_of(figures, "memory_bytes", "log2_memory")),
                        format_bytes(figure_of(figures, "storage_bytes", "log2_memory")));
  }
  return text;
}

std::string sweep_csv(const Sweep& sweep) {
  std::string text = fmt::format("{},{}", csv_cell(sweep.key), fmt::join(sweep_columns, ","));
  for (const Sweep::Row& row : sweep.rows) {
    text += "\n" + csv_cell(row.value);
    for (const char* column : sweep_columns) {
      const Json cell = row.figures ? row.figures->json().value(column, Json()) : Json();
      text += "," + (cell.is_null()     ? ""
                     : cell.is_string() ? cell.get<std::string>()
                                        : cell.dump());
    }
  }
  return text;
}

Json sweep_json(const Sweep& sweep) {
  Json rows = Json::array();
  for (const Sweep::Row& row : sweep.rows) {
    Json figures{{"value", row.value}};
    figures.update(row.figures ? row.figures->json()
                               : Json{{"fits", false}, {"reason", row.reason}});
    figures.erase("lists");
    figures.erase("steps");
    rows.push_back(figures);
  }
  return {{"key", sweep.key}, {"rows", rows}};
}

}  // namespace wagner::cli
