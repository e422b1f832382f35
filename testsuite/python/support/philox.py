"""The thermostat's noise, from the definition of Philox (Salmon et al. 2011) and base/noise.hpp."""

import numpy as np

WORD = 2**32
LANGEVIN_STREAM, TORQUE_STREAM = 1, 2


def philox4x32(counter, key):
    """Ten rounds on four words, each of which may be an array."""
    a, b, c, d = (np.asarray(word, dtype=object) for word in counter)
    first_key, second_key = key
    for _ in range(10):
        one, other = 0xD2511F53 * a, 0xCD9E8D57 * c
        a, b, c, d = (
            other // WORD ^ b ^ first_key,
            other % WORD,
            one // WORD ^ d ^ second_key,
            one % WORD,
        )
        first_key, second_key = (first_key + 0x9E3779B9) % WORD, (second_key + 0xBB67AE85) % WORD
    return a, b, c, d


def uniform_noise(seed, step, ids, stream=LANGEVIN_STREAM):
    """Three variates on (-1/2, 1/2) for each id."""
    counter = ids, 0, step % WORD, step // WORD | stream << 24
    words = philox4x32(counter, key=(seed % WORD, seed // WORD))
    return (np.column_stack(words[:3]).astype(float) + 0.5) / WORD - 0.5
