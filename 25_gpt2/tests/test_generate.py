"""`primer generate`, as a user runs it. transformers gives the right logits and text."""

import contextlib
import http.server
import importlib.util
import io
import json
import os
import sys
import tempfile
import threading
import unittest
from pathlib import Path
from unittest import mock

from front_door import ROOT, PrimerTest

from primer import cli
from primer.gpt2 import config, files, text
from primer.gpt2.weights import Weights, layout

LIBRARIES = ["numpy", "safetensors", "tokenizers", "huggingface_hub"]
PUBLISHED = "distilbert/distilgpt2"
SMALL = {"n_layer": 2, "n_head": 2, "n_embd": 128, "n_positions": 48, "vocab_size": 1031}
STOP = 256


def needs(*names):
    absent = [name for name in names if not importlib.util.find_spec(name)]
    return unittest.skipIf(absent, f"needs: pip install {' '.join(absent)}")


def write_model(folder):
    """A seeded GPT-2. Its tokens are the 256 bytes, the end of a text, and numbered words."""
    import numpy
    import safetensors.numpy
    import tokenizers

    folder.mkdir()
    settings = {"model_type": "gpt2", "bos_token_id": STOP, "eos_token_id": STOP, **SMALL}
    (folder / "config.json").write_text(json.dumps(settings))
    words = [*sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet()), "<|endoftext|>"]
    words += [f"Ġw{number}" for number in range(len(words), SMALL["vocab_size"])]
    tokenizer = tokenizers.ByteLevelBPETokenizer({word: i for i, word in enumerate(words)}, [])
    tokenizer.save(str(folder / "tokenizer.json"))
    random = numpy.random.default_rng(1)
    tensors = {}
    for name, shape in layout(config.read(files.Folder(folder))):
        is_gain = "ln_" in name and name.endswith("weight")
        tensors[name] = random.normal(is_gain, 0.1, shape).astype(numpy.float32)
    safetensors.numpy.save_file(tensors, folder / "model.safetensors", {"format": "pt"})
    return tensors, tokenizer


class Generating(PrimerTest):
    def setUp(self):
        super().setUp()
        self.environment["PRIMER_BACKEND"] = os.environ.get("PRIMER_TEST_BACKEND", "emulator")

    def refused(self, message, *arguments, code=2):
        done = self.primer(code, "generate", *arguments)
        self.assertRegex(done.stderr, message)
        self.assertEqual(done.stdout, "")
        self.assertNotIn("Back end", done.stderr)  # It did not wait for a build.

    def generate(self, *arguments):
        """The text, and the logits of every position."""
        import numpy

        file = Path(tempfile.mkdtemp(dir=self.scratch)) / "the 'logits'.npy"
        done = self.primer(0, "generate", "--logits", file, *arguments)
        return done, numpy.load(file)

    def by_transformers(self, model, prompt, count):
        """Greedy decoding's new tokens, and the logits that led to them."""
        import torch

        tokens = torch.tensor([prompt])
        tokens = model.generate(
            tokens, attention_mask=torch.ones_like(tokens), max_new_tokens=count, do_sample=False
        )
        with torch.no_grad():
            return tokens[0, len(prompt) :].tolist(), model(tokens[:, :-1]).logits[0].numpy()


class Usage(Generating):
    def test_an_empty_prompt(self):
        self.refused("the prompt is empty", "")
        self.refused("the prompt is empty")

    def test_a_prompt_that_is_not_text(self):
        self.environment["PYTHONUTF8"] = "1"
        self.refused("not valid text", os.fsdecode(b"caf\xe9"))

    def test_a_missing_folder(self):
        self.refused("there is no folder my model", "--folder", "my model", "Hello")

    def test_no_tokens(self):
        self.refused("at least 1", "--tokens", "0", "Hello")

    def test_a_place_near_the_models_folder(self):
        file = self.write("cache/snapshots/1f/config.json", "{}")
        self.refused("is a file. Name its folder: .*1f\n", "--folder", file, "Hello")
        for outer in file.parents[1], file.parents[2]:
            self.refused(r"Did you mean .*1f\?", "--folder", outer, "Hello")

    def test_logits_replace_no_file(self):
        file = self.write("mine.npy", "mine")
        self.refused("exists already", "--logits", file, "Hello")
        self.assertEqual(file.read_text(), "mine")

    def test_absent_libraries_give_the_line_that_installs_them(self):
        hide = "import sys\nsys.modules.update(tokenizers=None, safetensors=None)\n"
        self.environment["PYTHONPATH"] = str(self.write("hide/sitecustomize.py", hide).parent)
        self.refused("-m pip install .*safetensors tokenizers\n", "Hello", code=77)


