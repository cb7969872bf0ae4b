"""Tells Numba where compiled kernels are kept."""

from numba import config
from numba.core.caching import UserProvidedCacheLocator


class Locator(UserProvidedCacheLocator):
    """Numba's own names the folder after the source's path, which differs on each computer."""

    def get_cache_path(self) -> str:
        return f"{config.CACHE_DIR}/generic"  # type: ignore[attr-defined]
