"""What the readers refuse, each far above any real export. docs/exports.md lists them."""

MEGABYTE = 1_000_000

RECORD_CHARS = 100 * MEGABYTE  # one conversation in a JSON export, or one record of an activity log
TEXT_CHARS = 50 * MEGABYTE  # a saved page or a pasted chat, which is read whole
TEXT_LINES = 300_000
PAGE_TAGS = 1_000_000
PAGE_DEPTH = 256
STREAM_BYTES = 20_000 * MEGABYTE  # standard input, which is copied to a temporary file
EXPANSION = 200  # unpacked bytes for each byte of an archive
FREE_EXPANSION_BYTES = 100 * MEGABYTE  # what any archive may unpack to, however small it is
ARCHIVE_DEPTH = 3
FILES = 200_000
DAMAGED_RECORDS = 1_000
UNKNOWN_RECORDS = 1_000  # a JSON file with no chat among its first records is something else
