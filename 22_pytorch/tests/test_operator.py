"""Installs the operator with pip, and tests it. Without a GPU, only what needs no kernel runs."""

import importlib
import importlib.machinery
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHAPTER = Path(__file__).resolve().parents[1]
ALPHA = 1.5
torch = snake_op = None


def setUpModule():
    global torch, snake_op
    if not importlib.util.find_spec("torch"):
        raise unittest.SkipTest("needs PyTorch: python3 -m pip install torch setuptools wheel")
    if not shutil.which("nvcc"):
        raise unittest.SkipTest("needs nvcc, from the CUDA toolkit")
    torch = importlib.import_module("torch")
    scratch = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(scratch.cleanup)
    source, site = Path(scratch.name, "source"), Path(scratch.name, "site")
    shutil.copytree(CHAPTER, source)  # pip builds beside the source.
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-build-isolation", "--no-deps"]
    architecture = {} if torch.cuda.is_available() else {"TORCH_CUDA_ARCH_LIST": "8.0"}
    subprocess.run([*pip, "--target", site, source], env=os.environ | architecture, check=True)
    sys.path.insert(0, str(site))
    snake_op = importlib.import_module("snake_op")


def eager(x):
    return x + torch.sin(ALPHA * x) ** 2 / ALPHA


class Anywhere(unittest.TestCase):
    def test_a_cpu_tensor_and_a_zero_alpha_are_refused(self):
        with self.assertRaisesRegex(RuntimeError, "x must be on a CUDA device"):
            snake_op.snake(torch.ones(3), ALPHA)
        with self.assertRaisesRegex(RuntimeError, "alpha must not be 0"):
            snake_op.snake(torch.ones(3), 0.0)

    def test_a_script_in_the_chapter_gets_the_installed_package(self):
        site = Path(snake_op.__file__).parents[1]
        found = importlib.machinery.PathFinder.find_spec("snake_op", [str(CHAPTER), str(site)])
        self.assertEqual(found.origin, snake_op.__file__)

    def test_shapes_flow_both_ways_with_no_data(self):
        x = torch.empty(3, 5, device="meta", dtype=torch.float64, requires_grad=True)
        y = snake_op.snake(x, ALPHA)
        y.sum().backward()
        self.assertEqual((y.shape, y.dtype, x.grad.shape), (x.shape, x.dtype, x.shape))


class OnAGpu(unittest.TestCase):
    def setUp(self):
        if not torch.cuda.is_available():
            self.skipTest("needs a GPU")
        torch.manual_seed(1)

    def random(self, *shape, **options):
        return torch.randn(*shape, device="cuda", **options)

    def test_values_and_gradients_at_awkward_sizes(self):
        for n in (0, 1, 1023, 1025, 100003):
            x = self.random(n + 1)[1:].requires_grad_()  # It starts off a 16-byte boundary.
            exact = x.detach().double().requires_grad_()
            y, expected = snake_op.snake(x, ALPHA), eager(exact)
            y.sum().backward()
            expected.sum().backward()
            torch.testing.assert_close(y, expected.float(), rtol=0, atol=2e-6)
            torch.testing.assert_close(x.grad, exact.grad.float(), rtol=0, atol=2e-6)

    def test_opcheck(self):
        for dtype in (torch.float32, torch.float64):
            x = self.random(7, 33, dtype=dtype, requires_grad=True)
            found = torch.library.opcheck(snake_op.snake, (x, ALPHA))
            self.assertEqual(set(found.values()), {"SUCCESS"})

    def test_gradcheck(self):
        x = self.random(5, 9, dtype=torch.float64, requires_grad=True)
        self.assertTrue(torch.autograd.gradcheck(snake_op.snake, (x, ALPHA)))

    def test_compiles_as_one_graph(self):
        x = self.random(64, 65, requires_grad=True)
        loss = torch.compile(lambda x: snake_op.snake(2 * x, ALPHA).sum(), fullgraph=True)(x)
        expected = eager(2 * x).sum()
        torch.testing.assert_close(loss, expected, rtol=1e-5, atol=1e-3)
        torch.testing.assert_close(*(torch.autograd.grad(value, x) for value in (loss, expected)))

    def test_runs_on_the_current_stream(self):
        # A graph holds only what was launched into the stream that is being captured.
        x, graph = self.random(1000), torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            y = snake_op.snake(x, ALPHA)
        x.add_(1)
        graph.replay()
        torch.testing.assert_close(y, eager(x))

    def test_a_wrong_type_or_layout_is_refused(self):
        x = self.random(4, 6)
        with self.assertRaisesRegex(RuntimeError, "float32 or float64, not Half"):
            snake_op.snake(x.half(), ALPHA)
        with self.assertRaisesRegex(RuntimeError, "x must be contiguous"):
            snake_op.snake(x.t(), ALPHA)
        with self.assertRaisesRegex(RuntimeError, "shape, type and device of x"):
            snake_op.snake_backward(x[:2], x, ALPHA)
