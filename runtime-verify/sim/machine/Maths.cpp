#include "runtime-verify/sim/machine/Maths.h"

#include "llvm/ADT/StringMap.h"

#include <cmath>

namespace dcu::sim {
namespace {

struct Function {
  unsigned arity;
  LaneOp op;
};

double real(uint64_t bits) { return std::bit_cast<double>(bits); }

template <double (*Compute)(double)> Function unary() {
  return {1, {[](uint64_t a, uint64_t, uint64_t, uint64_t) {
            return std::bit_cast<uint64_t>(Compute(real(a)));
          }}};
}

template <double (*Compute)(double, double)> Function binary() {
  return {2, {[](uint64_t a, uint64_t b, uint64_t, uint64_t) {
            return std::bit_cast<uint64_t>(Compute(real(a), real(b)));
          }}};
}

double powerOfTen(double x) { return std::pow(10.0, x); }
double scale(double x, double exponent) { return std::ldexp(x, static_cast<int>(exponent)); }
double bessel(double order, double x) { return ::jn(static_cast<int>(order), x); }
double neumann(double order, double x) { return ::yn(static_cast<int>(order), x); }

/// `lgamma` itself writes to a global.
double logGamma(double x) {
  int sign = 0;
  return ::lgamma_r(x, &sign);
}

/// By bisection: slow, and exact enough.
double inverseErfc(double y) {
  if (!(y > 0 && y < 2))
    return y == 0 ? HUGE_VAL : y == 2 ? -HUGE_VAL : NAN;
  double low = -28, high = 28;
  for (int step = 0; step < 64; ++step) {
    const double middle = (low + high) / 2;
    (std::erfc(middle) > y ? low : high) = middle;
  }
  return y == 1 ? 0 : low;
}

} // namespace

std::optional<LaneOp> findMathsFunction(llvm::StringRef name, unsigned arity) {
  static const llvm::StringMap<Function> Functions = {
      {"acos", unary<::acos>()},
      {"acosh", unary<::acosh>()},
      {"asin", unary<::asin>()},
      {"asinh", unary<::asinh>()},
      {"atan", unary<::atan>()},
      {"atan2", binary<::atan2>()},
      {"atanh", unary<::atanh>()},
      {"cbrt", unary<::cbrt>()},
      {"ceil", unary<::ceil>()},
      {"copysign", binary<::copysign>()},
      {"cos", unary<::cos>()},
      {"cosh", unary<::cosh>()},
      {"erf", unary<::erf>()},
      {"erfc", unary<::erfc>()},
      {"erfcinv", unary<inverseErfc>()},
      {"exp", unary<::exp>()},
      {"exp10", unary<powerOfTen>()},
      {"exp2", unary<::exp2>()},
      {"expm1", unary<::expm1>()},
      {"fabs", unary<::fabs>()},
      {"fdim", binary<::fdim>()},
      {"floor", unary<::floor>()},
      {"fmax", binary<::fmax>()},
      {"fmin", binary<::fmin>()},
      {"fmod", binary<::fmod>()},
      {"hypot", binary<::hypot>()},
      {"ilogb", unary<::logb>()},
      {"j0", unary<::j0>()},
      {"j1", unary<::j1>()},
      {"jn", binary<bessel>()},
      {"ldexp", binary<scale>()},
      {"lgamma", unary<logGamma>()},
      {"llrint", unary<::rint>()},
      {"llround", unary<::round>()},
      {"log", unary<::log>()},
      {"log10", unary<::log10>()},
      {"log1p", unary<::log1p>()},
      {"log2", unary<::log2>()},
      {"logb", unary<::logb>()},
      {"lrint", unary<::rint>()},
      {"lround", unary<::round>()},
      {"maximum", binary<::fmax>()},
      {"maximumnum", binary<::fmax>()},
      {"maxnum", binary<::fmax>()},
      {"minimum", binary<::fmin>()},
      {"minimumnum", binary<::fmin>()},
      {"minnum", binary<::fmin>()},
      {"nearbyint", unary<::rint>()},
      {"pow", binary<::pow>()},
      {"powi", binary<::pow>()},
      {"remainder", binary<::remainder>()},
      {"rint", unary<::rint>()},
      {"round", unary<::round>()},
      {"roundeven", unary<::rint>()},
      {"scalbln", binary<scale>()},
      {"scalbn", binary<scale>()},
      {"sin", unary<::sin>()},
      {"sinh", unary<::sinh>()},
      {"sqrt", unary<::sqrt>()},
      {"tan", unary<::tan>()},
      {"tanh", unary<::tanh>()},
      {"tgamma", unary<::tgamma>()},
      {"trunc", unary<::trunc>()},
      {"y0", unary<::y0>()},
      {"y1", unary<::y1>()},
      {"yn", binary<neumann>()},
  };
  const auto found = Functions.find(name);
  if (found == Functions.end() || found->second.arity != arity)
    return std::nullopt;
  return found->second.op;
}

} // namespace dcu::sim
