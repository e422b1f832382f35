/// Lennard-Jones between two ellipsoids of revolution, less its value at the cutoff in the same
/// directions. Beside r it depends on the cosines a = n.u, b = n.w and c = u.w between the
/// separation n and the directors u and w.
struct GayBerne {
  double eps = 0, sig = 0, cut = -1, k1 = 1, k2 = 1, mu = 1, nu = 0;
  double shape_anisotropy = 0, depth_anisotropy = 0;

  /// A function and its derivatives by a, b and c.
  struct Slopes {
    double value, by_a, by_b, by_c;
  };
  struct Value {
    Slopes energy;
    double force;  ///< -dU/dr
  };

  DOPPIO_FORMULA double range() const { return cut; }
  DOPPIO_FORMULA bool acts() const { return eps != 0 && sig > 0 && cut > 0; }

  char const* prepare() {
    if (!acts()) return nullptr;
    if (k1 <= 0 || k2 <= 0 || mu == 0) return "k1 and k2 must be positive, and mu must not be zero";
    double const root = std::pow(k2, 1 / mu);
    shape_anisotropy = (k1 * k1 - 1) / (k1 * k1 + 1);
    depth_anisotropy = (root - 1) / (root + 1);
    return nullptr;
  }

  /// G, with the derivatives of its logarithm.
  DOPPIO_FORMULA static Slopes overlap(double chi, double a, double b, double c) {
    double const sum = (a + b) / (1 + chi * c);
    double const difference = (a - b) / (1 - chi * c);
    double const g = 1 - 0.5 * chi * (sum * (a + b) + difference * (a - b));
    double const factor = -chi / g;
    return {g, factor * (sum + difference), factor * (sum - difference),
            -0.5 * chi * factor * (sum * sum - difference * difference)};
  }

  DOPPIO_FORMULA Value at(double r, double a, double b, double c) const {
    Slopes const shape = overlap(shape_anisotropy, a, b, c);
    Slopes const depth = overlap(depth_anisotropy, a, b, c);
    double const chi2 = shape_anisotropy * shape_anisotropy;
    double const alignment = 1 - chi2 * c * c;
    double const strength =
        eps * std::exp(mu * std::log(depth.value) - 0.5 * nu * std::log(alignment));
    double const contact = sig / std::sqrt(shape.value);
    Radial<double> const here = TwelveSix::plain(strength, sig, r - contact + sig);
    Radial<double> const end = TwelveSix::plain(strength, sig, cut - contact + sig);

    double const energy = here.energy - end.energy;
    double const by_shape = -0.5 * contact * (here.force - end.force);
    return {{energy, mu * energy * depth.by_a + by_shape * shape.by_a,
             mu * energy * depth.by_b + by_shape * shape.by_b,
             energy * (mu * depth.by_c + nu * chi2 * c / alignment) + by_shape * shape.by_c},
            here.force};
  }

  template <class Table> static void describe(Table& table) {
    using Self = GayBerne;
    table.pair_potential(
        "gay_berne", "GayBerneInteraction",
        "Lennard-Jones between ellipsoids along the directors, shifted to zero at the cutoff.");
    table.required("eps", &Self::eps, Bound::any, "Scale of the energy.");
    table.required("sig", &Self::sig, Bound::non_negative, "Diameter across the director.");
    table.required("cut", &Self::cut, Bound::any, "End of the range.");
    table.required("k1", &Self::k1, Bound::any, "Length over diameter.");
    table.required("k2", &Self::k2, Bound::any,
                   "Depth of the well side by side, over that end to end.");
    table.required("mu", &Self::mu, Bound::any, "Exponent of the anisotropy of the depth.");
    table.required("nu", &Self::nu, Bound::any, "Exponent of the alignment.");
  }
};
