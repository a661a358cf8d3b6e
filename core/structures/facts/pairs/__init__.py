"""Labels with their values, however a page marks them up."""
