"""What each signal is worth. They are set by hand; `tests/structures/pager` holds them in place."""

ENOUGH = 3.0  # for a control to be offered

WEIGHTS = {
    # What a control is. Only the strongest of these counts. A way is on or back, by one page.
    "declares its way": 5.0,
    "says its way": 5.0,
    "says more": 5.0,
    "hints at more": 3.5,
    "icon for its way": 3.5,
    "named for its way": 3.0,
    "hints at its way": 2.0,
    "address alone": 1.0,
    # What bears that out, or does not.
    "second sign": 1.0,
    "address fits": 2.0,
    "in a pager": 1.0,
    "worked before": 1.5,
    "another worked before": -1.0,
    "leads to another section": -2.0,
    "skips pages": -3.0,
    "like a banner's arrow": -4.0,
    # Where it stands.
    "above the list": -0.4,
    "off to one side": -0.5,
    "in a roomy pager": -1.0,
    "far away": -2.5,
    "under another heading": -2.5,
    "in a side column": -3.0,
    "among other content": -4.0,
    "in another widget": -100.0,
}

Signals = dict[str, float]  # how far each one applies, from 0 to 1


def weigh(signals: Signals) -> float:
    return sum(WEIGHTS[name] * share for name, share in signals.items())
