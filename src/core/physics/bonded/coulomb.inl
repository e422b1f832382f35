// Both need more than a length, so they are empty here and act through `charged_bond`.

struct BondedCoulomb : VirtualBond {
  double prefactor = 0;

  template <class Table> static void describe(Table& table) {
    table.bond_potential("BondedCoulomb", "prefactor q1 q2 / r. It needs no solver.");
    table.required("prefactor", &BondedCoulomb::prefactor, Bound::any, "Bjerrum length times kT.");
  }
};

struct BondedCoulombSRBond : VirtualBond {
  double q1q2 = 0;

  template <class Table> static void describe(Table& table) {
    table.bond_potential("BondedCoulombSRBond", "the real-space term of the active solver.");
    table.required("q1q2", &BondedCoulombSRBond::q1q2, Bound::any,
                   "Stands for the product of the charges.");
  }
};
