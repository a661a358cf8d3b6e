"""The computed styles that a snapshot keeps."""

from functools import lru_cache

from msgspec import Struct


class Style(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """Values as Chromium computes them. Nodes that look alike share one instance."""

    display: str = "none"
    visibility: str = "visible"
    content_visibility: str = "visible"
    position: str = "static"
    z_index: str = "auto"
    float: str = "none"
    flex_direction: str = "row"
    order: str = "0"
    isolation: str = "auto"
    will_change: str = "auto"
    overflow_x: str = "visible"
    overflow_y: str = "visible"
    overflow_clip_margin: str = "0px"
    contain: str = "none"
    clip: str = "auto"
    clip_path: str = "none"
    mask_image: str = "none"
    opacity: str = "1"
    filter: str = "none"
    backdrop_filter: str = "none"
    mix_blend_mode: str = "normal"
    transform: str = "none"
    translate: str = "none"
    rotate: str = "none"
    scale: str = "none"
    perspective: str = "none"
    transform_style: str = "flat"
    backface_visibility: str = "visible"
    background_color: str = "rgba(0, 0, 0, 0)"
    background_image: str = "none"
    background_size: str = "auto"
    background_clip: str = "border-box"
    box_shadow: str = "none"
    color: str = "rgb(0, 0, 0)"
    color_scheme: str = "normal"
    fill: str = "rgb(0, 0, 0)"
    fill_opacity: str = "1"
    stroke: str = "none"
    text_stroke_width: str = "0px"
    text_shadow: str = "none"
    text_security: str = "none"
    font_size: str = "16px"
    font_weight: str = "400"
    font_style: str = "normal"
    text_decoration_line: str = "none"
    text_overflow: str = "clip"
    line_clamp: str = "none"
    white_space_collapse: str = "collapse"
    direction: str = "ltr"
    writing_mode: str = "horizontal-tb"
    cursor: str = "auto"
    border_left_width: str = "0px"
    border_top_width: str = "0px"
    border_top_left_radius: str = "0px"
    padding_left: str = "0px"
    padding_top: str = "0px"


@lru_cache(maxsize=16384)
def intern_style(style: Style) -> Style:
    """The instance that earlier pages had, which caches then find without comparing each value."""
    return style


def pixels(length: str) -> float:
    """
    >>> pixels("12.5px")
    12.5
    """
    return float(length[:-2]) if length.endswith("px") and "(" not in length else 0.0


_PREFIXED = {
    "color": "-webkit-text-fill-color",  # what glyphs are painted with; it defaults to `color`
    "text_stroke_width": "-webkit-text-stroke-width",
    "text_security": "-webkit-text-security",
    "line_clamp": "-webkit-line-clamp",
}
PROPERTIES = [_PREFIXED.get(name, name.replace("_", "-")) for name in Style.__struct_fields__]
UNRENDERED = Style()
CONTENTS = Style(display="contents")


def has_background(style: Style) -> bool:
    """Of a colour that nothing shows through."""
    colour = style.background_color
    return not colour.startswith("rgba(") and "/" not in colour
