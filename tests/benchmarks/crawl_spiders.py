"""The peers of the crawl benchmark. Run by a Python that has Scrapy: `FILE stock|tuned URL`."""

import sys
from urllib.parse import urljoin

import scrapy
from lxml import etree
from scrapy.crawler import CrawlerProcess
from scrapy.http import HtmlResponse
from scrapy.linkextractors import LinkExtractor

SETTINGS = {
    "CONCURRENT_REQUESTS": 16,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
    "DOWNLOAD_DELAY": 0,
    "ROBOTSTXT_OBEY": True,
    "LOG_LEVEL": "ERROR",
    "TELNETCONSOLE_ENABLED": False,
}


class Stock(scrapy.Spider):
    name = "stock"
    extractor = LinkExtractor()

    def parse(self, response):
        print(response.url)
        if isinstance(response, HtmlResponse):
            for url in self.links(response):
                if url.startswith(self.start_urls[0]):
                    yield scrapy.Request(url)

    def links(self, response):
        return (link.url for link in self.extractor.extract_links(response))


class Tuned(Stock):
    """Drops fragments and repeats before it resolves a link or makes a request."""

    name = "tuned"

    def __init__(self, **options):
        super().__init__(**options)
        self.seen = set(self.start_urls)

    def links(self, response):
        hrefs = etree.HTML(response.body).xpath("//a/@href", smart_strings=False)
        addresses = {href.partition("#")[0] for href in hrefs}
        new = {urljoin(response.url, address) for address in addresses} - self.seen
        self.seen |= new
        return new


if __name__ == "__main__":
    process = CrawlerProcess(SETTINGS)
    process.crawl({"stock": Stock, "tuned": Tuned}[sys.argv[1]], start_urls=[sys.argv[2]])
    process.start()
