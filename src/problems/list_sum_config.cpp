// The keys of the kinds "xor" and "sum".
#include <fmt/core.h>
#include <gmpxx.h>
#include <sys/resource.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/units.hpp"
#include "problems/generated_list.hpp"
#include "problems/kinds.hpp"
#include "problems/list_file.hpp"
#include "problems/list_sum.hpp"

namespace wagner {
namespace {

constexpr int64_t max_lists = 1024;
constexpr int max_modulus_bits = 256;
constexpr int64_t max_generated_entries = int64_t{1} << 56;
// Files whose values together are smaller are parsed once.
constexpr uint64_t max_held_bytes = 8 * MiB;

std::vector<std::string> list_keys(const std::string& width_key) {
  return with_file_keys({"kind", width_key, "target", "lists", "k", "generator", "key", "prefix",
                         "entries", "distinct"});
}

// A list that is named once is used k times.
void add_files(const Table& table, const ReadOptions& options, ListSum& sum, Json& stated) {
  for (const char* key : {"key", "prefix", "entries"}) {
    if (table.has(key))
      table.refuse_key(key, "belongs to a generator; remove it, or remove `lists`");
  }
  const auto paths = table.paths("lists");
  if (paths.empty() || std::ssize(paths) > max_lists || (paths.size() == 1 && !table.has("k"))) {
    table.refuse_key("lists", "must name 2 to 1024 files, or one file and the key k");
  }
  const size_t count = table.has("k") ? table.integer("k", 2, max_lists) : paths.size();
  if (paths.size() != 1 && count != paths.size()) {
    table.refuse_key("k",
                     fmt::format("differs from the {} files in `lists`; remove it", paths.size()));
  }
  // Every file stays open, and the usual soft limit is 1,024.
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < 4 * max_lists) {
    files.rlim_cur = std::min<rlim_t>(files.rlim_max, 4 * max_lists);
    setrlimit(RLIMIT_NOFILE, &files);
  }
  for (size_t number = 0; number < paths.size(); ++number) {
    FileFormat format = FileFormat::read(table, sum.bits, number, paths.size());
    format.modulus = sum.modulus;
    auto file = open_list_file(paths[number], format, options.note);
    const uint64_t bytes = file->size() * 8 * words_for(sum.bits);
    if (bytes <= max_held_bytes / paths.size()) {
      file->hold();
      sum.memory_bytes += bytes;
    }
    sum.memory_bytes += file->size() / 16;
    sum.inputs.push_back(file->input());
    stated["lists"].push_back(file->input().path.string());
    sum.lists.push_back(std::move(file));
  }
  sum.distinct = table.has("distinct") ? table.flag("distinct") : paths.size() == 1;
  const auto is_first = [&](const InputFile& file) { return file.path == sum.inputs[0].path; };
  if (sum.distinct && !std::ranges::all_of(sum.inputs, is_first)) {
    table.refuse_key("distinct", "needs one list; name one file, and give k");
  }
  sum.lists.resize(count, sum.lists[0]);
  sum.thins_repeats = options.purpose == Purpose::solve || options.purpose == Purpose::price;
  sum.may_lack_rank = sum.group == Group::exclusive_or && options.purpose != Purpose::verify;
  FileFormat::write(table, stated);
}

void add_generated(const Table& table, ListSum& sum, Json& stated) {
  if (table.has("lists"))
    table.refuse_key("lists", "cannot stand beside a generator; remove one of them");
  Generator generator{
      table.choice("generator", {"aes", "sha256", "blake2b"}), {}, sum.bits, sum.modulus};
  const bool is_keyed = generator.name == "aes";
  const std::string seed_key = is_keyed ? "key" : "prefix";
  if (const std::string other = is_keyed ? "prefix" : "key"; table.has(other)) {
    table.refuse_key(other, fmt::format("does not go with {}; use `{}`", generator.name, seed_key));
  }
  if (is_keyed || table.has(seed_key)) generator.seed = read_bytes_key(table, seed_key);
  if (is_keyed && generator.seed.size() != 16) table.refuse_key("key", "must have 32 hex digits");
  const auto count = static_cast<size_t>(table.integer("k", 2, max_lists));
  const auto sizes = table.integers("entries", 1, max_generated_entries);
  sum.distinct = table.has("distinct") && table.flag("distinct");
  if (sizes.size() != 1 && (sizes.size() != count || sum.distinct)) {
    table.refuse_key("entries", "must be one number, or one for each of the k different lists");
  }
  for (uint32_t list = 0; list < count; ++list) {
    sum.lists.push_back(
        generated_list(generator, sum.distinct ? 0 : list, sizes[list % sizes.size()]));
  }
  stated.update({{"generator", generator.name},
                 {seed_key, to_hex(generator.seed)},
                 {"entries", sizes.size() == 1 ? Json(sizes[0]) : Json(sizes)}});
}

StatedProblem read_lists(const Table& table, const ReadOptions& options, ListSum sum, Json stated) {
  if (table.has("target")) sum.target = read_hex_key(table, "target", sum.bits);
  if (sum.modulus && !(sum.target < *sum.modulus)) {
    table.refuse_key("target", "is a hex number, and must be below the modulus");
  }
  stated["target"] = sum.target.hex(sum.bits);
  if (table.has("generator")) {
    add_generated(table, sum, stated);
  } else {
    add_files(table, options, sum, stated);
  }
  stated.update({{"k", sum.lists.size()}, {"distinct", sum.distinct}});
  return {list_sum_problem(std::move(sum)), Table(stated, {})};
}

mpz_class read_modulus(const Table& table) {
  const Json& typed = table.has("modulus") ? table.json().at("modulus") : Json();
  const std::string text =
      lower_case(trim(typed.is_number_integer() ? typed.dump() : table.text("modulus")));
  mpz_class modulus;
  if (text.starts_with("2^")) {
    const auto power = parse_unsigned(text.substr(2));
    if (power && *power <= max_value_bits) modulus = mpz_class(1) << *power;
  } else if (modulus.set_str(text.substr(text.starts_with("0x") ? 2 : 0),
                             text.starts_with("0x") ? 16 : 10) != 0) {
    modulus = 0;
  }
  const size_t width = mpz_sizeinbase(modulus.get_mpz_t(), 2);
  const bool is_power = mpz_popcount(modulus.get_mpz_t()) == 1;
  if (modulus < 2 || width > (is_power ? max_value_bits + 1 : max_modulus_bits)) {
    table.refuse_key("modulus",
                     "must be \"2^n\" up to 2^2048, or a decimal or 0x number from 2 to 2^256");
  }
  return modulus;
}

}  // namespace

StatedProblem read_xor(const Table& table, const ReadOptions& options) {
  table.allow_only(list_keys("bits"));
  const int bits = static_cast<int>(table.integer("bits", 1, max_value_bits));
  return read_lists(table, options, {.bits = bits}, {{"kind", "xor"}, {"bits", bits}});
}

StatedProblem read_sum(const Table& table, const ReadOptions& options) {
  table.allow_only(list_keys("modulus"));
  const mpz_class modulus = read_modulus(table);
  ListSum sum{.group = Group::addition,
              .bits = static_cast<int>(mpz_sizeinbase(mpz_class(modulus - 1).get_mpz_t(), 2))};
  if (mpz_popcount(modulus.get_mpz_t()) != 1) {
    mpz_export(sum.modulus.emplace().words.data(), nullptr, -1, 8, 0, 0, modulus.get_mpz_t());
  }
  return read_lists(table, options, std::move(sum),
                    {{"kind", "sum"}, {"modulus", modulus.get_str()}});
}

}  // namespace wagner
