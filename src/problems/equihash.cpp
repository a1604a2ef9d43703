// Equihash as Zcash defines it (Zcash Protocol Specification, section 7.7.1).
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "crypto/blake2b_batch.hpp"
#include "problems/kinds.hpp"

namespace wagner {
namespace {

// Zcash's nonce is the last 32 bytes of the header, and counts up as a little-endian number.
constexpr size_t nonce_bytes = 32;

uint64_t reverse_each_byte(uint64_t word) {
  word = (word & 0x0f0f0f0f0f0f0f0f) << 4 | (word >> 4 & 0x0f0f0f0f0f0f0f0f);
  word = (word & 0x3333333333333333) << 2 | (word >> 2 & 0x3333333333333333);
  return (word & 0x5555555555555555) << 1 | (word >> 1 & 0x5555555555555555);
}

class Equihash : public Problem {
 public:
  Equihash(int n, int k, std::vector<uint8_t> header, const std::string& personalization,
           uint64_t nonces)
      : n_(n), k_(k), index_bits_(n / (k + 1) + 1), slices_(512 / n), header_(std::move(header)) {
    std::ranges::copy(personalization, personalization_.begin());
    store_little<uint32_t>(&personalization_[8], n);
    store_little<uint32_t>(&personalization_[12], k);
    shape_ = {.blocks = {{uint64_t{1} << index_bits_, 1}},
              .bits = n,
              .instances = nonces,
              .distinct = true,
              .height = k,
              .value_ns = 3 + 60.0 / static_cast<double>(slices_)};
  }

  const Shape& shape() const override { return shape_; }
  std::string title() const override {
    return fmt::format("a solution of Equihash ({},{})", n_, k_);
  }

  // The engine joins from the lowest bit up, so a value is its leaf with all bits reversed.
  void values(uint64_t instance, size_t /*block*/, std::span<const uint64_t> indices,
              uint64_t* words) const override {
    std::vector<uint64_t> counters;
    std::vector<uint32_t> offsets(indices.size());
    for (size_t at = 0; at < indices.size(); ++at) {
      const uint64_t counter = indices[at] / slices_;
      if (counters.empty() || counters.back() != counter) counters.push_back(counter);
      offsets[at] =
          (counters.size() - 1) * Blake2bBatch::stride_bytes + indices[at] % slices_ * (n_ / 8);
    }
    std::vector<uint64_t> digests(8 * counters.size() + 1);
    auto* bytes = reinterpret_cast<uint8_t*>(digests.data());
    hasher(instance).hash(counters, {bytes, 64 * counters.size()});
    for (uint64_t& word : digests) word = reverse_each_byte(word);
    const size_t count = words_for(n_);
    const uint64_t last_mask = low_mask(n_ - 64 * (static_cast<int>(count) - 1));
    for (const size_t offset : offsets) {
      for (size_t word = 0; word < count; ++word)
        *words++ = load_little<uint64_t>(bytes + offset + 8 * word);
      words[-1] &= last_mask;
    }
  }

  std::optional<Solution> solution_of(uint64_t instance,
                                      std::span<const Pick> picks) const override {
    Solution solution{.instance = instance};
    for (const Pick& pick : picks) solution.positions.push_back(pick.index);
    const auto first = solution.positions.begin();
    for (ptrdiff_t half = 1; half < std::ssize(picks); half *= 2) {
      for (auto left = first; left != solution.positions.end(); left += 2 * half) {
        if (left[0] > left[half]) std::swap_ranges(left, left + half, left + half);
      }
    }
    return solution;
  }

  Verdict verify(const Solution& solution) const override {
    if (const auto fault = index_fault(solution)) return Verdict::failed(*fault);
    const auto& indices = solution.positions;
    std::vector<Wide> sums = leaves(solution);
    for (int height = 1; height <= k_; ++height) {
      const size_t half = size_t{1} << (height - 1);
      const int zeros = height == k_ ? n_ : height * (index_bits_ - 1);
      for (size_t left = 0; left < sums.size(); left += 2 * half) {
        if (indices[left] > indices[left + half]) {
          return Verdict::failed(
              fmt::format("the subtrees that start with {} and {} are out of order", indices[left],
                          indices[left + half]));
        }
        sums[left] = sums[left] ^ sums[left + half];
        if (sums[left].bit_width() > n_ - zeros) {
          return Verdict::failed(
              fmt::format("the subtree of height {} that starts with {} has a nonzero "
                          "sum on its first {} bits",
                          height, indices[left], zeros));
        }
      }
    }
    return Verdict::proved(
        fmt::format("{} for the header {}", title(), to_hex(header(solution.instance))));
  }

  Details details(const Solution& solution) const override {
    Details details;
    for (const Wide& leaf : leaves(solution)) details.values.push_back(leaf.hex(n_));
    std::vector<uint8_t> packed(packed_bytes());
    for (size_t bit = 0; bit < solution.positions.size() * index_bits_; ++bit) {
      const uint64_t index = solution.positions[bit / index_bits_];
      packed[bit / 8] |= (index >> (index_bits_ - 1 - bit % index_bits_) & 1) << (7 - bit % 8);
    }
    details.fields = {{"header", to_hex(header(solution.instance))}, {"packed", to_hex(packed)}};
    return details;
  }

