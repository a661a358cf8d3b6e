"""Many lists, one table: each input is a start, an address and steps, of the same walk."""
