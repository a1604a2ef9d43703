// Collisions and preimages of FSB's compression function.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "crypto/fsb_compression.hpp"
#include "problems/kinds.hpp"
#include "problems/syndrome.hpp"

namespace wagner {
namespace {

class FsbProblem : public SyndromeProblem {
 public:
  FsbProblem(const FsbParameters& parameters, const SyndromeGoal& goal, Purpose purpose)
      : SyndromeProblem(parameters.n, parameters.w, parameters.r, goal),
        parameters_(parameters),
        variant_(fsb_variant_of(parameters)) {
    if (purpose != Purpose::price) matrix_ = std::make_unique<FsbMatrix>(parameters);
    shape_.memory_bytes = 3 * fsb_stream_bytes(parameters);
  }

  std::string title() const override { return fmt::format("a {} in {}", goal_.name(), subject()); }
  Wide target(uint64_t /*instance*/) const override { return goal_.target.value_or(Wide{}); }

  void values(uint64_t /*instance*/, size_t block, std::span<const uint64_t> indices,
              uint64_t* words) const override {
    for (const uint64_t index : indices) {
      words =
          std::copy_n(column(position_of({block, index})).words.begin(), words_for(rows_), words);
    }
  }

  Details details(const Solution& solution) const override {
    Details details = SyndromeProblem::details(solution);
    int number = 0;
    for (const auto& positions : inputs_of(solution)) {
      const std::string suffix = goal_.target ? "" : fmt::format("_{}", ++number);
      if (variant_) {
        const FsbInput input = fsb_input(parameters_, positions);
        details.fields.emplace_back("chaining_value" + suffix, to_hex(input.chaining));
        details.fields.emplace_back("message_block" + suffix, to_hex(input.block));
      } else {
        details.fields.emplace_back("input" + suffix, fmt::format("{}", fmt::join(positions, " ")));
      }
    }
    return details;
  }

 private:
  Wide number_of(std::span<const uint8_t> bytes) const {
    const Wide padded = Wide::of_big_endian(bytes);
    return rows_ % 8 == 0 ? padded : padded >> (8 - rows_ % 8);
  }

  Wide column(uint64_t position) const override {
    std::array<uint8_t, max_value_bits / 8> storage;
    const auto bytes = std::span(storage).first((rows_ + 7) / 8);
    matrix_->column(position, bytes);
    return number_of(bytes);
  }

  Wide syndrome(std::span<const uint64_t> input) const override {
    if (!variant_) return SyndromeProblem::syndrome(input);
    return number_of(fsb_compress(*matrix_, fsb_input(parameters_, input)));
  }

  std::string subject() const override {
    if (variant_) return fmt::format("the compression function of FSB{}", *variant_);
    return fmt::format("FSB's compression function with n = {}, w = {}, r = {}", parameters_.n,
                       parameters_.w, parameters_.r);
  }

  FsbParameters parameters_;
  std::optional<int> variant_;
  std::unique_ptr<FsbMatrix> matrix_;
};

// Keys beside `variant` change that variant's size.
FsbParameters read_fsb_parameters(const Table& table) {
  FsbParameters parameters{};
  const bool named = table.has("variant") || !(table.has("n") || table.has("w") || table.has("r"));
  if (named) {
    const auto known = fsb_variant(static_cast<int>(table.integer("variant", 0, INT32_MAX)));
    if (!known) {
      table.refuse_key("variant",
                       "must be 48, 160, 224, 256, 384 or 512; give n, w and r for another size");
    }
    parameters = *known;
  }
  if (!named || table.has("n")) parameters.n = table.integer("n", 2, int64_t{1} << 38);
  if (!named || table.has("w")) parameters.w = read_block_count(table, parameters.n);
  if (parameters.n % parameters.w != 0 || parameters.n / parameters.w < 2) {
    table.refuse_key("n", fmt::format("must be w = {} times a block of 2 or more", parameters.w));
  }
  if (!named || table.has("r"))
    parameters.r = static_cast<int>(table.integer("r", 2, max_value_bits));
  parameters.p = table.has("p") ? static_cast<int>(table.integer("p", parameters.r, 1 << 16))
                                : default_fsb_prime(parameters.r);
  return parameters;
}

}  // namespace

StatedProblem read_fsb(const Table& table, const ReadOptions& options) {
  table.allow_only({"kind", "variant", "n", "w", "r", "p", "goal", "target"});
  const FsbParameters parameters = read_fsb_parameters(table);
  if (options.purpose != Purpose::price && fsb_stream_bytes(parameters) > max_pi_stream_bytes) {
    table.refuse_key("n",
                     fmt::format("needs {} digits of pi, and the limit is {}; use fewer columns",
                                 8 * fsb_stream_bytes(parameters), 8 * max_pi_stream_bytes));
  }
  const SyndromeGoal goal = SyndromeGoal::read(table, parameters.r);
  Json stated{{"kind", "fsb"}};
  if (const auto variant = fsb_variant_of(parameters)) stated["variant"] = *variant;
  stated.update(
      {{"n", parameters.n}, {"w", parameters.w}, {"r", parameters.r}, {"p", parameters.p}});
  goal.write(stated, parameters.r);
  return {std::make_unique<FsbProblem>(parameters, goal, options.purpose), Table(stated, {})};
}

}  // namespace wagner
