"""Where and how the lists of a site are reached: the address, the steps and the inputs."""

from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlsplit

from msgspec.structs import replace

from core.recipes.recipe import Recipe, Source
from core.recipes.steps import Inputs, Step, fit_steps
from core.structures.signature import DetectedList
from core.workspace.draft import Draft, template_of

Steps = tuple[Step, ...]


@dataclass(eq=False)
class Start:
    """It stays with its site while the user goes from page to page, and so from list to list."""

    url: str
    steps: Steps = ()
    inputs: Inputs = field(default_factory=Inputs)
    draft: Draft = field(default_factory=lambda: Draft(Recipe()))  # of the list that it leads to
    is_reviewed: bool = True  # the user has made its steps, or has been shown them
    places: set[str] = field(default_factory=set)  # the sites that it has been through

    @classmethod
    def of(cls, recipe: Recipe, draft: Draft, is_reviewed: bool) -> Self:
        return cls(recipe.url, recipe.steps, recipe.inputs, draft, is_reviewed or not recipe.steps)

    @property
    def is_set(self) -> bool:
        return bool(self.steps or self.inputs.kind)

    @property
    def varied(self) -> Step | None:
        return next((step for step in self.steps if step.varies), None)

    @property
    def lack(self) -> str:
        """What the user has yet to give before it can run."""
        inputs = self.inputs
        if inputs.kind in ("terms", "urls"):
            return "" if inputs.values else f"Give at least one {inputs.noun}."
        if inputs.kind == "options" and not (inputs.control or self.varied):
            return "Choose a drop-down."
        return "Point at one of the links." if inputs.kind == "links" and not inputs.control else ""

    def edit(self, steps: Steps | None, inputs: Inputs | None, url: str | None) -> None:
        self.url = url or self.url
        self.inputs = self.inputs if inputs is None else inputs
        self.steps = fit_steps(self.steps if steps is None else steps, self.inputs)

    def covers(self, url: str) -> bool:
        starts = [self.url, *self.inputs.values * (self.inputs.kind == "urls")]
        return any(
            url.startswith(place) for place in {*map(place_of, starts), *self.places} if place
        )

    def may_lead_to(self, source: Source, url: str) -> bool:
        """Not to what the start page has in place of a saved recipe's list."""
        own = self.draft.recipe
        is_saved = self.draft.is_pinned and own.has_start and not template_of(own).template
        return not (is_saved and url == self.url) and (
            bool(self.steps) or isinstance(source, DetectedList)
        )

    def write_to(self, draft: Draft) -> None:
        """So that it counts as unsaved work."""
        recipe = self.apply(draft.recipe)
        draft.recipe = recipe if self.is_set else replace(recipe, url=draft.recipe.url)

    def apply(self, recipe: Recipe) -> Recipe:
        is_listed = self.inputs.kind == "urls" and self.inputs.values
        url = self.inputs.values[0] if is_listed else self.url
        return replace(recipe, url=url, steps=self.steps, inputs=self.inputs)


def place_of(url: str) -> str:
    """A site, or the folder of a saved page."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}/" if parts.netloc else url.rpartition("/")[0]


def add_step(steps: Steps, new: Step) -> Steps:
    """What the user does twice to one control is one step, as is opening a list and picking."""
    if not steps:
        return (new,)
    last, is_ticked = steps[-1], {steps[-1].action, new.action} <= {"tick", "untick"}
    is_repeat = is_ticked or (new.has_value and new.action == last.action)
    if is_repeat and last.target.path == new.target.path:
        return (*steps[:-1], replace(last, action=new.action, value=new.value))
    if (last.action, last.target.role, new.target.role) == ("click", "dropdown", "option"):
        return (*steps[:-1], Step("choose", last.target, new.target.label))
    return (*steps, new)


def vary_step(steps: Steps, index: int | None) -> Steps:
    """Only one step takes the input."""
    return tuple(replace(step, varies=at == index) for at, step in enumerate(steps))


def move_step(steps: Steps, index: int, to: int) -> Steps:
    moved = list(steps)
    moved.insert(to, moved.pop(index))
    return tuple(moved)
