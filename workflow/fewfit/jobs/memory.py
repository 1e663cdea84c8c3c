"""Keep freed memory for the next split, where the C library is glibc."""

import ctypes
import platform

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # see mallopt(3)
_LARGEST_KEPT = 2**25  # bytes in one array: the most that glibc allows
_MOST_KEPT = 2**27


def keep_freed_memory() -> None:
    """Otherwise each split's arrays go back to the system, and come again a page at a time."""
    if platform.libc_ver()[0] == "glibc":
        library = ctypes.CDLL(None)
        library.mallopt(_MMAP_THRESHOLD, _LARGEST_KEPT)
        library.mallopt(_TRIM_THRESHOLD, _MOST_KEPT)
