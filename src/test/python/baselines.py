"""Baselines for `bin/benchmark features`. Each prints its seconds, and leaves its files for Phaseless."""

import os
import sys
import time
from collections.abc import Callable
from functools import partial
from types import ModuleType

import numpy as np

THREADS = int(os.environ["OMP_NUM_THREADS"])
RANDOM = np.random.default_rng(0)
CHANNELS = (256, 128, 64, 3)
Work = Callable[[], object]


def fft(count: str, height: str, width: str) -> Work:
    import scipy.fft

    frames = RANDOM.standard_normal((int(count), int(height), int(width))).astype(np.complex64)
    return lambda: scipy.fft.ifft2(scipy.fft.fft2(frames, workers=THREADS), workers=THREADS, overwrite_x=True)


def products(rows: str, columns: str) -> Work:
    matrix = RANDOM.standard_normal((int(rows), int(columns)), dtype=np.float32)
    return lambda: (matrix @ matrix[0]) @ matrix


def threaded_tensorflow() -> ModuleType:
    import tensorflow as tf

    tf.config.threading.set_intra_op_parallelism_threads(THREADS)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    return tf


def tensorflow(batch: str) -> Work:
    """A DCGAN from 100 numbers to 64 x 64 x 3, which is also saved."""
    tf = threaded_tensorflow()
    layers = tf.keras.layers
    model = tf.keras.Sequential(
        [tf.keras.Input((100,)), layers.Dense(4 * 4 * 512, "relu"), layers.Reshape((4, 4, 512))]
        + [layers.Conv2DTranspose(c, 4, 2, "same", activation="tanh" if c == 3 else "relu") for c in CHANNELS]
    )
    model.export("dcgan", verbose=False)
    z = tf.random.normal((int(batch), 100))

    @tf.function
    def gradient(latents: tf.Tensor) -> tf.Tensor:
        return tf.gradients(tf.nn.l2_loss(model(latents)), latents)[0]

    return lambda: gradient(z).numpy()


def torch(batch: str) -> Work:
    """The same DCGAN."""
    import torch
    from torch import nn

    torch.set_num_threads(THREADS)
    layers = [nn.Linear(100, 4 * 4 * 512), nn.Unflatten(1, (512, 4, 4))]
    for before, after in zip((512, *CHANNELS), CHANNELS):
        layers += [nn.ReLU(), nn.ConvTranspose2d(before, after, 4, 2, 1)]
    model = nn.Sequential(*layers, nn.Tanh()).requires_grad_(False)
    z = torch.randn(int(batch), 100, requires_grad=True)
    return lambda: torch.autograd.grad(model(z).square().sum(), z)


def train() -> Work:
    """An epoch of 9,000 images, in batches of 100, for a 784-500-500-20 variational autoencoder."""
    tf = threaded_tensorflow()
    dense = tf.keras.layers.Dense
    encoder = tf.keras.Sequential([tf.keras.Input((784,)), dense(500, "relu"), dense(500, "relu"), dense(40)])
    decoder = tf.keras.Sequential([tf.keras.Input((20,)), dense(500, "relu"), dense(500, "relu"), dense(784)])
    weights, adam = encoder.trainable_variables + decoder.trainable_variables, tf.keras.optimizers.Adam()
    images = RANDOM.random((9000 // 100, 100, 784), dtype=np.float32)

    @tf.function
    def step(x: tf.Tensor) -> None:
        mean, log = tf.split(encoder(x), 2, 1)
        logits = decoder(mean + tf.exp(log / 2) * tf.random.normal(mean.shape))
        loss = tf.reduce_sum(tf.nn.sigmoid_cross_entropy_with_logits(x, logits))
        adam.apply(tf.gradients(loss + tf.reduce_sum(mean**2 + tf.exp(log) - log) / 2, weights), weights)

    return lambda: [step(batch) for batch in images]


def complete() -> Work:
    """A spectral start and scaled gradient descent, to a residual of 1e-6."""
    from scipy.sparse import csr_array
    from scipy.sparse.linalg import svds

    whole = RANDOM.standard_normal((1000, 10)) @ RANDOM.standard_normal((10, 1000))
    seen = RANDOM.random(whole.shape) < 0.1
    np.save("holes.npy", np.where(seen, whole, np.nan).astype(np.float32))
    rows, columns = np.nonzero(seen)
    values = whole[seen].astype(np.float32)

    def solve() -> None:
        errors = csr_array((values.copy(), (rows, columns)))
        u, s, v = svds(errors * 10, 10)
        left, right = u * np.sqrt(s), v.T * np.sqrt(s)
        while np.linalg.norm(errors.data) > 1e-6 * np.linalg.norm(values):
            errors.data = np.einsum("ij,ij->i", left[rows], right[columns]) - values
            left, right = (
                left - 5 * errors @ right @ np.linalg.inv(right.T @ right),
                right - 5 * errors.T @ left @ np.linalg.inv(left.T @ left),
            )

    return solve


def read(name: str) -> Work:
    """An image of 2048 x 2048 16-bit counts, or a table of 100,000 x 3, as float32."""
    import h5py
    from PIL import Image
    from scipy import io

    image = RANDOM.poisson(300, (2048, 2048)).astype(np.uint16)
    picture = (lambda: Image.fromarray(image).save(name), lambda: np.asarray(Image.open(name)))
    write, load = {
        "npy": (partial(np.save, name, image), partial(np.load, name)),
        "npz": (partial(np.savez_compressed, name, a=image), lambda: np.load(name)["a"]),
        "mat": (partial(io.savemat, name, {"a": image}), lambda: io.loadmat(name)["a"]),
        "h5": (lambda: h5py.File(name, "w").create_dataset("a", data=image).file.close(), lambda: h5py.File(name)["a"][:]),
        "csv": (partial(np.savetxt, name, RANDOM.random((100_000, 3)), "%.6f", ","), partial(np.loadtxt, name, delimiter=",")),
        "tif": picture,
        "png": picture,
    }[name.split(".")[1]]
    write()
    return lambda: np.ascontiguousarray(load(), np.float32)


def seconds(work: Work) -> float:
    began, count = time.perf_counter(), 0
    while count < 2 or time.perf_counter() - began < 1:
        work()
        count += 1
    return (time.perf_counter() - began) / count


if __name__ == "__main__":
    chosen = globals()[sys.argv[1]](*sys.argv[2:])
    seconds(chosen)
    print(seconds(chosen))
