"""What a finished table says of its rank, and whether the best one is the page's main list."""

from core.structures.ranking import Factor, product
from core.structures.tabulation import Tabulation


def table_factors(tabulation: Tabulation) -> list[Factor]:
    return []


def why_not_main(tabulation: Tabulation, factors: list[Factor]) -> str:
    return "" if product(factors) > 1 else "too slight to be the main list"
