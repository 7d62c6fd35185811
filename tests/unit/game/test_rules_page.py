"""The players' manual shows the rulesets' own figures."""

from tests.rules_page import BLOCK, PAGE, with_fresh_tables


def test_the_tables_are_fresh():
    page = PAGE.read_text("utf-8")
    assert len(BLOCK.findall(page)) == page.count("<!-- table") > 0
    assert page == with_fresh_tables(page), "Run `python -m tests.rules_page`."