  // The packed form is one word of hex, which may be wrapped over lines.
  Solution read_typed(const std::string& text, const std::string& source) const override {
    std::string digits;
    for (const std::string_view line : split(text, '\n'))
      digits += trim(line.substr(0, line.find('#')));
    const auto packed = from_hex(digits);
    const bool is_index_on_each_line = std::ranges::count(text, '\n') + 1 >= 1 << k_ &&
                                       digits.find_first_not_of("0123456789") == std::string::npos;
    if (!packed || packed->empty() || is_index_on_each_line)
      return Problem::read_typed(text, source);
    Solution solution{.positions = std::vector<uint64_t>(packed->size() == packed_bytes()
                                                             ? size_t{1} << k_
                                                             : 8 * packed->size() / index_bits_)};
    for (size_t bit = 0; bit < solution.positions.size() * index_bits_; ++bit) {
      uint64_t& index = solution.positions[bit / index_bits_];
      index = index << 1 | ((*packed)[bit / 8] >> (7 - bit % 8) & 1);
    }
    if (packed->size() != packed_bytes() && solution.positions.size() == size_t{1} << k_) {
      solution.positions.push_back(0);  // a trailing byte makes it no solution
    }
    return solution;
  }

 private:
  size_t packed_bytes() const { return ((static_cast<size_t>(index_bits_) << k_) + 7) / 8; }

  std::vector<uint8_t> header(uint64_t instance) const {
    std::vector<uint8_t> bytes = header_;
    for (size_t at = bytes.size() - std::min(bytes.size(), nonce_bytes); at < bytes.size(); ++at) {
      instance += bytes[at];
      bytes[at] = static_cast<uint8_t>(instance);
      instance >>= 8;
    }
    return bytes;
  }

  Blake2bBatch hasher(uint64_t instance) const {
    return {header(instance), 4, slices_ * n_ / 8, personalization_};
  }

  std::vector<Wide> leaves(const Solution& solution) const {
    const Blake2bBatch hash = hasher(solution.instance);
    std::vector<Wide> leaves;
    for (const uint64_t index : solution.positions) {
      std::array<uint8_t, Blake2bBatch::stride_bytes> digest{};
      hash.hash(std::array{index / slices_}, digest);
      leaves.push_back(
          Wide::of_big_endian(std::span(digest).subspan(index % slices_ * n_ / 8, n_ / 8)));
    }
    return leaves;
  }

  std::optional<std::string> index_fault(const Solution& solution) const {
    if (solution.instance >= shape_.instances) return "the nonce is outside the problem's range";
    std::vector<uint64_t> sorted = solution.positions;
    if (sorted.size() != size_t{1} << k_) {
      return fmt::format("there are {} indices, and a solution has {}", sorted.size(),
                         size_t{1} << k_);
    }
    std::ranges::sort(sorted);
    if (sorted.back() >> index_bits_ != 0) {
      return fmt::format("index {} is out of range: the last is {}", sorted.back(),
                         low_mask(index_bits_));
    }
    const auto twin = std::ranges::adjacent_find(sorted);
    if (twin != sorted.end()) return fmt::format("index {} is used twice", *twin);
    return std::nullopt;
  }

  int n_, k_, index_bits_;
  size_t slices_;  // leaves in one digest
  std::vector<uint8_t> header_;
  std::array<uint8_t, 16> personalization_{};
  Shape shape_;
};

}  // namespace

StatedProblem read_equihash(const Table& table, const ReadOptions& options) {
  table.allow_only({"kind", "n", "k", "header", "personalization", "nonces"});
  const int n = static_cast<int>(table.integer("n", 8, 512));
  const int k = static_cast<int>(table.integer("k", 1, 20));
  if (n % 8 != 0 || n % (k + 1) != 0) {
    table.refuse_key("n", fmt::format("must be divisible by 8 and by k + 1 = {}", k + 1));
  }
  const bool is_priced = options.purpose == Purpose::price;
  const int index_bits = n / (k + 1) + 1;
  const int slices = 512 / n;
  if (index_bits > (is_priced ? 62 : 32 + std::log2(slices))) {
    table.refuse_key("k",
                     "is too small for this n: the leaves outnumber Equihash's 32-bit counter");
  }
  if (k > n / (k + 1) + 1)
    table.refuse_key("k", "is too large for this n: there are fewer than 2^k leaves");
  const auto header =
      is_priced && !table.has("header") ? std::vector<uint8_t>() : read_bytes_key(table, "header");
  const std::string personalization =
      table.has("personalization") ? table.text("personalization") : "ZcashPoW";
  if (personalization.size() > 8) table.refuse_key("personalization", "must have at most 8 bytes");
  const int64_t nonces = table.has("nonces") ? table.integer("nonces", 1, int64_t{1} << 48) : 1;
  if (nonces > 1 && header.size() < nonce_bytes && !is_priced) {
    table.refuse_key("nonces", "needs a header that ends in a nonce of 32 bytes");
  }
  const Json stated{{"kind", "equihash"},
                    {"n", n},
                    {"k", k},
                    {"header", to_hex(header)},
                    {"personalization", personalization},
                    {"nonces", nonces}};
  return {std::make_unique<Equihash>(n, k, header, personalization, nonces), Table(stated, {})};
}

}  // namespace wagner