class WithSmallModel(Generating):
    def setUp(self):
        super().setUp()
        self.folder = self.scratch / 'a "small" modèle'
        self.tensors, self.tokenizer = write_model(self.folder)

    def configure(self, **changes):
        file = self.folder / "config.json"
        file.write_text(json.dumps(json.loads(file.read_text()) | changes))

    def save(self, tensors, name="model.safetensors"):
        import safetensors.numpy

        safetensors.numpy.save_file(tensors, self.folder / name, {"format": "pt"})


@needs(*LIBRARIES)
class Refusals(WithSmallModel):
    def folder_is_refused(self, message, prompt="Hello"):
        """In this process, which is quicker. Going on to the build would be too late."""
        with (
            mock.patch("primer.commands.generate.compiled", side_effect=AssertionError),
            mock.patch.dict(os.environ, self.environment),
            contextlib.redirect_stderr(io.StringIO()) as said,
        ):
            self.assertEqual(cli.main(["generate", "--folder", str(self.folder), prompt]), 2)
        self.assertRegex(said.getvalue(), message)

    def test_a_prompt_longer_than_the_context(self):
        self.folder_is_refused("has 49 tokens, and the model's context holds 48", "a" * 49)

    def test_files_that_are_cut_short(self):
        for name, length, message in (
            ("model.safetensors", -1, "cut short or damaged"),
            ("model.safetensors", 0, "cut short or damaged"),
            ("tokenizer.json", 100, "tokenizer .* is damaged"),
            ("config.json", 9, "not valid JSON"),
        ):
            file = self.folder / name
            file.write_bytes(file.read_bytes()[:length])
            self.folder_is_refused(message)

    def test_files_that_are_missing(self):
        for name in ("model.safetensors", "tokenizer.json", "config.json"):
            (self.folder / name).unlink()
            self.folder_is_refused(f"has no {name}")

    def test_files_that_only_stand_for_the_real_ones(self):
        for name in ("model.safetensors", "tokenizer.json"):
            file = self.folder / name
            file.write_text("version https://git-lfs.github.com/spec/v1\noid sha256:1f\nsize 9\n")
            self.folder_is_refused(f"{name} is a Git LFS pointer")
            file.unlink()
            file.symlink_to("../../blobs/1f")
            self.folder_is_refused(f"{name} is a link to ../../blobs/1f, which is missing")

    def test_a_last_matrix_that_is_not_the_embedding(self):
        scorer = self.tensors["wte.weight"].copy()
        scorer[-1, -1] += 1
        self.save(self.tensors | {"lm_head.weight": scorer})
        self.folder_is_refused("lm_head.weight differs from wte.weight")

    def test_an_embedding_that_is_stored_only_as_lm_head(self):
        embedding = self.tensors.pop("wte.weight")
        self.save(self.tensors | {"lm_head.weight": embedding})
        source = files.Folder(self.folder)
        first, *_ = Weights(source, config.read(source))
        self.assertEqual(bytes(first), embedding.tobytes())

    def test_an_old_tokenizer_keeps_its_added_tokens_whole(self):
        self.tokenizer.save_model(str(self.folder))
        (self.folder / "tokenizer.json").unlink()
        added = self.folder / "added_tokens.json"
        added.write_text(json.dumps({"<bot>": 1032, "<user>": 1031}))
        tokenizer = text.load_tokenizer(files.Folder(self.folder))
        self.assertEqual(tokenizer.encode("<user><bot><|endoftext|>").ids, [1031, 1032, STOP])
        added.write_text(json.dumps({"<bot>": 2000}))
        self.folder_is_refused("added_tokens.json do not continue vocab.json")

    def test_other_architectures(self):
        for change, message in (  # Each is found before the ones above it.
            ({"n_layer": 1}, "more layers than config.json says"),
            ({"n_layer": 3}, "lack h.2.ln_1.weight"),
            ({"n_positions": 49}, r"wpe.weight .* is \[48, 128\]"),
            ({"activation_function": "relu"}, 'activation_function is "relu"'),
            ({"n_head": 4}, "4 heads of 32 numbers"),
            ({"n_head": 26, "n_embd": 26 * 64}, "up to 25 heads"),
            ({"model_type": "llama"}, "architecture 'llama'"),
        ):
            self.configure(**change)
            self.folder_is_refused(message)

    def test_a_hub_that_lacks_the_model_and_then_no_network(self):
        class NoSuchModel(http.server.BaseHTTPRequestHandler):
            def do_HEAD(self):
                self.send_response(404)
                self.send_header("X-Error-Code", "RepoNotFound")
                self.end_headers()

            def log_message(self, *_):
                pass

        with http.server.HTTPServer(("127.0.0.1", 0), NoSuchModel) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            self.environment |= {
                "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
                "HF_HOME": str(self.scratch / "hub"),
                "HF_HUB_CACHE": str(self.scratch / "hub"),
                "HF_HUB_OFFLINE": "0",
                "no_proxy": "127.0.0.1",
            }
            self.refused("no public model named no/such", "--model", "no/such", "Hello")
            server.shutdown()
        self.refused("could not fetch config.json(.|\n)*needs a network", "Hello", code=1)

    def test_a_character_that_spans_tokens_comes_out_whole(self):
        tokens = self.tokenizer.encode("é 日本🙂").ids
        self.assertEqual(list(text.decode(self.tokenizer, tokens)), [*"é 日本🙂", ""])
        self.assertEqual("".join(text.decode(self.tokenizer, tokens[:-1])), "é 日本\ufffd")


