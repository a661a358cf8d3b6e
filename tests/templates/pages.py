"""A small shop, before and after a redesign."""

PRODUCTS = [
    (
        "Morning Mug",
        "£14.00",
        "EX-MUG-101",
        "Stoneware",
        "Holds a large coffee, and keeps it warm.",
    ),
    ("Brass Reading Lamp", "£189.50", "EX-LMP-7", "Brass", "Its arm swings out over any armchair."),
    ("Meadow Vase", "£32.00", "EX-VAS-220", "Glass", "Blown by mouth, so no two are the same."),
    ("Counter Stool", "£75.00", "EX-STL-31", "Oak", "Tall enough for a kitchen island."),
    ("Herb Pot", "£9.50", "EX-POT-4", "Clay", "Drains well and fits on a windowsill."),
    ("Round Teapot", "£41.00", "EX-TEA-12", "Porcelain", "Pours four cups without a drip."),
]
FIELDS = ("title", "price", "sku", "material", "description")
MENU = '<nav class="menu"><a href="/">Home</a> <a href="/help">Help</a></nav>'


def values(index):
    return dict(zip(FIELDS, PRODUCTS[index], strict=True))


def detail(index, without=(), **changed):
    it = values(index) | changed
    rows = {
        "price": f'<p class="offer"><span class="price">{it["price"]}</span></p>',
        "description": f'<p class="blurb">{it["description"]}</p>',
        "sku": f"<dt>SKU</dt><dd>{it['sku']}</dd>",
        "material": f"<dt>Material</dt><dd>{it['material']}</dd>",
    } | dict.fromkeys(without, "")
    related = "".join(
        f'<li><a href="/{n}">{title}</a> <span class="price">{price}</span></li>'
        for n, (title, price, *_) in enumerate(PRODUCTS[:4])
        if n != index
    )
    return f"""<title>{it["title"]} | Home Store</title>{MENU}
      <main class="page"><article class="product"><h1>{it["title"]}</h1>
        {rows["price"]}{rows["description"]}
        <dl class="facts">{rows["sku"]}{rows["material"]}<dt>Origin</dt><dd>Portugal</dd></dl>
      </article>
      <aside class="also"><h2>You may also like</h2><ul>{related}</ul></aside></main>"""


def redesigned_detail(index):
    """Other tags, names, styles and order, with the taught product among the related ones."""
    it = values(index)
    return f"""<title>Buy {it["title"]} - Home Store</title>
      <style>body {{ font: 15px sans-serif; margin: 0 90px }}</style>
      <div class="banner">Free delivery over <b>£50.00</b></div>{MENU.replace("menu", "top")}
      <section class="pdp"><h2 class="pdp-name" style="font-size: 34px">{it["title"]}</h2>
        <table class="spec"><tr><th>Origin</th><td>Portugal</td></tr>
          <tr><th>Material</th><td>{it["material"]}</td></tr></table>
        <div class="pdp-code">SKU: {it["sku"]}</div>
        <div class="pdp-summary">{it["description"]}</div>
        <div class="buy"><strong class="pdp-price">{it["price"]}</strong><button>Buy</button></div>
      </section>
      <aside class="more"><div><a href="/0">Morning Mug</a> <i>£14.00</i></div></aside>"""


def anonymous_detail(index):
    """Nothing says what the price is, and it stands next to other texts than it did."""
    page = detail(index).replace('class="price"', 'class="p"').replace('class="offer"', 'class="o"')
    return page.replace('<p class="blurb">', '<p>Ships today</p><p class="blurb">')


def listing(card, products=PRODUCTS, around='<ul class="products">{}</ul>'):
    cards = "".join(
        card.format(n=n, **dict(zip(FIELDS, product, strict=True)))
        for n, product in enumerate(products)
    )
    return f'<title>Homeware</title>{MENU}<main class="page"><h1>Homeware</h1>{around.format(cards)}</main>'


CARD = """<li class="product"><h2 class="name"><a href="https://shop.example/p/{n}">{title}</a></h2>
  <p class="blurb">{description}</p><p class="price">{price}</p><p class="code">Code: {sku}</p></li>"""
