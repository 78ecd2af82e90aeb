import pytest

from glyphfill.contract.charsets import charset, companions
from glyphfill.jobs.wanted import characters


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("GB 2312", 6763),
        ("gb2312-1", 3755),
        ("GBK", 20923),
        ("Big5", 13053),
        ("big5-1", 5401),
        ("jis", 6355),
        ("JIS level 1", 2965),
        ("jis2", 3390),
        ("KS X 1001", 2350),
        ("ksx1001-hanja", 4888),
        ("hangul", 11172),
    ],
)
def test_a_set_has_its_standard_size(name, size):
    assert len(charset(name)) == size


def test_kana_and_punctuation_are_only_companions():
    assert {"あ", "。"} <= set(companions("jis")) - set(charset("jis"))


def test_jamo_are_composed_but_compatibility_ideographs_are_kept():
    assert characters("\u1112\u1161\u11ab\uf900\u8c48", []) == ["한", "\uf900", "\u8c48"]


def test_an_empty_text_asks_for_nothing_rather_than_for_the_placeholders():
    assert characters("", []) == []
    assert characters(None, []) is None
