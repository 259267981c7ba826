"""The models of bench/models.lua, with random data.

For PyTorch: the model, inputs and labels. For JAX: the parameters, the loss, inputs and labels.
"""


def torch_cnn(side, channels, hidden, batch):
    import torch
    from torch import nn

    layers = []
    for inputs, outputs in zip(channels, channels[1:]):
        layers += [nn.Conv2d(inputs, outputs, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)]
    features = channels[-1] * (side >> len(channels) - 1) ** 2
    layers += [nn.Flatten(), nn.Linear(features, hidden), nn.ReLU(), nn.Linear(hidden, 10)]
    fastest = dict(memory_format=torch.channels_last)
    images = torch.randn(batch, channels[0], side, side).to(**fastest)
    return nn.Sequential(*layers).to(**fastest), images, torch.randint(10, (batch,))


def torch_gpt(blocks, heads, width, context, vocabulary, batch):
    import torch
    from torch import nn

    class Block(nn.Module):
        def __init__(self):
            super().__init__()
            self.norm, self.qkv, self.out = nn.LayerNorm(width), nn.Linear(width, 3 * width), nn.Linear(width, width)
            self.mlp = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width))

        def forward(self, x):
            parts = [part.unflatten(2, (heads, -1)).transpose(1, 2) for part in self.qkv(self.norm(x)).chunk(3, -1)]
            y = nn.functional.scaled_dot_product_attention(*parts, is_causal=True)
            x = x + self.out(y.transpose(1, 2).flatten(2))
            return x + self.mlp(x)

    class Gpt(nn.Module):
        def __init__(self):
            super().__init__()
            self.tokens, self.positions = nn.Embedding(vocabulary, width), nn.Parameter(torch.randn(context, width))
            self.layers = nn.Sequential(*(Block() for _ in range(blocks)), nn.LayerNorm(width), nn.Linear(width, vocabulary))

        def forward(self, ids):
            return self.layers(self.tokens(ids) + self.positions).flatten(0, 1)

    return Gpt(), torch.randint(vocabulary, (batch, context)), torch.randint(vocabulary, (batch * context,))


def jax_cross_entropy(logits, labels):
    import jax

    return -jax.numpy.take_along_axis(jax.nn.log_softmax(logits), labels[:, None], 1).mean()


def jax_integers(limit, *shape):
    import jax

    return jax.random.randint(jax.random.key(len(shape)), shape, 0, limit)


def jax_layer(normal, *shape):
    """A weight whose last dimension is the outputs, and a bias."""
    weight = normal(*shape)
    return weight / (weight.size / shape[-1]) ** 0.5, normal(shape[-1]) / 10


def linear(layer, x):
    return x @ layer[0] + layer[1]


def jax_cnn(normal, side, channels, hidden, batch):
    import jax

    def loss(parameters, x, labels):
        filters, first, second = parameters
        for weight, bias in filters:
            x = jax.lax.conv_general_dilated(x, weight, (1, 1), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC"))
            x = jax.lax.reduce_window(jax.nn.relu(x + bias), -jax.numpy.inf, jax.lax.max, (1, 2, 2, 1), (1, 2, 2, 1), "VALID")
        return jax_cross_entropy(linear(second, jax.nn.relu(linear(first, x.reshape(batch, -1)))), labels)

    filters = [jax_layer(normal, 3, 3, inputs, outputs) for inputs, outputs in zip(channels, channels[1:])]
    features = channels[-1] * (side >> len(filters)) ** 2
    parameters = filters, jax_layer(normal, features, hidden), jax_layer(normal, hidden, 10)
    return parameters, loss, normal(batch, side, side, channels[0]), jax_integers(10, batch)


def jax_gpt(normal, blocks, heads, width, context, vocabulary, batch):
    import jax
    import jax.numpy as jnp

    def normalized(layer, x):
        return jax.nn.standardize(x) * layer[0] + layer[1]

    def loss(parameters, ids, labels):
        tokens, positions, layers, norm, head = parameters
        x = tokens[ids] + positions
        for first_norm, qkv, out, second_norm, up, down in layers:
            parts = jnp.split(linear(qkv, normalized(first_norm, x)).reshape(batch, context, 3 * heads, -1), 3, 2)
            x += linear(out, jax.nn.dot_product_attention(*parts, is_causal=True).reshape(x.shape))
            x += linear(down, jax.nn.gelu(linear(up, normalized(second_norm, x)), approximate=False))
        return jax_cross_entropy(linear(head, normalized(norm, x)).reshape(-1, vocabulary), labels)

    def new_norm():
        return jnp.ones(width), jnp.zeros(width)

    def new_block():
        qkv, out, up, down = (jax_layer(normal, i * width, o * width) for i, o in [(1, 3), (1, 1), (1, 4), (4, 1)])
        return new_norm(), qkv, out, new_norm(), up, down

    layers, head = [new_block() for _ in range(blocks)], jax_layer(normal, width, vocabulary)
    parameters = normal(vocabulary, width), normal(context, width), layers, new_norm(), head
    return parameters, loss, jax_integers(vocabulary, batch, context), jax_integers(vocabulary, batch * context)
