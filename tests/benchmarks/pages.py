"""Generated pages of any size, the same on every run."""

import random

WORDS = "amber birch copper delta ember fern granite harbour iris juniper kelp linen".split()  # noqa: SIM905
STYLE = """<style>body{font:15px sans-serif;margin:0}header{position:fixed;top:0;width:100%;height:40px;background:#123;color:#fff}
ul{display:grid;grid-template-columns:repeat(4,1fr);gap:12px;margin:60px 20px;padding:0;list-style:none}
li{position:relative;padding:10px;background:#f3f3f3;overflow:hidden}p{white-space:nowrap;overflow:hidden;text-overflow:ellipsis}
i{position:absolute;top:4px;right:4px;background:#c33;color:#fff}small{display:none}</style>"""
NODES_PER_CARD = 14


def shop(nodes, seed=0):
    """A grid of cards with badges over them, cut-off descriptions and hidden notes."""
    dice = random.Random(seed)

    def words(count):
        return " ".join(dice.choices(WORDS, k=count))

    cards = (
        f"<li><h3><a href=/item/{number}>{words(2).title()}</a></h3><p>{words(dice.randint(3, 9))}</p>"
        f"<b>£{dice.randint(1, 300)}.{dice.randint(10, 99)}</b><i>{words(1)}</i><small>{words(4)}</small><br><hr></li>"
        for number in range(nodes // NODES_PER_CARD)
    )
    return (
        f"<!doctype html><meta charset=utf-8>{STYLE}<header>Shop</header><ul>{''.join(cards)}</ul>"
    )
