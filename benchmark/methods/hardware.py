"""Where and in what precision a model runs. Neither is part of a key."""

import os
import random
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np
import torch

from benchmark.core.errors import InputError, first_line

Precision = Literal["auto", "fp32", "bf16"]
_CUBLAS = "CUBLAS_WORKSPACE_CONFIG"


@dataclass(frozen=True)
class Hardware:
    """A device, and whether networks train on it in bfloat16."""

    device: str = "cpu"
    bf16: bool = False

    @classmethod
    def choose(cls, device: str = "auto", precision: Precision = "auto") -> "Hardware":
        """`auto` takes a CUDA device if there is one, and bfloat16 where it is native.

        For CUDA it changes the process's settings, which `settings_restored` puts back.
        """
        if device == "auto":
            device = "cuda" if torch.cuda.is_available() else "cpu"
        if device.partition(":")[0] not in ("cpu", "cuda"):
            raise InputError(f"unknown device {device!r}: use auto, cpu, cuda or cuda:N")
        if device.startswith("cuda") and torch.cuda.is_available():
            _make_cuda_repeatable()
        try:
            torch.zeros(1, device=device)
        except (RuntimeError, AssertionError) as error:
            raise InputError(f"device {device!r} can't be used: {first_line(error)}") from None
        return cls(device, _has_bf16(device) if precision == "auto" else precision == "bf16")

    @property
    def precision(self) -> str:
        return "bf16" if self.bf16 else "fp32"

    @property
    def name(self) -> str:
        if self.device.startswith("cuda"):
            return torch.cuda.get_device_name(self.device)
        return str(torch.cpu.get_capabilities().get("cpu_name", "CPU"))

    def autocast(self) -> torch.autocast:
        return torch.autocast(torch.device(self.device).type, torch.bfloat16, enabled=self.bf16)


def _make_cuda_repeatable() -> None:
    """Ask for deterministic kernels, and for float32 where cuDNN would take TF32."""
    os.environ.setdefault(_CUBLAS, ":4096:8")
    torch.use_deterministic_algorithms(True, warn_only=True)
    # Under `warn_only`, the fused attention kernels keep a backward pass that is not repeatable.
    torch.backends.cuda.enable_flash_sdp(False)
    torch.backends.cuda.enable_mem_efficient_sdp(False)
    torch.backends.cuda.enable_cudnn_sdp(False)
    torch.backends.cudnn.benchmark = False
    torch.backends.cudnn.allow_tf32 = False


@contextmanager
def settings_restored() -> Iterator[None]:
    """Afterwards, torch's settings and every global random state are as the caller had them."""
    cuda, cudnn = torch.backends.cuda, torch.backends.cudnn
    with ExitStack() as stack:
        undo = stack.callback  # the last of these runs first
        undo(random.setstate, random.getstate())
        undo(np.random.set_state, np.random.get_state())
        undo(torch.set_rng_state, torch.get_rng_state())
        if torch.cuda.is_initialized():
            undo(torch.cuda.set_rng_state_all, torch.cuda.get_rng_state_all())
        else:  # nothing has been drawn there, and asking for its state would start CUDA
            undo(torch.cuda.manual_seed_all, torch.initial_seed())
        stack.enter_context(variables_restored([_CUBLAS]))
        undo(
            torch.use_deterministic_algorithms,
            torch.are_deterministic_algorithms_enabled(),
            warn_only=torch.is_deterministic_algorithms_warn_only_enabled(),
        )
        undo(cuda.enable_flash_sdp, cuda.flash_sdp_enabled())
        undo(cuda.enable_mem_efficient_sdp, cuda.mem_efficient_sdp_enabled())
        undo(cuda.enable_cudnn_sdp, cuda.cudnn_sdp_enabled())
        undo(setattr, cudnn, "benchmark", cudnn.benchmark)
        for kind in (cudnn.conv, cudnn.rnn):  # type: ignore[attr-defined]
            undo(setattr, kind, "fp32_precision", kind.fp32_precision)
        with suppress(RuntimeError):  # reading it fails if `conv` and `rnn` have different settings
            undo(setattr, cudnn, "allow_tf32", cudnn.allow_tf32)
        yield


@contextmanager
def variables_restored(names: Iterable[str]) -> Iterator[None]:
    """Afterwards, these environment variables are as they were."""
    before = {name: os.environ.get(name) for name in names}
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value


def spread_over_gpus(device: str, worker: int, gpus: int) -> str:
    """The device of one of several local workers: they take the GPUs in turn."""
    return f"cuda:{worker % gpus}" if device in ("auto", "cuda") and gpus > 1 else device


def _has_bf16(device: str) -> bool:
    if device.startswith("cuda"):
        with torch.cuda.device(device):
            return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return any(torch.cpu.get_capabilities().get(flag) for flag in ("avx512_bf16", "amx_bf16"))
