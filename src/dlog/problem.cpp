#include "dlog/problem.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "curves/named_curves.hpp"

namespace wagner::dlog {
namespace {

using curves::Curve;
using curves::Field;
using curves::hex_text;
using curves::Integer;
using curves::Point;

constexpr int most_prime_bits = 256;
constexpr int most_degree = 131;

Integer number_in(const Json& value, const Table& table, const std::string& key) {
  const std::string typed = value.is_string() ? value.get<std::string>() : value.dump();
  const std::optional<Integer> number = curves::parse_integer(typed);
  if (!number) {
    table.refuse_key(key, fmt::format("must hold whole numbers in quotes, decimal or with 0x, not "
                                      "'{}'",
                                      excerpt(typed)));
  }
  if (curves::bit_length(*number) > 4 * most_prime_bits) {
    table.refuse_key(key, fmt::format("is too long; fields have up to {} bits", most_prime_bits));
  }
  return *number;
}

Field read_prime_field(const Table& table) {
  const Integer prime = read_number(table, "p");
  if (curves::bit_length(prime) > most_prime_bits) {
    table.refuse_key("p", fmt::format("has {} bits; the limit is {}", curves::bit_length(prime),
                                      most_prime_bits));
  }
  if (prime == 2 || !curves::is_prime(prime)) {
    table.refuse_key("p", "is not an odd prime; correct it, or give modulus_exponents for GF(2^m)");
  }
  return Field(prime);
}

Field read_binary_field(const Table& table) {
  const std::string key = "modulus_exponents";
  if (table.has("p")) table.refuse_key("p", "cannot stand beside a binary field; remove one");
  const auto modulus = curves::Polynomial::with_terms(table.integers(key, 0, most_degree));
  if (modulus.degree() < 2 || !curves::BinaryField(modulus).is_field()) {
    table.refuse_key(key,
                     "is not an irreducible polynomial of degree 2 or more; list each of its "
                     "exponents once, as in [131, 13, 2, 1, 0]");
  }
  if (table.has("m") && table.integer("m", 2, most_degree) != modulus.degree()) {
    table.refuse_key("m", fmt::format("must be {}, the degree of the modulus", modulus.degree()));
  }
  return Field(curves::BinaryField(modulus));
}

Integer read_coefficient(const Table& table, const std::string& key, const Field& field) {
  Integer value = read_number(table, key);
  if (!field.binary()) return curves::residue(value, field.size());
  if (!field.contains(value)) table.refuse_key(key, "is not in the field; give at most m bits");
  return value;
}

Curve read_curve(const Table& table) {
  const bool is_binary = table.has("m") || table.has("modulus_exponents");
  if (!is_binary && !table.has("p")) {
    table.refuse_key("curve", "is missing; name a curve, or give p, a, b and order");
  }
  const Field field = is_binary ? read_binary_field(table) : read_prime_field(table);
  Curve curve(field, read_coefficient(table, "a", field), read_coefficient(table, "b", field));
  if (curve.is_singular()) {
    table.refuse_key("b", fmt::format("makes the curve singular ({} = 0); check a and b",
                                      is_binary ? "b" : "4a^3 + 27b^2"));
  }
  return curve;
}

const curves::NamedCurve& read_named_curve(const Table& table) {
  for (const char* key : {"p", "a", "b", "m", "modulus_exponents"}) {
    if (table.has(key)) table.refuse_key(key, "cannot stand beside a named curve; remove one");
  }
  std::vector<std::string> names;
  for (const curves::NamedCurve& named : curves::named_curves()) names.push_back(named.name);
  return *std::ranges::find(curves::named_curves(), table.choice("curve", names),
                            &curves::NamedCurve::name);
}

Point read_point(const Table& table, const std::string& key, const Curve& curve) {
  if (!table.has(key)) table.refuse_key(key, R"(is missing; add it as ["x", "y"])");
  const Json& pair = table.json().at(key);
  if (!pair.is_array() || pair.size() != 2) table.refuse_key(key, R"(must be a pair ["x", "y"])");
  Point point{number_in(pair[0], table, key), number_in(pair[1], table, key)};
  if (!curve.field().contains(point.x) || !curve.field().contains(point.y)) {
    table.refuse_key(key, "is not on the curve: a coordinate is outside the field; reduce it");
  }
  if (!curve.contains(point)) {
    table.refuse_key(key, "is not on the curve " + curve.equation() + "; check its coordinates");
  }
  return point;
}

void check_order(const Table& table, const curves::Instance& instance) {
  const Integer& size = instance.curve.field().size();
  if (instance.order < 1 || instance.order > size + 1 + sqrt(Integer(4 * size))) {
    table.refuse_key("order", "is wrong: no curve over this field has so many points, or so few");
  }
  if (!instance.curve.multiply(instance.order, instance.base).infinite) {
    table.refuse_key("order",
                     "is wrong: order * P is not the point at infinity; give the order of P");
  }
}

Json pair_of(const Point& point) {
  return Json::array({hex_text(point.x), hex_text(point.y)});
}

}  // namespace

Integer read_number(const Table& table, const std::string& key) {
  if (!table.has(key)) table.refuse_key(key, "is missing; add it");
  return number_in(table.json().at(key), table, key);
}

Problem read_problem(const Table& table) {
  table.choice("kind", {"ecdlp"});
  table.allow_only(
      {"kind", "curve", "p", "m", "modulus_exponents", "a", "b", "order", "factors", "P", "Q"});
  const curves::NamedCurve* named = table.has("curve") ? &read_named_curve(table) : nullptr;
  Problem problem{table, named ? named->name : "",
                  named ? named->instance : curves::Instance{read_curve(table)}};
  curves::Instance& instance = problem.instance;
  if (!named || table.has("order")) instance.order = read_number(table, "order");
  if (!named || table.has("P")) instance.base = read_point(table, "P", instance.curve);
  if (!named || table.has("Q")) instance.target = read_point(table, "Q", instance.curve);
  check_order(table, instance);
  if (table.has("factors")) {
    for (const Json& value : table.json().at("factors")) {
      const Integer& factor =
          problem.known_factors.emplace_back(number_in(value, table, "factors"));
      if (factor < 1 || instance.order % factor != 0) {
        table.refuse_key("factors",
                         "has " + factor.get_str() + ", which does not divide the order");
      }
    }
  }
  return problem;
}

Json resolved_table(const Problem& problem) {
  const auto& [curve, order, base, target] = problem.instance;
  Json table{{"kind", "ecdlp"}};
  if (!problem.name.empty()) {
    table["curve"] = problem.name;
  } else {
    if (const auto& binary = curve.field().binary()) {
      for (int exponent = binary->degree(); exponent >= 0; --exponent) {
        if (binary->modulus().bit(exponent)) table["modulus_exponents"].push_back(exponent);
      }
    } else {
      table["p"] = hex_text(curve.field().size());
    }
    table["a"] = hex_text(curve.a());
    table["b"] = hex_text(curve.b());
  }
  table["order"] = hex_text(order);
  for (const Integer& factor : problem.known_factors) table["factors"].push_back(hex_text(factor));
  table["P"] = pair_of(base);
  table["Q"] = pair_of(target);
  return table;
}

Verdict verify_log(const Problem& problem, const Integer& log) {
  const auto& [curve, order, base, target] = problem.instance;
  const auto shown = [](const Point& point) {
    return point.infinite ? "the point at infinity"
                          : fmt::format("({}, {})", hex_text(point.x), hex_text(point.y));
  };
  const Point product = curve.multiply(curves::residue(log, order), base);
  if (product != target) {
    return Verdict::failed(
        fmt::format("{} * P is {}, not Q = {}", log.get_str(), shown(product), shown(target)));
  }
  return Verdict::proved(fmt::format("{} * P = Q on {}, with P = {} and Q = {}", log.get_str(),
                                     problem.name.empty() ? curve.equation() : problem.name,
                                     shown(base), shown(target)));
}

}  // namespace wagner::dlog
