#include "curves/named_curves.hpp"

namespace wagner::curves {
namespace {

Curve prime_curve(const char* prime, const char* a, const char* b) {
  return {Field(Integer(prime)), Integer(a), Integer(b)};
}

Curve koblitz_curve(const std::vector<int64_t>& modulus_exponents, int a) {
  return {Field(BinaryField(Polynomial::with_terms(modulus_exponents))), a, 1};
}

Point point_at(const char* x, const char* y) {
  return {Integer(x), Integer(y)};
}

}  // namespace

const std::vector<NamedCurve>& named_curves() {
  static const std::vector<NamedCurve> curves{
      {"ECCp-79",
       {prime_curve("0x62ce5177412aca899cf5", "0x39c95e6dddb1bc45733c", "0x1f16d880e89d5a1c0ed1"),
        Integer("0x62ce5177407b7258dc31"),
        point_at("0x315d4b201c208475057d", "0x35f3df5ab370252450a"),
        point_at("0x679834cefb7215dc365", "0x4084bc50388c4e6fdfab")}},
      {"ECCp-89",
       {prime_curve("0x158685c903f1643908ba955", "0x6f39b6cc51504a8ac22e63",
                    "0x647e7ea1062ae69a7d1037"),
        Integer("0x158685c903ef906d7f58d47"),
        point_at("0xc031d875dbf8e60be95b0a", "0x6f82c1f879745bf676d0a"),
        point_at("0xde1aa94ff94db64e763e2d", "0x2a44c4c2d4ee27fa0a4ba9")}},
      {"ECCp-97",
       {prime_curve("0x16ea1595ed21ae4d8d8420e35", "0x47370916a603b07657c305c4",
                    "0x1124df86d04064f503d9925af"),
        Integer("0x16ea1595ed21ae98fb6cca20d"),
        point_at("0xd5d9e9dff58a9232a2749ebc", "0x11b34ae5aab7c7ae55d6abdb5"),
        point_at("0xdf7e84c42fef50c5316c508a", "0xf259bc583729da0fe8b97336")}},
      {"ECCp-109",
       {prime_curve("0x1bd579792b380b5b521e6d9fb599", "0xfd4c926fd178e9805e663021744",
                    "0x153d3cbb508ffe3a7f31ff4faffd"),
        Integer("0x1bd579792b380b049c4d13a75ae5"),
        point_at("0x4cc974ebbcbfdc3636feb9f11c7", "0x7611b0eb1229c0bfc5f35521692"),
        point_at("0x233857e4e8b5f0055126e7d7b7c", "0x19c8c91063eb4276371d68b6b4d9")}},
      {"secp112r1",
       {prime_curve("0xdb7c2abf62e35e668076bead208b", "0xdb7c2abf62e35e668076bead2088",
                    "0x659ef8ba043916eede8911702b22"),
        Integer("0xdb7c2abf62e35e7628dfac6561c5"),
        point_at("0x9487239995a5ee76b55f9c2f098", "0xa89ce5af8724c0a23e0e0ff77500"),
        point_at("0x45cf81634b4ca4c6aac505843b94", "0xbda8eea7a5004255fa03c48d4ae8")}},
      {"ECC2K-95",
       {koblitz_curve({97, 6, 0}, 0), Integer("0x7fffffffffffa9fed6609af7"),
        point_at("0x8a84fb02034f7771dc940097", "0x1d2f10a471d48a720f18f6339"),
        point_at("0xe0bc08ac5818f303e2b05e90", "0x134c028fc3393124d673e6f8e")}},
      {"ECC2K-108",
       {koblitz_curve({109, 9, 2, 1, 0}, 1), Integer("0xfffffffffffffa621b02c383e9b"),
        point_at("0x478c46cc96338ced91565e17257", "0x1e7965e4a3afb73a48fc9ab790e9"),
        point_at("0x1ff0ce5ec61893f2119c3077c59e", "0x1f20e9b010ac691c9b87b438241d")}},
      {"ECC2K-130",
       {koblitz_curve({131, 13, 2, 1, 0}, 0), Integer("0x200000000000000004d4fdd5703a3f269"),
        point_at("0x51c99bfa6f18de467c80c23b98c7994aa", "0x42ea2d112ecec71fcf7e000d7efc978bd"),
        point_at("0x6c997f3e7f2c66a4a5d2fda13756a37b1", "0x4a38d11829d32d347bd0c0f584d546e9a")}},
  };
  return curves;
}

}  // namespace wagner::curves
