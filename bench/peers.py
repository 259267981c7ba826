"""A peer as a runner of bench/runners.lua: peers.py torch|compile|cuda|jax THREADS.

It also answers "version", and "import MODULE" once it has done so.
"""

import functools
import importlib
import json
import statistics
import sys
import time

import models

PER_SAMPLE_MLP = ([2, 16, 16, 2], 32)
SIDE = 512


def shared_workloads(on, normal, library, contiguous):
    """Those that read the same in PyTorch and JAX. `on` times a function of arrays."""
    from einops import rearrange

    def rearranging(shape, pattern, **sizes):
        return on(lambda a: contiguous(rearrange(a, pattern, **sizes)), normal(*shape))

    def einsum(pattern, *shapes):
        return on(lambda *operands: library.einsum(pattern, *operands), *(normal(*s) for s in shapes))

    def positive():
        a = normal(SIDE, SIDE)
        return a + a.T + library.eye(SIDE) * SIDE

    linalg = library.linalg
    return {
        "tiny_einops": lambda shape: on(lambda a: rearrange(a, "n c h w -> n (h w) c"), normal(*shape)),
        "rearrange": lambda shape: rearranging(shape, "a b c -> c (a b)"),
        "patches": lambda: rearranging((32, 3, 224, 224), "b c (h p) (w q) -> b (h w) (p q c)", p=16, q=16),
        "einsum_scores": lambda: einsum("bhid,bhjd->bhij", (8, 8, 128, 64), (8, 8, 128, 64)),
        "einsum_chain": lambda: einsum("ij,jk,kl->il", (1000, 1000), (1000, 1000), (1000, 5)),
        "solve": lambda: on(linalg.solve, normal(SIDE, SIDE), normal(SIDE)),
        "solve_many": lambda: on(linalg.solve, normal(SIDE, SIDE), normal(SIDE, SIDE)),
        "solve_batch": lambda: on(linalg.solve, normal(10000, 4, 4), normal(10000, 4, 1)),
        "cholesky": lambda: on(linalg.cholesky, positive()),
        "qr": lambda: on(linalg.qr, normal(SIDE, SIDE)),
        "svd": lambda: on(linalg.svd, normal(SIDE, SIDE)),
        "eigh": lambda: on(linalg.eigh, positive()),
    }


def torch_workloads(threads, peer):
    import torch

    compiled = peer == "compile"
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)  # as XLA does: Adam's averages decay into slow subnormals
    if compiled:
        from torch._inductor.cpu_vec_isa import pick_vec_isa

        assert pick_vec_isa(), "torch.compile would emit scalar code"

    def prepare(f):
        if not compiled:
            return f
        torch.compiler.reset()  # or the sizes of earlier workloads would make this one's dynamic
        return torch.compile(f, dynamic=False, fullgraph=True)

    def on(f, *arrays):
        return functools.partial(prepare(f), *arrays)

    def training(parameters, loss):
        optimizer, loss = torch.optim.Adam(parameters, fused=True), prepare(loss)

        def step():
            optimizer.zero_grad()
            loss().backward()
            optimizer.step()

        return step

    F = torch.nn.functional

    def model_and_data(widths, batch):
        layers = []
        for inputs, outputs in zip(widths, widths[1:]):
            layers += [torch.nn.Linear(inputs, outputs), torch.nn.ReLU()]
        model = torch.nn.Sequential(*layers[:-1])
        return model, torch.randn(batch, widths[0]), torch.randint(widths[-1], (batch,))

    def classifying(model, x, labels):
        return training(model.parameters(), lambda: F.cross_entropy(model(x), labels))

    def per_sample():
        model, x, labels = model_and_data(*PER_SAMPLE_MLP)

        def loss(parameters, example, label):
            return F.cross_entropy(torch.func.functional_call(model, parameters, example), label)

        return on(torch.func.vmap(torch.func.grad(loss), (None, 0, 0)), model.state_dict(), x, labels)

    def gradcheck():
        model, x, labels = model_and_data([20, 32, 10], 8)
        model, x = model.double(), x.double()

        def loss(w1, b1, w2, b2):
            return F.cross_entropy(F.linear(F.linear(x, w1, b1).tanh(), w2, b2), labels)

        return on(torch.autograd.gradcheck, loss, tuple(model.parameters()))

    def simulation(steps, batch):
        k, start, at_rest = torch.ones(batch, requires_grad=True), torch.rand(batch), torch.zeros(batch)
        return training([k], lambda: pendulums(k, start, at_rest, steps))

    def pendulums(k, x, v, steps):
        for _ in range(steps):
            v = v - k * x.sin() * 0.01
            x = x + v * 0.01
        return (x * x).sum()

    def on_cuda(set_up):
        """A default device would slow each call, so there is one only while tensors are made."""

        def placed(**sizes):
            with torch.device("cuda"):
                return set_up(**sizes)

        return placed

    def tiny_op(shape):
        a = torch.randn(shape)
        return lambda: a + a

    workloads = {
        "tiny_mlp": lambda **sizes: classifying(*model_and_data(**sizes)),
        "chain": lambda shape: on(lambda a: (a * 0.5 + 1).tanh() * a.sigmoid() + a * a, torch.randn(shape)),
        "softmax": lambda shape: on(lambda a: a.softmax(-1), torch.randn(shape)),
        "column_sum": lambda shape: on(lambda a: a.sum(0), torch.randn(shape)),
        "mlp": lambda **sizes: classifying(*model_and_data(**sizes)),
        "cnn": lambda **sizes: classifying(*models.torch_cnn(**sizes)),
        "gpt": lambda **sizes: classifying(*models.torch_gpt(**sizes)),
    }
    if peer == "cuda":
        torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = False
        torch.backends.cudnn.benchmark = True
        workloads["matmul"] = lambda side: on(torch.matmul, torch.randn(side, side), torch.randn(side, side))
        return torch.__version__, {name: on_cuda(set_up) for name, set_up in workloads.items()}
    shared = shared_workloads(on, torch.randn, torch, torch.Tensor.contiguous)
    if compiled:
        workloads |= {name: shared[name] for name in ("rearrange", "patches")}
    else:
        workloads |= shared | {"tiny_op": tiny_op, "simulation": simulation}
        workloads |= {"per_sample": per_sample, "gradcheck": gradcheck}
    return torch.__version__, workloads


