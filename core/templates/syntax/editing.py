"""Small changes to a template that leave the rest of it as it was."""

from collections.abc import Iterable

from msgspec.structs import replace

from core.errors import BadInput
from core.templates.syntax.ast import Template, TemplateLine, rewrite
from core.templates.syntax.line_parser import Mistake
from core.templates.syntax.parser import set_option


def with_line(template: Template, old: TemplateLine, new: TemplateLine) -> Template:
    """With one line, and all below it, replaced."""
    lines = rewrite(template.lines, lambda line: new if line == old else line)
    return replace(template, lines=lines)


def rename_field(template: Template, old: str, new: str) -> Template:
    def rename(line: TemplateLine) -> TemplateLine:
        text = replace(line.text, name=new) if line.text and line.text.name == old else line.text
        fields = (replace(f, name=new) if f.name == old else f for f in line.attributes)
        return replace(line, text=text, attributes=tuple(fields))

    return replace(template, lines=rewrite(template.lines, rename))


def without_field(template: Template, name: str, keep_first: bool = True) -> Template:
    """Lines that only served the field go too. `keep_first` spares the line that finds records."""

    def strip(line: TemplateLine, spare: bool = False) -> TemplateLine | None:
        children = tuple(kept for child in line.children if (kept := strip(child)))
        served = name in line.names or len(children) < len(line.children)
        line = replace(line.without(name), children=children)
        return None if served and not (spare or line.names or children) else line

    lines = (strip(line, keep_first and not at) for at, line in enumerate(template.lines))
    return replace(template, lines=tuple(line for line in lines if line))


def drop_requirements(template: Template) -> Template:
    lines = rewrite(template.lines, lambda line: replace(line, required=False))
    return replace(template, lines=lines)


def with_options(template: Template, settings: Iterable[str]) -> Template:
    """After settings such as "minDepth=5"."""
    for setting in settings:
        try:
            template = replace(template, options=set_option(template.options, setting))
        except Mistake as mistake:
            raise BadInput(f"{mistake.message} {mistake.suggestion}") from None
    return template
