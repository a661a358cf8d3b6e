"""A recipe's result for one page: for `extract`, URL lists, detail pages and crawls alike."""

from pathlib import Path
from typing import Any

from core.jobs.pages.result import PageResult
from core.page.selectors import Selectors
from core.recipes.paging import find_paging_for
from core.recipes.read import read_page
from core.recipes.recipe import Recipe
from core.templates.evidence.model import TemplateSource
from core.text.page_text import PageText

_REPAIR = "Try: pagelens learn SOURCE --repair RECIPE -o NEW.toml"


def extract_page(
    recipe: Recipe,
    functions: Path | None,
    page_text: PageText,
    root: str | None = None,
    scores: bool = False,
    finds_pager: bool = False,
) -> PageResult:
    roots = None if root is None else Selectors(page_text.page).select(root)
    found = read_page(recipe, page_text, functions, roots)
    document: dict[str, Any] = {"url": page_text.page.url, "records": []}  # the writer adds them
    if facts := found.facts:
        about = {"url": page_text.page.url, "title": page_text.page.title, "kind": facts.kind}
        document = about | document | {"origins": facts.origins}
    if scores:
        document["scores"] = [{"score": m.score, "max_score": m.max_score} for m in found.matches]
    troubles = {name: getattr(found, name) for name in ("collapsed", "refound", "unconfirmed")}
    document |= {key: names for key, names in troubles.items() if names}
    note = f"Found in a new place: {', '.join(found.refound)}. " if found.refound else ""
    can_repair = isinstance(recipe.source, TemplateSource) and recipe.source.evidence
    table, rows = found.table, found.table.rows()
    if recipe.cleanup:  # which is for the caller, who has the rows of all pages
        table = found.fields
        rows = [row | one.values for row, one in zip(table.rows(), table.records, strict=True)]
    records = found.fields.records if finds_pager and len(found.fields.records) > 1 else []
    pagers = find_paging_for(page_text.page, records, recipe.collect).pagers if records else []
    return PageResult(
        next_page=pagers[0].href if pagers else None,
        language=page_text.page.language,
        columns=table.columns,
        rows=rows,
        document=document,
        is_inferred=facts is not None,
        is_slight=facts is not None and facts.is_slight,
        warning=f"--root {root} selects nothing." if roots == [] else found.warning,
        note=note + (_REPAIR if can_repair and any(troubles.values()) else ""),
    )
