"""The fields, buttons and links of a live page, as a person would tell them apart."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

Role = Literal["field", "dropdown", "option", "checkbox", "radio", "button", "link", "item"]


class Target(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What finds a control again. It has no class names, since those change."""

    role: Role = "item"
    label: str = ""
    name: str = ""  # its name or id in the markup; for a link, where it leads
    beside: str = ""  # the text around it, if others have its label too
    path: str = ""  # its place in the tree, which only settles a tie


class Form(Struct, frozen=True):
    method: str
    action: str
    names: str  # its id, name and role
    button: str | None  # what is said on the button that Enter presses
    takes_more: bool  # a password, a file or a long text


class PageControl(Struct, frozen=True):
    """Password fields are never among them."""

    target: Target
    handle: int = 0
    is_shown: bool = True
    is_enabled: bool = True
    is_on: bool = False  # ticked or chosen
    value: str = ""
    owner: str = ""  # of an option, the path of its <select>
    type: str = ""  # of an <input>, or its ARIA role
    hints: str = ""  # its id, placeholder, tooltip and, for a button, the names of its icons
    is_sent: bool = False  # a field that is part of its form's data; a button that submits it
    regions: tuple[str, ...] = ()  # the landmarks around it, such as "search" and "nav"
    form: Form | None = None
    next_button: str = ""  # of a field or a drop-down, the path of the button after it

    @property
    def lasting_target(self) -> Target:
        """For a control that is found on every run, on a page whose texts its use will change."""
        return replace(self.target, beside="")