def jax_workloads():
    import jax
    import jax.numpy as jnp

    def normal(*shape):
        return jax.random.normal(jax.random.key(len(shape)), shape)

    def on(f, *arrays):
        f = jax.jit(f)
        if isinstance(f(*arrays), tuple):
            return lambda: f(*arrays)[0].block_until_ready()
        return lambda: f(*arrays).block_until_ready()

    def adam(state, loss, data):
        parameters, first, second, count = state
        grads, count = jax.grad(loss)(parameters, *data), count + 1
        first = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, first, grads)
        second = jax.tree.map(lambda v, g: 0.999 * v + 0.001 * g * g, second, grads)

        def moved(p, m, v):
            return p - 1e-3 * m / (1 - 0.9**count) / (jnp.sqrt(v / (1 - 0.999**count)) + 1e-8)

        return jax.tree.map(moved, parameters, first, second), first, second, count

    def training(parameters, loss, *data):
        averages = [jax.tree.map(jnp.zeros_like, parameters) for _ in range(2)]
        state = (parameters, *averages, jnp.zeros(()))
        update = jax.jit(lambda state, data: adam(state, loss, data), donate_argnums=0)

        def step():
            nonlocal state
            state = update(state, data)
            state[-1].block_until_ready()

        return step

    def mlp_loss(layers, x, labels):
        for weight, bias in layers[:-1]:
            x = jax.nn.relu(x @ weight + bias)
        return models.jax_cross_entropy(x @ layers[-1][0] + layers[-1][1], labels)

    def model_and_data(widths, batch):
        layers = [(normal(i, o) / i**0.5, jnp.zeros(o)) for i, o in zip(widths, widths[1:])]
        labels = jax.random.randint(jax.random.key(0), (batch,), 0, widths[-1])
        return layers, normal(batch, widths[0]), labels

    def mlp(widths, batch):
        layers, x, labels = model_and_data(widths, batch)
        return training(layers, mlp_loss, x, labels)

    def per_sample():
        layers, x, labels = model_and_data(*PER_SAMPLE_MLP)
        gradients = jax.vmap(jax.grad(mlp_loss), (None, 0, 0))
        return on(lambda *args: tuple(jax.tree.leaves(gradients(*args))), layers, x[:, None], labels[:, None])

    def pendulums(steps, k, start):
        def swing(state, _):
            v = state[1] - k * jnp.sin(state[0]) * 0.01
            return (state[0] + v * 0.01, v), None

        (x, _), _ = jax.lax.scan(swing, (start, jnp.zeros_like(start)), length=steps)
        return (x * x).sum()

    def simulation(steps, batch):
        return training(jnp.ones(batch), functools.partial(pendulums, steps), jnp.linspace(0, 1, batch))

    return jax.__version__, shared_workloads(on, normal, jnp, lambda a: a) | {
        "tiny_op": lambda shape: on(lambda a: a + a, normal(*shape)),
        "tiny_mlp": mlp,
        "simulation": simulation,
        "chain": lambda shape: on(lambda a: jnp.tanh(a * 0.5 + 1) * jax.nn.sigmoid(a) + a * a, normal(*shape)),
        "softmax": lambda shape: on(jax.nn.softmax, normal(*shape)),
        "column_sum": lambda shape: on(lambda a: a.sum(0), normal(*shape)),
        "mlp": mlp,
        "cnn": lambda **sizes: training(*models.jax_cnn(normal, **sizes)),
        "gpt": lambda **sizes: training(*models.jax_gpt(normal, **sizes)),
        "per_sample": per_sample,
    }


def wait_for_gpu():
    torch = sys.modules.get("torch")
    if torch and torch.cuda.is_initialized():
        torch.cuda.synchronize()


def time_calls(call, count):
    wait_for_gpu()
    started = time.perf_counter()
    for _ in range(count):
        call()
    wait_for_gpu()
    return time.perf_counter() - started


def measure(call, seconds):
    """As bench/worker.lua does."""
    count = 1
    while time_calls(call, count) < 0.02:
        count *= 2
    samples, deadline = [], time.perf_counter() + seconds
    while not samples or time.perf_counter() < deadline:
        samples.append(time_calls(call, count) / count)
    return statistics.median(samples)


def main(peer, threads):
    version, workloads = jax_workloads() if peer == "jax" else torch_workloads(int(threads), peer)

    @functools.lru_cache(maxsize=1)
    def prepared(name, sizes):
        call = workloads[name](**json.loads(sizes))
        time_calls(call, 3)
        return call

    def answer(words):
        match words:
            case ["version"]:
                return version
            case ["import", module]:
                return importlib.import_module(module).__name__
            case ["resident"]:
                with open("/proc/self/status") as status:
                    return int(status.read().split("VmHWM:")[1].split()[0]) * 1024
            case [name, seconds, _, sizes] if name in workloads:
                return measure(prepared(name, sizes), float(seconds))
        return "none"

    for line in sys.stdin:
        print(answer(line.split()), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
