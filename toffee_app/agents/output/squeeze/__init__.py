"""Tool output, shortened. The way in is `summary.squeeze`.

A hook loads this after every tool call, so only `re` and `json` may be imported, and each kind of output has its
own module, whose patterns are compiled only when that kind turns up.
"""
