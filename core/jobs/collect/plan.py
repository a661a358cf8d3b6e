"""What to collect, and how far to go."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from core.recipes.recipe import Recipe, Viewport


class Plan(Struct, frozen=True):
    """A recipe, and what a run needs that a recipe never stores."""

    recipe: Recipe = Recipe()
    functions: str = ""  # the user's file of functions for the recipe's templates
    sample_link: str = ""  # a detail link that the list had when the user chose it
    offers_data: bool = False  # keep the page's data, for columns that are switched on later

    @property
    def functions_file(self) -> Path | None:
        return Path(self.functions) if self.functions else None

    def is_same_job(self, other: "Plan") -> bool:
        """Whether one can resume the other. Column edits apply to the rows once they are stored."""
        one, two = (
            replace(p.recipe, columns=(), cleanup=(), viewport=Viewport()) for p in (self, other)
        )
        return one == two and self.functions == other.functions


class Input(Struct, frozen=True, array_like=True):
    """One list of a run that has many. Job stores keep it."""

    value: str  # as its column has it
    url: str = ""  # where it starts, if not where the recipe does


class Limits(Struct, frozen=True):
    pages: int = 10_000
    rows: int = 1_000_000
    seconds: float = 86_400.0  # for this run; the others count earlier runs of the job too
    delay: float | None = None  # seconds between requests; None is the polite default
    timeout: float = 30.0  # seconds to wait for the next rows
