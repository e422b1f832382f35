"""Step and noise counters, which only a checkpoint can set."""


def with_clock(system, **entries):
    """The System as it would load from a checkpoint whose clock has these entries."""
    restore, arguments, (settings, attributes) = system.__reduce__()
    clock = settings["_state"]["clock"]
    assert entries.keys() <= clock.keys()
    clock.update(entries)
    loaded = restore(*arguments)
    loaded.__setstate__((settings, attributes))
    return loaded
