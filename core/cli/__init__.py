"""Commands: arguments in, JSON out."""
