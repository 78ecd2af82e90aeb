"""What `suggest` weighs."""

from fontParts.world import NewFont

import glyphfill
from glyphfill.contract.charsets import charset
from glyphfill_daemon.characters.coverage import difficulty
from glyphfill_daemon.characters.running_text import counts_for, share_of_text
from glyphfill_daemon.characters.unihan import by_frequency


def test_common_simple_and_enclosing_characters_come_early():
    found = glyphfill.suggest(NewFont(), charset="gb2312-1", count=200)
    chosen = {each.char for each in found.suggested}
    commonest = list(filter(set(charset("gb2312")).__contains__, by_frequency()))[:1000]
    assert len(chosen.intersection(commonest)) > 200 / 3
    assert chosen > set("生子国")
    assert found.text.before == 0 and 0.15 < found.text.after < 0.6
    assert min(map(difficulty, "生子国凸")) > 2 * max(map(difficulty, "清想"))


def test_a_component_that_cannot_be_put_together_comes_before_one_that_can():
    found = glyphfill.suggest(NewFont(), chars="吅吕却卸", count=1)
    assert found.suggested[0].char in "却卸"


def test_a_share_of_text_is_given_only_for_chinese():
    simplified, traditional = (counts_for(charset(name)) for name in ("tongyong", "big5"))
    assert share_of_text("国", simplified) > 0 == share_of_text("國", simplified)
    assert share_of_text("國", traditional) > 0 == share_of_text("国", traditional)
    assert 0.03 < share_of_text("的", simplified) < 0.06
    assert [counts_for(charset(name)) for name in ("joyo", "ksx1001")] == [None, None]
