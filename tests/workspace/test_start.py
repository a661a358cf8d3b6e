from hypothesis import given
from hypothesis import strategies as st

from core.page.controls import Target
from core.recipes.file import from_toml, to_toml
from core.recipes.recipe import Recipe
from core.recipes.steps import Inputs, Step
from core.workspace.start import Start, add_step

TOWN, KIND = Target("field", "Town", path="a"), Target("dropdown", "Kind", path="b")
GARDEN = Target("checkbox", "Garden", path="c")


def test_what_is_done_to_one_control_is_one_step():
    steps = ()
    for step in (
        *(Step("type", TOWN, text) for text in ("L", "Le", "Leeds")),
        Step("click", KIND),
        Step("click", Target("option", "Flats")),
        Step("tick", GARDEN),
        Step("untick", GARDEN),
    ):
        steps = add_step(steps, step)
    assert [step.sentence for step in steps] == [
        "Type “Leeds” in “Town”",
        "Choose “Flats” in “Kind”",
        "Untick “Garden”",
    ]


def test_an_address_is_never_typed_in_place_of_a_term():
    start = Start("https://a.test/", (Step("type", TOWN, "Leeds", varies=True),), Inputs("terms"))
    start.edit(None, Inputs("urls", ("https://b.test/list",)), None)
    assert start.steps == (Step("type", TOWN, "Leeds"),)
    assert start.covers("https://b.test/other") and not start.covers("https://a.test.example/")


@given(st.text(), st.lists(st.text(), max_size=3))
def test_steps_and_terms_come_back_from_their_file(text, terms):
    steps = (Step("type", Target("field", text, text), text, varies=True),)
    recipe = Recipe(url="https://a.test/", steps=steps, inputs=Inputs("terms", tuple(terms)))
    assert from_toml(to_toml(recipe), "a.toml") == recipe


def test_a_password_in_a_recipes_addresses_is_taken_out():
    recipe = Recipe(inputs=Inputs("urls", ("https://ann:secret@a.test/",)))
    assert from_toml(to_toml(recipe), "a.toml").inputs.values == ("https://a.test/",)
