"""Rectangles in CSS pixels."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct


class Box(Struct, frozen=True, array_like=True, gc=False):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        """Zero for the inside-out box that two disjoint boxes have in common."""
        width, height = self.right - self.left, self.bottom - self.top
        return width * height if width > 0 and height > 0 else 0.0

    def __and__(self, other: Box) -> Box:
        return Box(
            self.left if self.left > other.left else other.left,
            self.top if self.top > other.top else other.top,
            self.right if self.right < other.right else other.right,
            self.bottom if self.bottom < other.bottom else other.bottom,
        )

    def contains(self, other: Box) -> bool:
        return (
            self.left <= other.left
            and self.top <= other.top
            and self.right >= other.right
            and self.bottom >= other.bottom
        )

    def contains_point(self, x: float, y: float) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom

    def moved(self, x: float, y: float) -> Box:
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def as_json(self) -> dict[str, float]:
        sides = {"x": self.left, "y": self.top, "width": self.width, "height": self.height}
        return {name: round(value, 1) for name, value in sides.items()}


def around(boxes: Iterable[Box | None]) -> Box | None:
    """The smallest box that holds all the given ones."""
    real = [box for box in boxes if box is not None]
    if len(real) < 2:
        return real[0] if real else None
    return Box(
        min([box.left for box in real]),
        min([box.top for box in real]),
        max([box.right for box in real]),
        max([box.bottom for box in real]),
    )
