"""Crawling a site: the run, its frontier in the job store, and its results."""
