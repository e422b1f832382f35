/// x to a fixed power, for x > 0. A whole exponent, which is the usual kind, needs no logarithm.
struct Power {
  double exponent = 0;
  int whole = 0;  ///< the exponent, if it is a small whole number; else negative

  static Power of(double exponent) {
    bool const is_whole = exponent >= 0 && exponent <= 64 && exponent == std::floor(exponent);
    return {exponent, is_whole ? static_cast<int>(exponent) : -1};
  }

  template <class Real> DOPPIO_FORMULA Real operator()(Real x) const {
    return whole < 0 ? exp(Real(exponent) * log(x)) : of_whole(x);
  }

  template <class Real> DOPPIO_FORMULA Real of_whole(Real x) const {
    Real const x2 = x * x;
    Real const x4 = x2 * x2;
    Real const x8 = x4 * x4;
    Real product = (whole & 1) != 0 ? x : Real(1);
    if ((whole & 2) != 0) product = product * x2;
    if ((whole & 4) != 0) product = product * x4;
    if ((whole & 8) != 0) product = product * x8;
    for (int rest = whole / 16; rest > 0; --rest) product = product * (x8 * x8);
    return product;
  }
};
