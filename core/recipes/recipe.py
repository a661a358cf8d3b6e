"""A recipe: all that the user has set up. The window and the commands run the same one."""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec import Meta, Struct

from core.page.settings import LANGUAGE_TAG
from core.recipes.steps import Inputs, Step
from core.structures.facts.model import PageFacts
from core.structures.signature import DetectedList
from core.table.cleanup.cell_steps import Download
from core.table.cleanup.run import Cleanup
from core.table.table import DATA_PREFIX
from core.table.transforms import Arrangement
from core.templates.evidence.model import TemplateSource

Pixels = Annotated[int, Meta(ge=100, le=10_000)]
Source = DetectedList | TemplateSource | PageFacts


class Viewport(Struct, frozen=True, forbid_unknown_fields=True):
    width: Pixels = 1280
    height: Pixels = 800


class Collecting(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """How to get from the first page to the whole list."""

    paging: Literal["auto", "scroll", "none"] = "auto"
    start: Literal["first", "here"] = "first"  # for a list that opens on a later page
    next: str = ""  # the text or CSS selector of the paging control; empty to find it
    link: str = ""  # the source's field that leads to the detail pages
    details: Recipe | None = None  # what to read from each of them


class Recipe(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    url: str = ""  # where it starts
    language: Annotated[str, Meta(pattern=LANGUAGE_TAG)] = ""  # empty for the system's
    viewport: Viewport = Viewport()
    steps: tuple[Step, ...] = ()  # on that page, before the list is read
    inputs: Inputs = Inputs()
    source: Source = DetectedList()
    # Edits to the source's fields, and to those that detail pages and the run itself add.
    columns: Arrangement = ()
    cleanup: Cleanup = ()  # it runs over all the rows of a job, before the columns are arranged
    page_data: bool = False  # add all the fields of the page's JSON that it does not show
    with_facts: bool = False  # add the page's facts to a template's one record
    collect: Collecting = Collecting()

    @property
    def has_start(self) -> bool:
        """Whether it takes more than opening the address to get to its lists."""
        return bool(self.steps or self.inputs.kind)

    @property
    def cleaned_fields(self) -> set[str]:
        """Those that clean-up reads, which matter even if their columns are hidden."""
        return {name for step in self.cleanup for name in step.reads}

    @property
    def downloads_files(self) -> bool:
        details = self.collect.details.cleanup if self.collect.details else ()
        return any(isinstance(step, Download) for step in (*self.cleanup, *details))

    @property
    def wants_data(self) -> bool:
        shown = {part for spec in self.columns if spec.column.enabled for part in spec.parts}
        return self.page_data or any(
            one.startswith(DATA_PREFIX) for one in shown | self.cleaned_fields
        )