@needs(*LIBRARIES, "ml_dtypes", "torch", "transformers")
class OwnModels(WithSmallModel):
    def model(self):
        import torch
        import transformers

        return transformers.GPT2LMHeadModel.from_pretrained(self.folder, dtype=torch.float32)

    def test_any_text_up_to_the_end_of_the_context_with_the_checks_on(self):
        import numpy

        prompt = "-n \"$(ls)\" 'é' `日本` \\n %s\nلا 🙂"
        given = self.tokenizer.encode(prompt).ids
        room = SMALL["n_positions"] + 1 - len(given)
        tokens, expected = self.by_transformers(self.model(), given, room)
        done, logits = self.generate("--folder", self.folder, "--", prompt)
        self.assertEqual(done.stdout, prompt + self.tokenizer.decode(tokens) + "\n")
        self.assertIn(f"leaves room to add {room}", done.stderr)
        numpy.testing.assert_allclose(logits, expected, rtol=0, atol=5e-5)

    def test_the_benchmarks_peer_is_the_same_model(self):
        import torch

        with mock.patch.object(sys, "path", [str(ROOT / "bench"), *sys.path]):
            from torch_gpt2 import Gpt2
        source, length = files.Folder(self.folder), SMALL["n_positions"]
        floats = bytearray().join(Weights(source, config.read(source)))
        weights = torch.frombuffer(floats, dtype=torch.float32)
        for spelt_out in (False, True):
            tokens = torch.zeros(length + 1, dtype=torch.int32)
            logits = torch.zeros(length, SMALL["vocab_size"])
            peer = Gpt2(weights, 2, 2, tokens, logits, spelt_out)
            peer.writer(peer.one_pass)()
            expected = self.model()(tokens[None, :-1].long()).logits[0]
            torch.testing.assert_close(logits, expected, rtol=0, atol=5e-5)
            self.assertEqual(tokens[1:].tolist(), logits.argmax(dim=1).tolist())

    def test_bfloat16_shards_an_old_tokenizer_a_tie_and_the_end_of_a_text(self):
        import ml_dtypes
        import numpy

        # Three tokens tie for the lead, and the first ends the text. Two belong to one thread.
        self.tensors["ln_f.bias"] += 1
        self.tensors["wte.weight"][[0, 1024, 777]] = 0.25
        self.configure(eos_token_id=0)
        stored = {
            f"transformer.{name}": tensor.astype(ml_dtypes.bfloat16)
            for name, tensor in self.tensors.items()
        }
        stored["lm_head.weight"] = stored["transformer.wte.weight"].copy()
        shards = {name: f"model-{number % 2}.safetensors" for number, name in enumerate(stored)}
        for shard in set(shards.values()):
            self.save({name: stored[name] for name in stored if shards[name] == shard}, shard)
        index = {"metadata": {}, "weight_map": shards}
        (self.folder / "model.safetensors.index.json").write_text(json.dumps(index))
        self.tokenizer.save_model(str(self.folder))
        for name in ("model.safetensors", "tokenizer.json"):
            (self.folder / name).unlink()

        tokens, expected = self.by_transformers(self.model(), self.tokenizer.encode("Hello").ids, 9)
        done, logits = self.generate("--folder", self.folder, "--format=bf16", "--fast", "Hello")
        self.assertEqual((tokens, done.stdout), ([0], "Hello\n"))
        # The weights are exact, so only the cache is rounded: by 2^-8, of logits that spread by 1.
        numpy.testing.assert_allclose(logits, expected, rtol=0, atol=8 * 2**-8)


@needs(*LIBRARIES, "torch", "transformers")
class Published(Generating):
    def test_logits_and_greedy_tokens_are_those_of_transformers(self):
        import numpy
        import transformers

        try:
            model = transformers.GPT2LMHeadModel.from_pretrained(PUBLISHED)
            tokenizer = transformers.GPT2Tokenizer.from_pretrained(PUBLISHED)
        except OSError as error:
            self.skipTest(f"needs {PUBLISHED} from Hugging Face: {error}")
        prompt = "Paris is the"
        given = tokenizer(prompt).input_ids
        tokens, expected = self.by_transformers(model, given, 4)
        del model
        done, logits = self.generate("--model", PUBLISHED, "--tokens=4", "--fast", prompt)
        self.assertEqual(logits[len(given) - 1 :].argmax(axis=1).tolist(), tokens)
        self.assertEqual(done.stdout, prompt + tokenizer.decode(tokens) + "\n")
        numpy.testing.assert_allclose(logits, expected, rtol=0, atol=5e-4)
