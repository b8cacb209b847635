"""Limits on input, each far above real use. Past one, the hand or file is refused by name."""

MAX_LINE = 16 << 20
"""Characters. Some XML and JSON logs put a whole session on one line."""
MAX_TEXT_LINE = 4096
"""Characters in a line of a log that has one event on each."""
MAX_HAND = 256 << 10
"""Characters. A long real hand has under ten thousand."""
MAX_NESTING = 4
"""Archives within archives."""
MAX_EXPANSION = 500
"""Times that a file may grow when unpacked. Real logs grow five to thirty times."""
FREE_EXPANSION = 32 << 20
"""Bytes that any archive may unpack to, however small it is."""
