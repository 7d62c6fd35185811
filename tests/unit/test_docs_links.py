"""Links in the docs, and mentions of a page elsewhere, lead to files and headings that exist."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").rglob("*.md"))]


@cache
def blocks(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def relative_links(page):
    inline = [token for block in blocks(page) for token in block.children or ()]
    targets = filter(None, (token.attrGet("href") or token.attrGet("src") for token in inline))
    return [target for target in targets if not urlsplit(target).scheme]


def anchors(page):
    """As GitHub makes them: lower case, no punctuation, and a number after a repeated heading."""
    found = set()
    for index, block in enumerate(blocks(page)):
        if block.type == "heading_open":
            title = "".join(token.content for token in blocks(page)[index + 1].children)
            anchor = plain = re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
            repeats = 0
            while anchor in found:
                repeats += 1
                anchor = f"{plain}-{repeats}"
            found.add(anchor)
    return found


def follow(page, link):
    path, _, anchor = unquote(link).partition("#")
    return (page.parent / path).resolve() if path else page, anchor


def broken_links(page):
    def resolves(target, anchor):
        return target.exists() and (not anchor or anchor in anchors(target))

    return [link for link in relative_links(page) if not resolves(*follow(page, link))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_and_anchor_resolves(page):
    assert broken_links(page) == []


def test_a_missing_file_or_heading_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# The `serve` command, again\n\n"
        "[a](#the-serve-command-again) [b](#gone) [c](https://example.org/x) `[d](code.md)`\n\n"
        "| link |\n| --- |\n| [e](gone.md) ![f](gone.png) [g](page.md#also-gone) |\n"
    )

    assert broken_links(page) == ["#gone", "gone.md", "gone.png", "page.md#also-gone"]


def test_the_readme_links_to_every_page():
    linked = {follow(README, link)[0] for link in relative_links(README)}

    assert [page.name for page in PAGES[1:] if page.resolve() not in linked] == []


def test_pages_named_in_the_source_and_the_deployment_files_exist():
    named = {
        (name, file.relative_to(ROOT))
        for folder in ("contracts", "projections", "services", "deploy")
        for file in (ROOT / folder).rglob("*")
        if file.is_file() and file.suffix != ".pyc"
        for name in re.findall(rb"\bdocs/[\w-]+\.md", file.read_bytes())
    }

    assert named
    assert [(name, file) for name, file in named if not (ROOT / name.decode()).exists()] == []
