"""A message's HTML as Markdown, without the page's buttons, labels and duplicate formulas."""

import re
from functools import lru_cache

from html_to_markdown import ConversionOptions, convert
from lxml import etree

from parsers import limits
from parsers.errors import ParseError
from parsers.fences import fenced

Element = etree._Element

_OPTIONS = ConversionOptions(extract_metadata=False, skip_images=True, compact_tables=True, bullets="-")
_NEVER_TEXT = (
    "script", "style", "svg", "button", "noscript", "template", "textarea", "nav", "mat-icon", "model-thoughts",
    "sources-list", "source-footnote", "sources-carousel-inline", "message-actions",
)  # fmt: skip
_FURNITURE = re.compile(r"sr-only|visually-hidden|screen-reader|ds-think-content|ds-markdown-cite|citation-pill")
_COPIED_AS = "data-markdown-copy"  # ChatGPT's mark on code blocks, which have no <pre>, and on its own controls
_LANGUAGE_CLASS = re.compile(r"\blang(?:uage)?-([\w+#-]+)")
_LANGUAGE_LABEL = re.compile(r"[A-Za-z][\w+#-]{0,19}")
_BLOCKS = frozenset({"p", "div", "li", "tr", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"})
# lxml's parser lets these in, but then refuses the text that holds them when it is moved.
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\r"))
_CONTROL_REFERENCE = re.compile(
    r"&#(?:0*+(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d)|[xX]0*+(?i:[1-8bcef]|1[\da-f]|fff[ef])(?![\da-fA-F]));?"
)
_TOO_DEEP = etree.XPath(f"boolean({'/'.join('*' * limits.PAGE_DEPTH)})")
_REINDENTED = re.compile(r"\n[ \t]{2}")


def parse(markup: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    if markup.count("<") > limits.PAGE_TAGS:
        raise ParseError(f"has over {limits.PAGE_TAGS:,} HTML tags, the limit for one page. Copy the chat's text.")
    markup = _CONTROL_REFERENCE.sub("", markup).replace("\ufffe", "").replace("\uffff", "")
    encoded = markup.encode(errors="replace").translate(None, _CONTROL_BYTES)
    root = etree.fromstring(encoded, parser) if encoded.strip() else None
    if root is None:
        return etree.Element("html")
    if _TOO_DEEP(root):  # the parser and the converter would each drop what lies deeper, without a word
        raise ParseError(f"has HTML nested over {limits.PAGE_DEPTH} deep. Copy the chat's text instead.")
    return root


def markdown_of(markup: str) -> str:
    return markdown_in(tidied(parse(markup))) if markup.strip() else ""


def markdown_in(element: Element) -> str:
    if next(element.iter("p", "ul", "ol", "table", "h1", "h2", "h3", "h4", "b", "strong", "em", "a"), None) is None:
        return typed_in(element)  # plain text or unrendered Markdown, whose line breaks matter
    _join_wrapped_lines(element)
    try:
        return (
            convert(etree.tostring(element, encoding="unicode", method="html", with_tail=False), _OPTIONS).content or ""
        ).strip()
    except (RuntimeError, ValueError):
        return typed_in(element)


def typed_in(element: Element) -> str:
    """What a person typed: its line breaks are kept, unless they are only the indentation of the saved page."""
    pieces: list[str] = []
    reindented = bool(_REINDENTED.match(next((str(text) for text in element.itertext() if str(text).strip()), "")))
    walk = etree.iterwalk(element, events=("start", "end"))
    for event, node in walk:
        text = (node.text if event == "start" else node.tail if node is not element else "") or ""
        if event == "start" and node.tag == "pre":
            pieces.append(f"\n{fenced(text_of(node), _language_of(node))}\n")
            walk.skip_subtree()
            continue
        if node.tag == "code":
            pieces.append("`")
        elif node.tag == "li" and event == "start":
            pieces.append("- ")
        elif event == "end" and (node.tag == "br" or (node.tag in _BLOCKS and pieces and pieces[-1][-1] != "\n")):
            pieces.append("\n")
        if reindented or (text.isspace() and "\n" in text):
            text = re.sub(r"\s+", " ", text)
            text = text.lstrip() if not pieces or pieces[-1][-1] in " \n" else text
        if text:
            pieces.append(text)
    return "\n".join(line.rstrip() for line in "".join(pieces).replace("\xa0", " ").split("\n")).strip()


def text_of(element: Element) -> str:
    return etree.tostring(element, encoding="unicode", method="text", with_tail=False)


def _empty(element: Element) -> None:
    element.clear(keep_tail=True)  # type: ignore[call-arg]


def tidied(root: Element) -> Element:
    """Leaves the words, each formula once and plain code blocks. `markdown_in` and `typed_in` expect this."""
    for button in root.iter("button"):
        if "entity-underline" in button.get("class", ""):  # a name within a sentence
            button.tag = "span"
    etree.strip_elements(root, *_NEVER_TEXT, with_tail=False)
    for element in list(root.iterdescendants()):
        if not element.attrib:
            continue
        marks = f"{element.get('class', '')} {element.get('data-testid', '')}"
        if _is_furniture(marks):
            _empty(element)
        elif "code-block" in (element.get(_COPIED_AS), element.get("data-d-component")):
            element.tag = "pre"
        elif tex := element.get("data-math") or ("katex" in marks and _tex_in(element)):
            dollars = "$$" if "katex-display" in marks or "math-block" in marks else "$"
            _empty(element)
            element.text = f"{dollars}{tex.strip()}{dollars}"
    for block in list(root.iter("pre")):
        if next(block.iterancestors("pre"), None) is None:
            _plain_code_block(block)
    for element in root.findall(f'.//*[@{_COPIED_AS}="exclude"]'):  # only now, since one names a block's language
        _empty(element)
    return root


@lru_cache(maxsize=1024)  # a page repeats a few long lists of classes
def _is_furniture(marks: str) -> bool:
    return bool(_FURNITURE.search(marks))


def _join_wrapped_lines(root: Element) -> None:
    """A formatter may have wrapped and indented the page's prose."""
    for node in root.iter():
        if node.text and node.tag != "code" and _REINDENTED.search(node.text):
            node.text = re.sub(r"\s+", " ", node.text)
        if node.tail and _REINDENTED.search(node.tail):
            node.tail = re.sub(r"\s+", " ", node.tail)


def _tex_in(element: Element) -> str:
    return (
        element.findtext(".//annotation") or ""
        if {"katex", "katex-display"} & set(element.get("class", "").split())
        else ""
    )


def _language_of(block: Element) -> str:
    named = _LANGUAGE_CLASS.search(" ".join(node.get("class", "") for node in block.iter("pre", "code")))
    if named:
        return named[1]
    editor = block.find(".//*[@data-language]")
    return "" if editor is None else editor.get("data-language", "").lower()


def _plain_code_block(block: Element) -> None:
    """Pages put the language's name in a banner, inside the block or before it, and the code in an editor's markup."""
    for line_break in block.iter("br"):
        line_break.tail = "\n" + (line_break.tail or "")
    editor = next((node for node in block.iter("div") if "cm-content" in node.get("class", "")), None)
    only_code = block.findall(".//code")
    source = editor if editor is not None else only_code[0] if len(only_code) == 1 else block
    lines = [text_of(line).removesuffix("\n") for line in source if "cm-line" in line.get("class", "")]
    code, language = "\n".join(lines) or text_of(source), _language_of(block)
    if source is not block:
        source.clear()
    banner = (text_of(block).strip() if source is not block else "") or _take_banner(block)
    language = language or (banner.lower() if _LANGUAGE_LABEL.fullmatch(banner) else "")
    _empty(block)
    etree.SubElement(block, "code", {"class": f"language-{language}"} if language else {}).text = code


def _take_banner(block: Element) -> str:
    for _ in range(3):
        if (before := block.getprevious()) is not None:
            label = text_of(before).strip() if before.tag == "div" else ""
            if not _LANGUAGE_LABEL.fullmatch(label):
                break
            _empty(before)
            return label
        if (parent := block.getparent()) is None:
            break
        block = parent
    return ""
