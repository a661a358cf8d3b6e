"""Small parts for the sites that the tests serve."""


def links(*addresses):
    return "".join(f'<a href="{address}">to {address}</a>' for address in addresses)


def moved(target, status=302, **headers):
    return status, {"Location": target} | headers, ""


def typed(content_type, body, **headers):
    return 200, {"Content-Type": content_type} | headers, body


class Everywhere(dict):
    """Routes that answer every path but those of robots.txt and the sitemap."""

    def __init__(self, answer):
        self.answer = answer

    def get(self, path, default):
        is_missing = path in ("/robots.txt", "/sitemap.xml")
        return (404, {}, "") if is_missing else lambda request: self.answer(path)
