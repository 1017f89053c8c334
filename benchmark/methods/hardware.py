"""Where and in what precision a model runs. Neither is part of a key."""

import os
from dataclasses import dataclass
from typing import Literal

import torch

from benchmark.core.errors import InputError, first_line

Precision = Literal["auto", "fp32", "bf16"]


@dataclass(frozen=True)
class Hardware:
    """A device, and whether networks train on it in bfloat16."""

    device: str = "cpu"
    bf16: bool = False

    @classmethod
    def choose(cls, device: str = "auto", precision: Precision = "auto") -> "Hardware":
        """`auto` takes a CUDA device if there is one, and bfloat16 where it is native."""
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
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    torch.use_deterministic_algorithms(True, warn_only=True)
    # Under `warn_only`, the fused attention kernels keep a backward pass that is not repeatable.
    torch.backends.cuda.enable_flash_sdp(False)
    torch.backends.cuda.enable_mem_efficient_sdp(False)
    torch.backends.cuda.enable_cudnn_sdp(False)
    torch.backends.cudnn.benchmark = False
    torch.backends.cudnn.allow_tf32 = False


def spread_over_gpus(device: str, worker: int, gpus: int) -> str:
    """The device of one of several local workers: they take the GPUs in turn."""
    return f"cuda:{worker % gpus}" if device in ("auto", "cuda") and gpus > 1 else device


def _has_bf16(device: str) -> bool:
    if device.startswith("cuda"):
        with torch.cuda.device(device):
            return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return any(torch.cpu.get_capabilities().get(flag) for flag in ("avx512_bf16", "amx_bf16"))
