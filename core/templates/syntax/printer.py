"""A parsed template back to text, such that parsing it gives the same template."""

import json
import re
from collections.abc import Iterator

from core.templates.syntax.ast import FLAGS, OPTION_NAMES, Hint, Options, Template, TemplateLine


def print_template(template: Template) -> str:
    step = " " * template.options.space_amount
    rows = [*_options(template.options), *_rows(template.lines, "", step), *template.below]
    return "".join(f"{row}\n" for row in rows)


def print_line(line: TemplateLine) -> str:
    """One line, without its indentation, comments and children."""
    hints = [print_hint(hint) for hint in line.hints]
    head = [
        line.tag,
        *(hint for hint in hints if not hint[0].isalpha()),
        _text_field(line.text.name, line.text.type, line.text.argument) if line.text else "",
        *(f"[{_word(field.name)}={field.attribute}]" for field in line.attributes),
    ]
    words = [hint for hint in hints if hint[0].isalpha()]
    return " ".join(["".join(head), *words, *(w for w in FLAGS if getattr(line, FLAGS[w]))])


def print_hint(hint: Hint) -> str:
    match hint.kind:
        case "class":
            return f".{hint.name}"
        case "id":
            return f"#{hint.name}"
        case "attribute":
            return f"({hint.name}={_word(hint.value)})" if hint.value else f"({hint.name})"
        case "label":
            return f"label {_quoted(hint.name)}"
    return f"{hint.kind} {hint.name}"


def _options(options: Options) -> Iterator[str]:
    for name, attribute in OPTION_NAMES.items():
        if (value := getattr(options, attribute)) != getattr(Options(), attribute):
            yield f"@{name} {value}"


def _rows(lines: tuple[TemplateLine, ...], indent: str, step: str) -> Iterator[str]:
    for line in lines:
        yield from (indent + comment for comment in line.notes)
        yield f"{indent}{print_line(line)}  {line.comment}".rstrip()
        yield from _rows(line.children, indent + step, step)


def _text_field(name: str, *kind: str) -> str:
    return "{" + ":".join(filter(None, [_word(name), *kind])) + "}"


def _word(text: str) -> str:
    return text if re.fullmatch(r"[\w-]+", text) else _quoted(text)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
