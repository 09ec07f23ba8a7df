"""The manual points only at what exists."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [
    "README.md",
    "CHANGELOG.md",
    "meetsum/engines/weights/README.md",
    "training/meetings/README.md",
    *sorted(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md")),
]


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links_in(page):
    """Return each relative link's file and anchor."""
    inline = [child for token in tokens_of(page) for child in token.children or ()]
    targets = [urlsplit(target) for token in inline if (target := token.attrGet("href") or token.attrGet("src"))]
    return [
        ((page.parent / unquote(target.path)).resolve() if target.path else page, unquote(target.fragment))
        for target in targets
        if not target.scheme
    ]


def anchors_in(page):
    tokens = tokens_of(page)
    headings = [tokens[place + 1].content for place, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken(links):
    return [
        f"{path}#{anchor}" for path, anchor in links if not path.exists() or (anchor and anchor not in anchors_in(path))
    ]


@pytest.mark.parametrize("page", PAGES)
def test_every_relative_link_and_anchor_resolves(page):
    assert not broken(links_in(ROOT / page))


def test_a_missing_file_or_heading_is_found_but_not_in_code(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "## A `b.c`?\n\n| x |\n|---|\n| [1](#a-bc) [2](#d) ![3](e.png) `[4](f.md)` [5](https://example.org) |\n",
        encoding="utf-8",
    )
    assert [Path(link).name for link in broken(links_in(page))] == ["page.md#d", "e.png#"]


def test_the_readme_leads_to_every_page():
    linked = {path for path, _ in links_in(ROOT / "README.md")}
    assert not [page for page in PAGES if page.startswith("docs/") and (ROOT / page).resolve() not in linked]


def test_every_method_names_modules_that_exist():
    lines = (ROOT / "docs" / "methods.md").read_text(encoding="utf-8").splitlines()
    modules = [re.findall(r"`(.+?)`", line.split("|")[2]) for line in lines if line.startswith("| ")][1:]
    assert modules and all(modules)
    assert not [path for row in modules for path in row if not (ROOT / path).exists()]


def test_the_pages_that_code_and_messages_name_exist():
    sources = [path for folder in ("meetsum", "cli", "plugins") for path in (ROOT / folder).rglob("*.py")]
    text = "\n".join(path.read_text(encoding="utf-8") for path in sources)
    named = re.findall(r"(docs/[\w-]+\.md)#?([\w-]*)", text)
    assert named
    assert not broken((ROOT / page, anchor) for page, anchor in named)
