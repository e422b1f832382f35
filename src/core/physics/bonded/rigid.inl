/// U = 0. The stages of RATTLE keep its length.
struct RigidBond : VirtualBond {
  double r = 0, ptol = 1e-3, vtol = 1e-3;

  DOPPIO_FORMULA double range() const { return r; }

  template <class Table> static void describe(Table& table) {
    table.bond_potential("RigidBond",
                         "0. RATTLE keeps its length, and it adds nothing to the pressure.");
    table.required("r", &RigidBond::r, Bound::positive, "Length.");
    table.optional("ptol", &RigidBond::ptol, Bound::positive, "Relative tolerance of the length.");
    table.optional("vtol", &RigidBond::vtol, Bound::positive,
                   "Tolerance of the relative velocity times the bond vector.");
  }
};
