import pytest

from bundles.budget import DEFAULT_CEILING, WHOLE_TOKENS, resolve_budget
from bundles.errors import BundleError


@pytest.mark.parametrize("spelled", [4000, "4000", "4k", " 4 K ", "4,000", "4.000", "4 000", "4_000", "20%", "20.0 %"])
def test_spellings(spelled):
    assert resolve_budget(spelled, 20_000) == 4000


@pytest.mark.parametrize(("spelled", "tokens"), [("1.5k", 1500), ("100%", 50), ("12.5%", 6), ("1%", 1)])
def test_fractions_round_down_but_never_to_nothing(spelled, tokens):
    assert resolve_budget(spelled, 50) == tokens


@pytest.mark.parametrize(("source", "tokens"), [(10, WHOLE_TOKENS), (20_000, 10_000), (10**7, DEFAULT_CEILING)])
def test_the_default_is_half_between_a_floor_and_a_ceiling(source, tokens):
    assert resolve_budget(None, source) == tokens


@pytest.mark.parametrize("spelled", [0, -5, "0%", "101%", "0.25", "lots", "nan", "inf", "1e9", "4kk", "9" * 400])
def test_anything_else_is_refused_with_an_example(spelled):
    with pytest.raises(BundleError, match=r"is not a budget.*25%"):
        resolve_budget(spelled, 20_000)
