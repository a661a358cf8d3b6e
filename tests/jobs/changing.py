"""A shop whose stock a test changes between runs."""

from itertools import count

from tests.jobs import sites

PER_PAGE = 5


class Shop:
    """Each visit gets another session id in its links, and finds every item an hour older."""

    def __init__(self, size=12):
        self.prices = {number: f"£{number + 3}.50" for number in range(size)}
        self.broken_page = None
        self._visits, self._visit = count(2), 1
        self.routes = {"/": self._answer}

    def move_on(self):
        """Item 0 goes, item 20 comes, and item 7 gets cheaper."""
        del self.prices[0]
        self.prices |= {20: "£23.50", 7: "£1.00"}

    def _answer(self, request):
        page = int(request.path.partition("page=")[2] or 1)
        if page == self.broken_page:
            return 404, {}, "Not found"
        if page == 1:
            self._visit = next(self._visits)
        items = "".join(
            f'<li><h3><a href="/item/{n}?visit=9f8a7c{self._visit}">{sites.title(n)}</a></h3>'
            f'<p class="price">{price}</p><p class="date">{n + self._visit} hours ago</p></li>'
            for n, price in list(self.prices.items())[(page - 1) * PER_PAGE : page * PER_PAGE]
        )
        more = f'<a href="/?page={page + 1}">Next</a>' * (page * PER_PAGE < len(self.prices))
        html = f"<!doctype html><title>Shop</title><main><h1>Shop</h1><ul>{items}</ul>{more}</main>"
        return 200, {"Cache-Control": "max-age=3600"}, html
