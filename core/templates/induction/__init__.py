"""Writing templates from tables, examples and clicks."""
