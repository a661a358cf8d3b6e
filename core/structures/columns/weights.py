"""What speaks for two cells being of one field. Weights add up, and are set by hand."""

ENOUGH = 0.5  # the fit that a cell needs to join a slot

# Where they stand. The last four count only if the paths differ.
SAME_LABEL = 3.0  # which settles it
SAME_PATH = 0.8
SHARED_STEPS = 0.3  # times the share of the tags and classes on the way that both have
SHARED_OWN_STEPS = 0.3  # the same, of the element's own
SAME_PATH_KEY = 0.15
SAME_GRID_COLUMN = 0.5

# How they look.
SAME_FONT = 0.15
SAME_COLOUR = 0.1
SAME_HEADING = 0.3

# What they say.
SAME_KIND = 0.1
BOTH_PRICES_OR_DATES = 0.35
OTHER_KIND = -0.2
ONE_LABEL = -0.3  # and the other has none

# Where one path holds several fields.
SHARED_KEYWORDS = 0.8  # times the share that both have
CROWDED = -0.3
BOTH_FIRST_IN_CROWD = 0.6

# Their order, and what the slot has taken so far.
BOTH_FIRST = 0.15  # of their sort in the record
OUT_OF_ORDER = -0.25  # the slot is not between those of the cell's neighbours
SEEN_BEFORE = 0.2
