"""Times workloads in one peer for bench/run.lua: peers.py torch|compile|jax THREADS.

Each line of input is "NAME SECONDS". The answer is a line with the seconds that one call takes,
or "none" if the peer has no such workload. The line "version" gets the peer's version, and
"resident" the most bytes that have been in memory.
"""

import functools
import statistics
import sys
import time

import models

CNN = dict(side=28, channels=[1, 32, 64], hidden=128, batch=64)
GPT = dict(blocks=4, heads=4, width=128, context=64, vocabulary=65, batch=12)
MLP = ([784, 256, 128, 10], 128)
TINY_MLP = ([2, 16, 16, 2], 32)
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
        "tiny_einops": lambda: on(lambda a: rearrange(a, "n c h w -> n (h w) c"), normal(2, 3, 5, 7)),
        "rearrange": lambda: rearranging((64, 256, 256), "a b c -> c (a b)"),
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


def torch_workloads(threads, compiled):
    import torch

    torch.set_num_threads(threads)
    prepare = torch.compile if compiled else lambda f: f
    if compiled:
        from torch._inductor.cpu_vec_isa import pick_vec_isa

        assert pick_vec_isa(), "torch.compile would emit scalar code"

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
        model, x, labels = model_and_data(*TINY_MLP)

        def loss(parameters, example, label):
            return F.cross_entropy(torch.func.functional_call(model, parameters, example), label)

        return on(torch.func.vmap(torch.func.grad(loss), (None, 0, 0)), model.state_dict(), x, labels)

    def gradcheck():
        model, x, labels = model_and_data([20, 32, 10], 8)
        model, x = model.double(), x.double()

        def loss(w1, b1, w2, b2):
            return F.cross_entropy(F.linear(F.linear(x, w1, b1).tanh(), w2, b2), labels)

        return on(torch.autograd.gradcheck, loss, tuple(model.parameters()))

    def simulation():
        k, start, at_rest = torch.ones(64, requires_grad=True), torch.rand(64), torch.zeros(64)
        return training([k], lambda: pendulums(k, start, at_rest))

    def pendulums(k, x, v):
        for _ in range(100):
            v = v - k * x.sin() * 0.01
            x = x + v * 0.01
        return (x * x).sum()

    def tiny_op():
        a = torch.randn(8)
        return lambda: a + a

    workloads = {
        "tiny_mlp": lambda: classifying(*model_and_data(*TINY_MLP)),
        "chain": lambda: on(lambda a: (a * 0.5 + 1).tanh() * a.sigmoid() + a * a, torch.randn(1 << 22)),
        "softmax": lambda: on(lambda a: a.softmax(-1), torch.randn(4096, 1024)),
        "column_sum": lambda: on(lambda a: a.sum(0), torch.randn(4096, 1024)),
        "mlp": lambda: classifying(*model_and_data(*MLP)),
        "cnn": lambda: classifying(*models.torch_cnn(**CNN)),
        "gpt": lambda: classifying(*models.torch_gpt(**GPT)),
    }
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
        layers, x, labels = model_and_data(*TINY_MLP)
        gradients = jax.vmap(jax.grad(mlp_loss), (None, 0, 0))
        return on(lambda *args: tuple(jax.tree.leaves(gradients(*args))), layers, x[:, None], labels[:, None])

    def pendulums(k, start):
        def swing(state, _):
            v = state[1] - k * jnp.sin(state[0]) * 0.01
            return (state[0] + v * 0.01, v), None

        (x, _), _ = jax.lax.scan(swing, (start, jnp.zeros(64)), length=100)
        return (x * x).sum()

    return jax.__version__, shared_workloads(on, normal, jnp, lambda a: a) | {
        "tiny_op": lambda: on(lambda a: a + a, normal(8)),
        "tiny_mlp": lambda: mlp(*TINY_MLP),
        "simulation": lambda: training(jnp.ones(64), pendulums, jnp.linspace(0, 1, 64)),
        "chain": lambda: on(lambda a: jnp.tanh(a * 0.5 + 1) * jax.nn.sigmoid(a) + a * a, normal(1 << 22)),
        "softmax": lambda: on(jax.nn.softmax, normal(4096, 1024)),
        "column_sum": lambda: on(lambda a: a.sum(0), normal(4096, 1024)),
        "mlp": lambda: mlp(*MLP),
        "cnn": lambda: training(*models.jax_cnn(normal, **CNN)),
        "gpt": lambda: training(*models.jax_gpt(normal, **GPT)),
        "per_sample": per_sample,
    }


def time_calls(call, count):
    started = time.perf_counter()
    for _ in range(count):
        call()
    return time.perf_counter() - started


def measure(call, seconds):
    """As `measure` in bench/run.lua."""
    count = 1
    while time_calls(call, count) < 0.02:
        count *= 2
    samples, deadline = [], time.perf_counter() + seconds
    while len(samples) < 3 or time.perf_counter() < deadline:
        samples.append(time_calls(call, count) / count)
    return statistics.median_low(samples)


def main(peer, threads):
    compiled = peer == "compile"
    version, workloads = jax_workloads() if peer == "jax" else torch_workloads(int(threads), compiled)
    calls = {}
    for line in sys.stdin:
        name, *seconds = line.split()
        if name in workloads and name not in calls:
            calls[name] = workloads[name]()
            time_calls(calls[name], 3)
        if name == "version":
            print(version, flush=True)
        elif name == "resident":
            with open("/proc/self/status") as status:
                print(int(status.read().split("VmHWM:")[1].split()[0]) * 1024, flush=True)
        else:
            print(measure(calls[name], float(seconds[0])) if name in calls else "none", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
