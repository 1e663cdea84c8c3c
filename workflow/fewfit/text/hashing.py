"""MurmurHash3 (Appleby 2011) of many stretches of one text at once, as scikit-learn hashes terms.

Its own vectorisers make a Python string of every term, and take a second to import.
"""

import numpy as np

from fewfit.arrays import Ints

_OF_BYTES = np.array([0, 0xFF, 0xFFFF, 0xFFFFFF], np.uint32)


def hashes_of(text: bytes, starts: Ints, ends: Ints) -> Ints:
    """Of each `text[start:end]`, without its sign."""
    blocks = np.ndarray(len(text) + 1, "<u4", text + bytes(4), strides=1)  # one from each byte
    state, at = np.zeros(len(starts), np.uint32), starts.copy()
    left = np.flatnonzero(ends - at >= 4)
    while len(left):
        state[left] = _turned(state[left] ^ _mixed(blocks[at[left]]), 13) * 5 + 0xE6546B64
        at[left] += 4
        left = left[ends[left] - at[left] >= 4]
    state ^= _mixed(blocks[at] & _OF_BYTES[ends - at]) ^ (ends - starts).astype(np.uint32)
    state = (state ^ state >> 16) * 0x85EBCA6B
    state = (state ^ state >> 13) * 0xC2B2AE35
    return np.abs((state ^ state >> 16).view(np.int32).astype(np.int64))


def _mixed(blocks: np.ndarray) -> np.ndarray:
    return _turned(blocks * 0xCC9E2D51, 15) * 0x1B873593


def _turned(numbers: np.ndarray, bits: int) -> np.ndarray:
    return numbers << bits | numbers >> 32 - bits
