import re
import textwrap
import unittest
from xml.etree import ElementTree

from pages import LESSONS, PAGES, ROOT, anchors, blocks, links


def is_quoted_from(snippet, source):
    """Each run of lines between `// ...` marks must stand in the source, in order."""
    lines, start = source.splitlines(), 0
    for piece in re.split(r"(?m)^ *// \.\.\.\n", snippet):
        wanted = textwrap.dedent(piece).strip("\n")
        length = len(wanted.splitlines())
        for at in range(start, len(lines) + 1):
            if textwrap.dedent("\n".join(lines[at : at + length])) == wanted:
                start = at + length
                break
        else:
            return False
    return bool(snippet.strip())


class Pages(unittest.TestCase):
    def test_links_lead_somewhere(self):
        for page in PAGES:
            for link in (link for link in links(page) if not re.match(r"https?:", link)):
                with self.subTest(page=page, link=link):
                    path, _, anchor = link.partition("#")
                    target = (page.parent / path).resolve() if path else page
                    self.assertTrue(target.exists() and target.is_relative_to(ROOT))
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_snippets_equal_their_source(self):
        for page in PAGES:
            for block in (block for block in blocks(page) if "snippet" in block.notes):
                with self.subTest(block.where):
                    source = (page.parent / block.notes["snippet"]).read_text("utf-8")
                    self.assertTrue(is_quoted_from(block.text, source), block.text)

    def test_the_snippet_check_can_fail(self):
        source = "f() {\n    a;\n    b;\n    c;\n}\n"
        self.assertTrue(is_quoted_from("a;\n// ...\nc;\n", source))
        for snippet in ("a;\nc;\n", "c;\n// ...\na;\n", "a; \n", "f() {\na;\n", ""):
            self.assertFalse(is_quoted_from(snippet, source), snippet)

    def test_every_lesson_has_its_parts(self):
        self.assertEqual([page.parent for page in LESSONS], sorted(ROOT.glob("[0-9][0-9]_*")))
        for lesson in LESSONS:
            with self.subTest(lesson):
                text = lesson.read_text("utf-8")
                self.assertTrue(any(link.endswith(".svg") for link in links(lesson)))
                self.assertTrue(any("snippet" in block.notes for block in blocks(lesson)))
                for part in [*lesson.parent.glob("*.cu"), *lesson.parent.glob("exercises/*/")]:
                    self.assertIn(part.stem, text)

    def test_pictures_have_a_title_and_a_dark_theme(self):
        for page in PAGES:
            for link in (link for link in links(page) if link.endswith(".svg")):
                with self.subTest(page=page, link=link):
                    svg = ElementTree.parse(page.parent / link)
                    self.assertTrue(svg.findtext("{*}title"))
                    self.assertRegex(svg.findtext(".//{*}style"), "prefers-color-scheme: ?dark")

    def test_troubleshooting_quotes_real_messages(self):
        patterns = ["primer", "cmake/*.cmake", "common/*.h", "tools/**/*.py", "emulator/**/*.[ch]"]
        patterns.append("tests/primer/test_doctor.py")  # It holds nvcc's own words.
        source = "".join(f.read_text("utf-8") for p in patterns for f in ROOT.glob(p))
        source = re.sub(r'"\s+f?"', "", source)  # joins strings that span lines
        page = (ROOT / "docs/troubleshooting.md").read_text("utf-8")
        messages = re.findall(r"(?m)^\| `(.+?)` \|", page)
        self.assertGreater(len(messages), 20)
        self.assertEqual([message for message in messages if message not in source], [])
