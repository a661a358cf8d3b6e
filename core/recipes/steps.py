"""How a recipe gets to its lists: the steps on the page, and the inputs that they are run for."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from core.page.controls import Target
from core.wording import counted

Action = Literal["type", "choose", "tick", "untick", "click", "enter", "dismiss"]
InputKind = Literal["", "terms", "urls", "options", "links"]
# For each kind, the column that it adds, and what one input is called.
_WORDS: dict[InputKind, tuple[str, str]] = {
    "": ("", "list"),
    "terms": ("search", "search term"),
    "urls": ("start_url", "address"),
    "options": ("option", "option"),
    "links": ("list", "link"),
}
_SENTENCES: dict[Action, str] = {
    "type": "Type {value} in {target}",
    "choose": "Choose {value} in {target}",
    "tick": "Tick {target}",
    "untick": "Untick {target}",
    "click": "Click {target}",
    "enter": "Press Enter in {target}",
    "dismiss": "Dismiss the consent dialog with {target}, if it shows",
}


class Step(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    action: Action
    target: Target
    value: str = ""  # what is typed or chosen
    varies: bool = False  # each input takes the place of the value

    @property
    def has_value(self) -> bool:
        return self.action in ("type", "choose")

    @property
    def sentence(self) -> str:
        """
        >>> Step("type", Target("field", "Town"), "Leeds").sentence
        'Type “Leeds” in “Town”'
        """
        each = "each option" if self.action == "choose" else "each term"
        label = self.target.label or self.target.name
        return _SENTENCES[self.action].format(
            value=each if self.varies else f"“{self.value}”",
            target=f"“{label[:60]}”" if label else f"the unnamed {self.target.role}",
        )


class Inputs(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Each gives one list, and all the lists make one table."""

    kind: InputKind = ""
    values: tuple[str, ...] = ()  # without any, the options and links are those that the page has
    control: str = ""  # the text or CSS selector of the search box, the drop-down or one link

    @property
    def column(self) -> str:
        return _WORDS[self.kind][0]

    @property
    def noun(self) -> str:
        return _WORDS[self.kind][1]

    def count(self, number: int) -> str:
        return counted(number, self.noun, "addresses" * (self.kind == "urls"))


def fit_steps(steps: tuple[Step, ...], inputs: Inputs) -> tuple[Step, ...]:
    """A step varies only if it can take these inputs. Otherwise it has its own value."""
    takers = {"terms": ("type", "choose"), "options": ("choose",)}.get(inputs.kind, ())
    return tuple(replace(step, varies=step.varies and step.action in takers) for step in steps)
