"""Students' own archives: the kinds that are read, and those that are refused."""

import io
import random
import stat
import tarfile
import zipfile
from unittest import mock

from grading_support import EXERCISE, RIGHT, zipped
from intake_support import Intake

from primer.errors import UsageError
from primer.grading.intake import matching


def tarred(members, mode="w:gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, tuple):
                member.type, member.linkname = content
                archive.addfile(member)
            else:
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


class Archives(Intake):
    def refusal(self, name, data):
        """The archive costs its owner the answer inside it, and nobody else anything."""
        download = self.folder({f"ada/{name}": data, "bob/vector_add.cu": RIGHT})
        self.assertEqual(self.points(download), {"ada": 0, "bob": 10})
        return self.works["ada"].refusals[0]

    def test_kinds_and_nesting(self):
        inner = {"hw/vector_add.cu": RIGHT.encode()}
        for name, data in {
            "hw.tar": tarred(inner, "w"),
            "hw.tgz": tarred(inner),
            "hw.tar.bz2": tarred(inner, "w:bz2"),
            "hw.tar.xz": tarred(inner, "w:xz"),
            "HW.ZIP": zipped({"a.zip": zipped({"b.tar.gz": tarred(inner)})}),
        }.items():
            self.assertEqual(self.mark({name: data}).points, 10, name)

    def test_escapes(self):
        target = self.scratch / "escaped"
        for name in ("../escaped", "a/../../escaped", str(target), "..\\escaped", "C:\\escaped"):
            files = {"vector_add.cu": RIGHT.encode(), name: b"x"}
            with self.subTest(name):
                self.assertIn("outside its own folder", self.refusal("hw.zip", zipped(files)))
                self.assertIn("outside its own folder", self.refusal("hw.tgz", tarred(files)))
                with self.assertRaisesRegex(UsageError, "refused.*outside its own folder"):
                    self.marks(self.archive(zipped({"ada/vector_add.cu": RIGHT, name: b"x"})))
        self.assertFalse(target.exists())

    def test_links_that_lead_out(self):
        link = zipfile.ZipInfo("vector_add.cu")
        link.external_attr = (stat.S_IFLNK | 0o777) << 16
        self.assertIn(
            "link that leads", self.refusal("hw.zip", zipped({link: "../bob/vector_add.cu"}))
        )
        for kind in (tarfile.SYMTYPE, tarfile.LNKTYPE):
            data = tarred({"vector_add.cu": (kind, str(EXERCISE.solution))})
            self.assertIn("link that leads", self.refusal("hw.tgz", data))

    @mock.patch.object(matching, "ARCHIVE_SIZE", 1 << 20)
    @mock.patch.object(matching, "ARCHIVE_FILES", 20)
    @mock.patch("primer.grading.intake.download.DOWNLOAD_SIZE", 1 << 20)
    def test_limits(self):
        answer = {"vector_add.cu": RIGHT.encode()}
        large = {**answer, "zeros": bytes(1 << 20)}
        self.assertIn("limit of 1 MiB", self.refusal("hw.zip", zipped(large)))
        self.assertIn("limit of 1 MiB", self.refusal("hw.tgz", tarred(large)))
        half = {"zeros": bytes(600_000)}
        nested = zipped({**half, "inner.zip": zipped({**half, **answer})})
        self.assertIn("limit of 1 MiB", self.refusal("hw.zip", nested))
        many = {**answer, **dict.fromkeys(map(str, range(20)), b"")}
        self.assertIn("limit of 20 files", self.refusal("hw.zip", zipped(many)))
        deep = zipped(answer)
        for _ in range(3):
            deep = zipped({"again.zip": deep})
        self.assertIn("only 3 deep", self.refusal("hw.zip", deep))
        with self.assertRaisesRegex(UsageError, "limit of 1 MiB"):
            self.marks(self.archive(zipped({f"ada/{name}": data for name, data in large.items()})))

    def test_archives_that_cannot_be_opened(self):
        answer = {"vector_add.cu": RIGHT}
        self.assertIn("only zip and tar", self.refusal("hw.rar", b"Rar!"))
        self.assertIn("cannot be read", self.refusal("hw.zip", zipped(answer)[:40]))
        self.assertIn("Deflate", self.refusal("hw.zip", zipped(answer, zipfile.ZIP_BZIP2)))

    def test_no_damage_to_one_archive_stops_the_class(self):
        rng = random.Random(1)
        answer = {"hw/vector_add.cu": RIGHT.encode()}
        download = self.folder({"ada/": b"", "bob/vector_add.cu": RIGHT})
        for original in (zipped(answer), tarred(answer), tarred(answer, "w:xz")):
            for _ in range(100):
                data = bytearray(original)
                for _ in range(rng.randint(1, 4)):
                    data[rng.randrange(len(data))] = rng.randrange(256)
                (download / "ada" / "hw.zip").write_bytes(data)
                points = self.points(download)
                self.assertEqual((points["ada"] in (0, 10), points["bob"]), (True, 10))
