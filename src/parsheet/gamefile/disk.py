"""Moved to `runtime.disk`."""

import sys

from parsheet.runtime import disk
from parsheet.runtime.disk import Disk, current

__all__ = ["Disk", "current"]
sys.modules[__name__] = disk
