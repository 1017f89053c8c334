"""Encoders: from texts to features."""

from benchmark.encoders.base import ENCODERS, Encoder
from benchmark.encoders.bilstm import BiLstm
from benchmark.encoders.tfidf import Tfidf
from benchmark.encoders.transformer import Transformer

ENCODERS.add(BiLstm, Transformer, Tfidf)

__all__ = ["ENCODERS", "Encoder"]
