"""Playwright and Scrapy scripts that read a table without Pagelens."""
