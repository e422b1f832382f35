"""The parts of `system.offload`."""

BONDED = ("bonds", "angles", "dihedrals")
PARTS = ("engine", *BONDED, "electrostatics")


def on_device(system):
    return {name for name in PARTS if getattr(system.offload, name).on_device}


def place(system, parts):
    """Leaves these parts on the device, and the others on the host."""
    for name in PARTS:
        part = getattr(system.offload, name)
        (part.to_device if name in parts else part.from_device)()
