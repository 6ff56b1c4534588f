"""Scans in machine code. `scanner.compiled` is the way in.

The rules are compiled by `parsheet.native`; the ledger, the windows and the order of the subjects are here. Windows
are scored by other code than the simulator's, so that the two agreeing is evidence.
"""
