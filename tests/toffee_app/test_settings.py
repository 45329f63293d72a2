import pytest

from toffee_app import settings
from toffee_app.errors import ToffeeError


def write(text, encoding="utf-8"):
    settings.path().parent.mkdir(exist_ok=True)
    settings.path().write_bytes(text.encode(encoding))


def test_no_file_means_defaults_and_creates_nothing(toffee_home):
    assert settings.load() == settings.Settings()
    assert not toffee_home.exists()


def test_a_file_saved_by_notepad_loads():
    write('target = "Claude"\r\nbudget = "25%"\r\n[keys]\r\n"review.drop" = "x"\r\n', "utf-8-sig")
    assert settings.load() == settings.Settings(target="claude", budget="25%", keys={"review.drop": "x"})


def test_a_binding_id_needs_no_quotes():
    write('[keys]\nreview.drop = "x"\n')
    assert settings.load().keys == {"review.drop": "x"}
    settings.save(keys={"review.drop": "y"})
    assert settings.load().keys == {"review.drop": "y"}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('target = "bing"', "target must be one of markdown"),
        ("budget = -5", "budget must be"),
        ("budget = true", "budget must be"),
        ("budget = 25%", "line 1"),
        ('budget = "lots"', "budget must be"),
        ("llm = 3", "PROVIDER:MODEL"),
        ('theme = " "', "theme must be"),
        ("theme = 3", "theme must be"),
        ("[keys]\ndrop = 1", "keys must be"),
    ],
)
def test_bad_values_name_the_file_and_the_cause(text, said):
    write(text)
    with pytest.raises(ToffeeError, match=f"settings.toml.*{said}"):
        settings.load()


def test_an_unknown_setting_is_only_a_warning(caplog):
    write('tagret = "claude"')
    assert settings.load().target == "markdown"
    assert "tagret" in caplog.text


def test_save_keeps_comments_and_unknown_settings():
    write('# mine\ntheme = "dark"  # at night\nbudget = 900\nlater = 1\n[keys]\n# like vim\ndrop = "x"\n')
    settings.save(theme="light", target="gemini", budget=None, keys={"drop": "x", "pin": "P"})
    assert all(kept in settings.path().read_text() for kept in ("# mine", "# at night", "# like vim", "later = 1"))
    assert settings.load() == settings.Settings(target="gemini", theme="light", keys={"drop": "x", "pin": "P"})


def test_a_bad_value_is_not_saved():
    with pytest.raises(ToffeeError):
        settings.save(budget="lots")
    assert not settings.path().exists()


def test_a_bad_value_is_not_repeated():
    write('target = "walnut"')
    with pytest.raises(ToffeeError) as raised:
        settings.load()
    assert "walnut" not in str(raised.value)


@pytest.mark.parametrize("name", ["llama.cpp:qwen", "llama.cpp", "ollama"])
def test_the_llm_setting_never_stops_a_local_pack(toffee, name):
    write(f'llm = "{name}"')
    assert toffee("pack", "--sample").exit_code == 0
