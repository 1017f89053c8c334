"""Building a saved detector's encoders again, in torch."""

from pathlib import Path

import torch

from benchmark.core.arrayfile import Arrays
from benchmark.core.errors import InputError
from benchmark.core.prefixes import unprefixed
from benchmark.core.spec import located
from benchmark.detector.card import CARD, Card, block_folder, block_prefix
from benchmark.methods.clashes import misfit_hooks
from benchmark.methods.encoders import ENCODERS
from benchmark.methods.grams import Grams
from benchmark.methods.hardware import Hardware, settings_restored
from benchmark.methods.losses import LOSSES, Loss
from benchmark.methods.losses.classification import CrossEntropy
from benchmark.methods.network import Model
from benchmark.methods.pipeline import Block
from benchmark.methods.torch_block import TorchBlock


@settings_restored()
def load(folder: Path, card: Card, arrays: Arrays, with_layers: bool, device: str) -> list[Block]:
    """One block for each member of the card's encoder, with its trained weights."""
    with located(str(folder / CARD)):
        encoder = ENCODERS.build(card.encoder)
        classifier = LOSSES.build(card.classifier) if card.classifier else None
    assert classifier is None or isinstance(classifier, Loss), "a card names no solver here"
    card.check_version("encoder", encoder)
    if classifier:
        card.check_version("classifier", classifier)
        # A stored detector's plug-in may be older than the hooks. Its head is then the linear one.
        misfits = misfit_hooks(classifier, Loss)
        if "logits" in misfits or (misfits and classifier.has_linear_head):
            classifier = CrossEntropy()
            arrays = {name: array for name, array in arrays.items() if ".owned." not in name}

    members, hardware = encoder.members(), Hardware.choose(device, "fp32")
    blocks: list[Block] = []
    for number, member in enumerate(members):
        member_folder = block_folder(folder, number, len(members))
        if member.gives_sparse:
            blocks.append(Grams.load(member_folder))
            continue
        model = Model(member.load(member_folder), len(card.intents), hardware)
        if classifier:
            classifier.attach(model, card.intents)
        block = TorchBlock(model, classifier, with_layers, card.unknown_words == "format 1")
        weights = unprefixed(block_prefix(number, len(members)), arrays)
        shapes = {name: weight.shape for name, weight in block.weights().items()}
        if {name: weight.shape for name, weight in weights.items()} != shapes:
            raise InputError(f"the detector in {folder} is damaged: its weights fit no such model")
        model.load_state_dict({name: torch.tensor(w) for name, w in weights.items()}, strict=False)
        blocks.append(block)
    return blocks
